package dev.muster.service.rest;

import dev.muster.bus.StoreBus;
import dev.muster.bus.Unheard;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.MeterBus;
import dev.muster.bus.meter.Sample;
import dev.muster.core.member.Outlook;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Member;
import dev.muster.model.Purview;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import dev.muster.model.WorkloadPhase;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the samples of one scrape from the store and from the parts of this process.
 *
 * @param dispatchers the names of those that run here
 */
record Sampling(List<String> dispatchers, boolean perCluster) {
    private static final int PAGE = 2000;

    /** Never fails: what does not answer is left out, and a series says so. */
    Future<List<Sample>> gather(Backend backend, @Nullable Outlook outlook) {
        var sources = new ArrayList<Future<List<Sample>>>();
        sources.add(fleet(backend).otherwise(List.of(Meter.STORE_UP.at(false))));
        parts(dispatchers).forEach(part -> sources.add(answerOf(part, MeterBus.ask(backend.bus(), part))));
        for (Member member : outlook == null ? List.<Member>of() : spokenFor(outlook)) {
            parts(member.card().dispatchers())
                    .forEach(part -> sources.add(answerOf(part, MeterBus.askAt(backend.bus(), member.name(), part))
                            .map(samples -> samples.stream()
                                    .map(sample -> sample.of(member.name()))
                                    .toList())));
        }
        return Future.all(sources)
                .map(all -> sources.stream()
                        .flatMap(source -> source.result().stream())
                        .toList());
    }

    /** The first member that has an HTTP port speaks for those that have none. */
    private static List<Member> spokenFor(Outlook outlook) {
        List<Member> members = outlook.roll().members();
        boolean speaks = members.stream()
                .filter(member -> member.runs(Member.Part.REST))
                .limit(1)
                .anyMatch(first -> outlook.isSelf(first.name()));
        return members.stream()
                .filter(member -> speaks && !member.runs(Member.Part.REST))
                .toList();
    }

    private static Stream<String> parts(List<String> dispatchers) {
        return Stream.concat(Stream.of(MeterBus.CONTROLLER, MeterBus.COLLECTOR), dispatchers.stream());
    }

    private static Future<List<Sample>> answerOf(String part, Future<List<Sample>> asked) {
        return asked.map(samples -> Stream.concat(samples.stream(), Stream.of(Meter.PART_UP.at(true, part)))
                        .toList())
                .otherwise(cause -> Unheard.explains(cause) ? List.of() : List.of(Meter.PART_UP.at(false, part)));
    }

    private Future<List<Sample>> fleet(Backend backend) {
        Future<List<Sample>> totals = backend.ask("store", StoreBus.SUMMARY, Purview.ALL)
                .timeout(3, TimeUnit.SECONDS)
                .map(Sampling::totals);
        return perCluster ? totals.compose(samples -> addClusters(backend, null, samples)) : totals;
    }

    private static List<Sample> totals(Summary summary) {
        var samples = new ArrayList<>(List.of(
                Meter.STORE_UP.at(true),
                Meter.FAILOVER_HELD.at(summary.failover().held())));
        addPhases(Kind.CLUSTER, ClusterPhase.values(), summary.clusters(), samples);
        addPhases(Kind.WORKLOAD, WorkloadPhase.values(), summary.workloads(), samples);
        addPhases(Kind.INSTANCE, InstancePhase.values(), summary.instances(), samples);
        return samples;
    }

    /** Empty phases are shown as 0, so that an alert on one has a series to look at. */
    private static void addPhases(Kind kind, Enum<?>[] phases, Map<String, Long> counts, List<Sample> samples) {
        for (Enum<?> each : phases) {
            String phase = Spelling.of(each);
            samples.add(Meter.RESOURCES.at(counts.getOrDefault(phase, 0L).doubleValue(), Spelling.of(kind), phase));
        }
    }

    private static Future<List<Sample>> addClusters(Backend backend, @Nullable String cursor, List<Sample> samples) {
        var query = new StoreBus.ListQuery(Kind.CLUSTER, null, List.of(), null, null, null, PAGE, cursor);
        return backend.read(StoreBus.LIST, query).compose(page -> {
            page.items().forEach(cluster -> addCluster((Cluster) cluster, samples));
            return page.next() == null ? Future.succeededFuture(samples) : addClusters(backend, page.next(), samples);
        });
    }

    private static void addCluster(Cluster cluster, List<Sample> samples) {
        Key key = cluster.key();
        samples.add(Meter.CLUSTER_PHASE.at(true, key.namespace(), key.name(), Spelling.of(cluster.phase())));
        samples.add(Meter.CLUSTER_INSTANCES.at(cluster.status().instances(), key.namespace(), key.name()));
        addAmount(key, "limit", cluster.limit(), samples);
        addAmount(key, "allocated", cluster.status().allocated(), samples);
    }

    private static void addAmount(Key cluster, String amount, Resources resources, List<Sample> samples) {
        String[] labels = {cluster.namespace(), cluster.name(), amount};
        samples.add(Meter.CLUSTER_CPU_CORES.at(resources.get(Resources.CPU) / 1000.0, labels));
        samples.add(Meter.CLUSTER_MEMORY_BYTES.at((double) resources.get(Resources.MEMORY), labels));
    }
}
