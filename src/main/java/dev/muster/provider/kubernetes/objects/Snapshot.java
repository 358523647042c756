package dev.muster.provider.kubernetes.objects;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A cluster at one moment, with what Muster has created in its namespace picked out. */
public final class Snapshot {
    private final Map<String, Node> nodes = new TreeMap<>();
    private final List<Pod> pods;
    private final String namespace;
    private final Map<Owner, ReplicaSet> sets = new HashMap<>();
    private final Map<Owner, List<InstancePod>> instancePods = new HashMap<>();

    private final @Nullable Map<String, JobState> jobs;
    private final @Nullable Map<String, Service> services;

    /** The part of a mark that ties pods to their ReplicaSet. */
    private record Owner(String installation, String instance) {
        static Owner of(Mark mark) {
            return new Owner(mark.installation(), mark.instance());
        }
    }

    /** The nodes and pods are those of the whole cluster, and the rest those of the namespace. What Muster may not see is null. */
    public Snapshot(
            String namespace,
            List<Node> nodes,
            List<Pod> pods,
            List<ReplicaSet> sets,
            @Nullable List<JobState> jobs,
            @Nullable List<Service> services) {
        this.jobs = jobs == null ? null : jobs.stream().collect(Collectors.toMap(JobState::uid, job -> job));
        this.services = services == null
                ? null
                : services.stream().collect(Collectors.toMap(Service::name, service -> service));
        this.namespace = namespace;
        this.pods = pods;
        nodes.forEach(node -> this.nodes.put(node.name(), node));
        for (ReplicaSet set : sets) {
            if (set.mark() != null) this.sets.put(Owner.of(set.mark()), set);
        }
        for (Pod pod : pods) {
            InstancePod ours = pod.ours();
            if (ours != null && ours.namespace().equals(namespace))
                instancePods
                        .computeIfAbsent(Owner.of(ours.mark()), owner -> new ArrayList<>())
                        .add(ours);
        }
    }

    public Optional<ReplicaSet> set(String installation, String instanceUid) {
        return Optional.ofNullable(sets.get(new Owner(Mark.label(installation), Mark.label(instanceUid))));
    }

    public List<ReplicaSet> sets(Predicate<Mark> wanted) {
        return sets.values().stream()
                .filter(set -> set.mark() != null && wanted.test(set.mark()))
                .toList();
    }

    /** Whether it is stopped, and nothing of it runs or can start. */
    public boolean isOver(ReplicaSet set) {
        return set.isStopped() && set.heeded() && podsOf(set).isEmpty();
    }

    /** Whether an instance has these data, or is about to. */
    public boolean isUsing(Claims claims) {
        String label = claims.label();
        return sets.values().stream().anyMatch(set -> set.volume().equals(label) && !isOver(set));
    }

    public boolean seesJobs() {
        return jobs != null;
    }

    public Optional<JobState> jobOf(ReplicaSet set) {
        return Optional.ofNullable(jobs).map(all -> all.get(set.jobUid()));
    }

    /** The best pod of each instance, by the instance's label. */
    public Map<String, InstancePod> bestPods() {
        var best = new HashMap<String, InstancePod>();
        instancePods.forEach(
                (owner, all) -> best.put(owner.instance(), InstancePod.best(all).orElseThrow()));
        return best;
    }

    public Set<String> nodeNames() {
        return nodes.keySet();
    }

    /** Another namespace in which this registration has pods. */
    public Optional<String> formerNamespace(String clusterLabel) {
        return pods.stream()
                .map(Pod::ours)
                .filter(Objects::nonNull)
                .filter(pod -> pod.mark().cluster().equals(clusterLabel)
                        && !pod.namespace().equals(namespace))
                .map(InstancePod::namespace)
                .min(Comparator.naturalOrder());
    }

    /** A pod on a node that has this instance's data: another instance's, or an earlier one of its own. */
    Optional<InstancePod> holderOfData(ReplicaSet set) {
        if (set.volume().isEmpty()) return Optional.empty();
        return sets.values().stream()
                .filter(other -> other.volume().equals(set.volume()))
                .flatMap(other -> podsOf(other).stream())
                .filter(pod -> !pod.node().isEmpty())
                .findFirst();
    }

    boolean seesServices() {
        return services != null;
    }

    Optional<Service> service(String name) {
        return Optional.ofNullable(services).map(all -> all.get(name));
    }

    List<InstancePod> podsOf(ReplicaSet set) {
        return set.mark() == null ? List.of() : instancePods.getOrDefault(Owner.of(set.mark()), List.of());
    }

    @Nullable
    ReplicaSet setOf(Pod pod) {
        InstancePod ours = pod.ours();
        return ours == null || !ours.namespace().equals(namespace) ? null : sets.get(Owner.of(ours.mark()));
    }

    /** By name. */
    Map<String, Node> nodes() {
        return nodes;
    }

    List<Pod> pods() {
        return pods;
    }
}
