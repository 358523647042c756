package dev.muster.core.rehearsal;

import dev.muster.core.ApplyOrder;
import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.core.Snapshot;
import dev.muster.core.Terms;
import dev.muster.core.Writes;
import dev.muster.core.control.Batch;
import dev.muster.core.control.Controller;
import dev.muster.core.control.Request;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Pool;
import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resource;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Sighting;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A controller of its own over a snapshot, in a world where nothing new goes wrong: a new cluster is ready with its
 * declared capacity, and on a cluster that is in contact every start turns ready and every stop is confirmed. Every
 * pool is searched by the built-in rules.
 */
public final class Rehearsal {
    static final String NEW_CLUSTERS =
            "New clusters are taken to be Ready, with the capacity that they declare and no other.";

    private final Controller controller;
    private final long revision;
    private final BooleanSupplier outOfTime;
    private final Map<String, Pool> pools = new HashMap<>();
    private final Map<Long, Outcome<Reply>> replies = new HashMap<>();
    private final Map<String, Instance> started = new LinkedHashMap<>();
    private final Map<String, Instance> stopped = new LinkedHashMap<>();
    private final Set<Key> touched = new LinkedHashSet<>();
    private Consumer<Writes> watcher = writes -> {};
    private Instant now;
    private long tickets;
    private boolean cutShort;

    /** What is under way in the snapshot finishes first, and is not counted. */
    public Rehearsal(Snapshot snapshot, Policy policy, Instant now, BooleanSupplier outOfTime) {
        this.now = now;
        this.outOfTime = outOfTime;
        controller = new Controller(snapshot, policy, ~snapshot.revision(), now);
        controller.assumeOrdersKnown();
        revision = snapshot.revision();
        snapshot.resources().stream().filter(Instance.class::isInstance).forEach(resource -> play((Instance) resource));
        settle();
        started.clear();
        stopped.clear();
        touched.clear();
    }

    public Situation situation() {
        return controller.situation();
    }

    /** That of the snapshot. */
    long revision() {
        return revision;
    }

    /** It is shown all that would be stored from now on. */
    void watch(Consumer<Writes> newWatcher) {
        watcher = newWatcher;
    }

    /** Whether time ran out, so that what it shows is only the beginning. */
    boolean wasCutShort() {
        return cutShort;
    }

    /** Submits them together, and lets all that follows happen. */
    public List<Outcome<Reply>> run(List<Command> commands) {
        return run(commands, Terms.of(Event.MUSTER));
    }

    public List<Outcome<Reply>> run(List<Command> commands, Terms terms) {
        long first = tickets + 1;
        commands.forEach(command -> controller.submit(new Request(++tickets, command, terms), now));
        settle();
        return LongStream.rangeClosed(first, tickets)
                .mapToObj(ticket -> Objects.requireNonNull(replies.get(ticket)))
                .toList();
    }

    /** Puts them stage by stage, as an apply does. The replies are in the order of the resources. */
    List<Outcome<Reply>> putAll(List<Resource> resources, boolean onlyNew, Terms terms) {
        var byPosition = new TreeMap<Integer, Outcome<Reply>>();
        for (List<Integer> stage : ApplyOrder.stages(resources)) {
            List<Outcome<Reply>> outcomes = run(
                    stage.stream()
                            .<Command>map(position -> new Command.Put(resources.get(position), onlyNew))
                            .toList(),
                    terms);
            for (int i = 0; i < stage.size(); i++) byPosition.put(stage.get(i), outcomes.get(i));
        }
        return List.copyOf(byPosition.values());
    }

    /** They all stop answering at the same moment, and stay away. */
    void lose(Collection<Key> clusters) {
        for (Key key : clusters) {
            if (situation()
                    .fleet()
                    .cluster(key)
                    .filter(cluster -> !cluster.status().health().state().isOut())
                    .isPresent())
                controller.observe(
                        new Observation.HealthReported(key, null, Health.State.UNREACHABLE, "Supposed lost."), now);
        }
        settle();
    }

    /** Lets each failover delay pass, the shortest first, since that one has the first pick of the room. */
    void finishFailovers() {
        Fleet fleet = situation().fleet();
        Duration usual = situation().policy().failover().after();
        var delays = new TreeSet<Duration>();
        fleet.clusters().stream()
                .filter(cluster -> cluster.status().health().state().isOut())
                .flatMap(cluster -> fleet.instancesOn(cluster).stream())
                .flatMap(instance -> fleet.workloadOf(instance).stream())
                .forEach(workload -> delays.add(
                        Objects.requireNonNullElse(workload.spec().failover().after(), usual)));
        // The clusters themselves are given up after the usual delay.
        if (delays.higher(usual) != null) delays.add(usual);
        List<Key> beating = fleet.clusters().stream()
                .filter(cluster -> cluster.spec().heartbeat() != null
                        && cluster.status().health().state() == Health.State.READY)
                .map(Cluster::key)
                .toList();
        Instant began = now;
        for (Duration delay : delays) {
            if (cutShort) return;
            now = began.plus(delay);
            controller.skipTo(now);
            beating.forEach(
                    key -> controller.observe(new Observation.HealthReported(key, null, Health.State.READY, ""), now));
            settle();
        }
    }

    /** Lets the soak times of the workloads that were touched pass. */
    void finishRollouts() {
        while (!cutShort) {
            Optional<Instant> next = touchedWorkloads()
                    .map(workload -> workload.status().rollout())
                    .filter(Objects::nonNull)
                    .map(RolloutStatus::soakingUntil)
                    .filter(until -> until != null && until.isAfter(now))
                    .min(Comparator.naturalOrder());
            if (next.isEmpty()) return;
            now = next.get();
            controller.tick(now);
            settle();
        }
    }

    Collection<Instance> started() {
        return started.values();
    }

    Collection<Instance> stopped() {
        return stopped.values();
    }

    Stream<Workload> touchedWorkloads() {
        return touched.stream().flatMap(key -> situation().fleet().workload(key).stream());
    }

    /** Every command gets its reply; only what follows from them is cut short. */
    private void settle() {
        while (turn()) {
            if (replies.size() == tickets && outOfTime.getAsBoolean()) {
                cutShort = true;
                return;
            }
        }
    }

    private boolean turn() {
        List<Inquiry> inquiries = controller.takeInquiries(now);
        if (!inquiries.isEmpty()) {
            controller.answer(
                    inquiries.stream()
                            .map(inquiry -> pools.computeIfAbsent(inquiry.scheduler(), name -> new Pool())
                                    .answer(inquiry))
                            .toList(),
                    now);
        }
        Batch batch = controller.takeBatch(now);
        batch.responses().forEach(response -> replies.put(response.ticket(), response.reply()));
        watcher.accept(batch.writes());
        batch.followUps().profiles().forEach(this::accept);
        for (Writes.Saved saved : batch.writes().saved()) {
            Resource resource = saved.resource();
            if (resource instanceof Workload) touched.add(resource.key());
            if (resource instanceof Instance instance) note(instance);
        }
        return !inquiries.isEmpty() || !batch.isEmpty();
    }

    private void accept(Profile profile) {
        controller.observe(new Observation.ProfileAccepted(profile.cluster(), profile.revision()), now);
        situation()
                .fleet()
                .cluster(profile.cluster().uid())
                .filter(cluster -> cluster.status().health().state() == Health.State.UNKNOWN)
                .ifPresent(cluster -> controller.observe(
                        new Observation.HealthReported(cluster.key(), null, Health.State.READY, ""), now));
    }

    private void note(Instance instance) {
        if (instance.phase() == InstancePhase.SCHEDULED && !instance.status().outOfContact())
            started.put(instance.uid(), instance);
        if (instance.phase() == InstancePhase.STOPPING
                && !instance.status().finished()
                && started.remove(instance.uid()) == null) stopped.put(instance.uid(), instance);
        play(instance);
    }

    /** An instance of a rollout that has stalled, like one that crashes, has had its chance. */
    private void play(Instance instance) {
        InstanceStatus status = instance.status();
        if (status.ready() || status.outOfContact()) return;
        boolean stalled = status.phase() != InstancePhase.SCHEDULED
                && situation()
                        .fleet()
                        .workloadOf(instance)
                        .filter(workload -> workload.status().code() == WaitCode.ROLLOUT_STALLED)
                        .isPresent();
        boolean starts = status.phase().isActive() && status.crashes() == 0 && !stalled;
        if (!starts && status.phase() != InstancePhase.STOPPING) return;
        InstanceSpec spec = instance.spec();
        Sighting seen = Sighting.of(instance.uid(), starts ? InstancePhase.RUNNING : InstancePhase.STOPPED, starts);
        controller.observe(
                new Observation.InstancesSeen(
                        new Ref(spec.clusterNamespace(), spec.cluster(), spec.clusterUid()), List.of(seen)),
                now);
    }
}
