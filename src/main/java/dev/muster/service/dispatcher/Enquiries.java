package dev.muster.service.dispatcher;

import dev.muster.bus.DispatcherBus;
import dev.muster.bus.DispatcherBus.LogQuery;
import dev.muster.core.Observation;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import dev.muster.model.Usage;
import dev.muster.provider.ClusterLink;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Fetches logs and usage for users. These calls go beside a cluster's starts and stops, and have a bound of their own. */
final class Enquiries {
    static final int MOST_READS = 64;

    private final Duration timeout;
    private final Function<String, Optional<Lane>> lanes;
    private int reads;

    Enquiries(Duration timeout, Function<String, Optional<Lane>> lanes) {
        // The asker must still be waiting when it is told that the cluster is silent.
        this.timeout =
                Collections.min(List.of(timeout, DispatcherBus.LOGS.timeout().minusSeconds(1)));
        this.lanes = lanes;
    }

    Future<Outcome<String>> logs(LogQuery query) {
        return read("logs", query.clusterUid(), query.berth(), link -> link.logs(query.berth(), query.lines()));
    }

    Future<Outcome<Usage>> usage(DispatcherBus.UsageQuery query) {
        Berth berth = query.berth();
        return read(
                "usage",
                query.clusterUid(),
                berth,
                link -> link.usage(List.of(berth))
                        .compose(all -> all.stream()
                                .filter(usage -> usage.uid().equals(berth.uid()))
                                .findFirst()
                                .map(usage -> Future.<Outcome<Usage>>succeededFuture(new Outcome.Ok<>(usage)))
                                .orElseGet(() -> refuse(
                                        ErrorCode.NOT_FOUND,
                                        "Its cluster has no figures for %s."
                                                .formatted(berth.instance().name()),
                                        "Try again when it has run for a moment. Not every cluster measures usage."))));
    }

    /** A fixed number of callers work through the clusters, so that one which hangs holds up only its own. */
    Future<List<Observation.UsageSeen>> survey(DispatcherBus.Survey survey) {
        var seen = new ArrayList<Observation.UsageSeen>();
        Iterator<Map.Entry<String, List<Berth>>> left =
                survey.berths().entrySet().iterator();
        return Future.all(IntStream.range(0, MOST_READS)
                        .mapToObj(caller -> surveyOn(left, seen))
                        .toList())
                .map(done -> List.copyOf(seen));
    }

    private Future<Void> surveyOn(Iterator<Map.Entry<String, List<Berth>>> left, List<Observation.UsageSeen> seen) {
        while (left.hasNext()) {
            Map.Entry<String, List<Berth>> next = left.next();
            Lane lane = lanes.apply(next.getKey()).filter(Lane::answering).orElse(null);
            if (lane == null) continue;
            Future<List<Usage>> call = lane.call(link -> link.usage(List.copyOf(next.getValue())));
            if (call.succeeded()) seen.add(new Observation.UsageSeen(lane.cluster(), call.result()));
            if (!call.isComplete())
                return call.timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                        .onSuccess(usages -> seen.add(new Observation.UsageSeen(lane.cluster(), usages)))
                        .transform(done -> surveyOn(left, seen));
        }
        return Future.succeededFuture();
    }

    private <T> Future<Outcome<T>> read(
            String what, String clusterUid, Berth berth, Function<ClusterLink, Future<Outcome<T>>> call) {
        String instance = berth.instance().name();
        Lane lane = lanes.apply(clusterUid).orElse(null);
        if (lane == null) {
            return refuse(
                    ErrorCode.NOT_FOUND,
                    "Muster has no link to the cluster of %s, so it has no %s of it.".formatted(instance, what),
                    "If the cluster reports on itself, read the %s there. If Muster has just started, try again."
                            .formatted(what));
        }
        String subject = what + " of " + instance;
        if (!lane.answering()) return silent(lane, subject, "it is not answering");
        if (reads >= MOST_READS) {
            return refuse(
                    ErrorCode.OVERLOADED,
                    "The logs or usage of %d instances are being read, which is the most at one time.".formatted(reads),
                    "Try again in a moment.");
        }
        reads++;
        return lane.call(call)
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .andThen(done -> reads--)
                .recover(cause -> silent(
                        lane,
                        subject,
                        cause instanceof TimeoutException
                                ? "no answer within " + Spelling.of(timeout)
                                : Objects.requireNonNullElse(cause.getMessage(), cause.toString())));
    }

    private static <T> Future<Outcome<T>> silent(Lane lane, String subject, String reason) {
        return refuse(
                ErrorCode.CLUSTER_NOT_ANSWERING,
                "The %s could not be read from cluster %s: %s."
                        .formatted(subject, lane.cluster().key(), reason),
                "See `muster describe cluster %s`, and try again when it is Ready."
                        .formatted(lane.cluster().key().arguments()));
    }

    private static <T> Future<Outcome<T>> refuse(ErrorCode code, String detail, String remedy) {
        return Future.succeededFuture(new Outcome.Refused<>(new Problem(code, detail, remedy)));
    }
}
