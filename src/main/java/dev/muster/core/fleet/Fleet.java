package dev.muster.core.fleet;

import dev.muster.core.Snapshot;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import dev.muster.model.Workload;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every resource, with the indexes that keep a decision's work in proportion to its subject. It runs ahead of the
 * database by the batches that are not committed yet; when a commit fails, it is thrown away.
 */
public final class Fleet {
    private static final Occupancy VACANT = new Occupancy();

    private final Map<Key, Cluster> clusters = new LinkedHashMap<>();
    private final Map<String, Cluster> clustersByUid = new HashMap<>();
    private final Map<Key, Workload> workloads = new LinkedHashMap<>();
    private final Map<Key, Instance> instances = new HashMap<>();
    private final Map<String, Occupancy> byCluster = new HashMap<>();
    private final Map<String, Map<String, Instance>> byWorkload = new HashMap<>();
    private final Map<Replica, Instance> borrowers = new HashMap<>();
    private final Map<Key, Profile> unregistrations = new LinkedHashMap<>();
    private final Census census = new Census();
    private long revision;

    private record Replica(String workloadUid, int index) {
        static Replica of(Instance instance) {
            return new Replica(instance.spec().workloadUid(), instance.spec().index());
        }
    }

    public Fleet(Snapshot snapshot) {
        revision = snapshot.revision();
        snapshot.resources().forEach(this::put);
        snapshot.unregistrations().forEach(this::putUnregistration);
    }

    /** The revision of the latest event. */
    public long revision() {
        return revision;
    }

    public Optional<? extends Resource> find(Kind kind, Key key) {
        return switch (kind) {
            case CLUSTER -> cluster(key);
            case WORKLOAD -> workload(key);
            case INSTANCE -> instance(key);
        };
    }

    public Collection<Cluster> clusters() {
        return Collections.unmodifiableCollection(clusters.values());
    }

    public Optional<Cluster> cluster(Key key) {
        return Optional.ofNullable(clusters.get(key));
    }

    public Optional<Cluster> cluster(String uid) {
        return Optional.ofNullable(clustersByUid.get(uid));
    }

    /** No instance outlives its cluster. */
    public Cluster clusterOf(Instance instance) {
        return Objects.requireNonNull(clustersByUid.get(instance.spec().clusterUid()));
    }

    public int detachedClusters() {
        return clusters.size() - (int) census.count(ClusterPhase.READY);
    }

    public Collection<Workload> workloads() {
        return Collections.unmodifiableCollection(workloads.values());
    }

    public Optional<Workload> workload(Key key) {
        return Optional.ofNullable(workloads.get(key));
    }

    /** Empty for an instance that is still stopping after its workload was deleted by force. */
    public Optional<Workload> workloadOf(Instance instance) {
        return workload(new Key(instance.metadata().namespace(), instance.spec().workload()))
                .filter(workload -> workload.uid().equals(instance.spec().workloadUid()));
    }

    public Optional<Instance> instance(Key key) {
        return Optional.ofNullable(instances.get(key));
    }

    public Optional<Instance> instanceOn(String clusterUid, String instanceUid) {
        return occupancy(clusterUid).instance(instanceUid);
    }

    public Collection<Instance> instancesOn(Cluster cluster) {
        return occupancy(cluster.uid()).instances();
    }

    public Collection<Instance> instancesOf(Workload workload) {
        return Collections.unmodifiableCollection(
                byWorkload.getOrDefault(workload.uid(), Map.of()).values());
    }

    /** The held replacement that counts on this instance's room. */
    public Optional<Instance> borrowerFrom(Instance instance) {
        return Optional.ofNullable(borrowers.get(Replica.of(instance)))
                .filter(borrower -> !borrower.uid().equals(instance.uid()));
    }

    public Resources reservedOn(Cluster cluster) {
        return occupancy(cluster.uid()).reserved();
    }

    /** Empty for a cluster that is detached or gone. */
    public Optional<Site> site(String clusterUid) {
        return siteWithout(clusterUid, List.of());
    }

    /** The site as it would be if these instances of it had stopped. */
    public Optional<Site> siteWithout(String clusterUid, List<Instance> stopped) {
        Occupancy occupancy = occupancy(clusterUid);
        return cluster(clusterUid)
                .filter(cluster -> cluster.status().homeScheduler() != null)
                .map(cluster -> Site.of(
                        cluster,
                        less(occupancy.reserved(), stopped, null),
                        occupancy.instances().size() - stopped.size(),
                        node -> less(occupancy.reservedOn(node), stopped, node)));
    }

    public Collection<Profile> unregistrations() {
        return Collections.unmodifiableCollection(unregistrations.values());
    }

    public Optional<Profile> unregistration(Key cluster) {
        return Optional.ofNullable(unregistrations.get(cluster));
    }

    public Summary summary(Summary.Hold hold) {
        return census.summary(hold);
    }

    /** A resource's phase as documents spell it. */
    public static String phaseOf(Resource resource) {
        return Spelling.of(Census.phaseOf(resource));
    }

    public long nextRevision() {
        return ++revision;
    }

    /** Returns the resource that it replaces. */
    public @Nullable Resource put(Resource resource) {
        Resource before;
        if (resource instanceof Cluster cluster) {
            before = clusters.put(cluster.key(), cluster);
            clustersByUid.put(cluster.uid(), cluster);
        } else if (resource instanceof Workload workload) {
            before = workloads.put(workload.key(), workload);
        } else {
            before = putInstance((Instance) resource);
        }
        census.replace(before, resource);
        return before;
    }

    /** Returns the resource as it was. */
    public @Nullable Resource remove(Resource resource) {
        Resource before;
        if (resource instanceof Cluster cluster) {
            before = clusters.remove(cluster.key());
            clustersByUid.remove(cluster.uid());
            byCluster.remove(cluster.uid());
        } else if (resource instanceof Workload workload) {
            before = workloads.remove(workload.key());
        } else {
            before = removeInstance((Instance) resource);
        }
        census.replace(before, null);
        return before;
    }

    public void putUnregistration(Profile profile) {
        unregistrations.put(profile.cluster().key(), profile);
    }

    public void removeUnregistration(Key cluster) {
        unregistrations.remove(cluster);
    }

    private @Nullable Instance putInstance(Instance instance) {
        byCluster
                .computeIfAbsent(instance.spec().clusterUid(), uid -> new Occupancy())
                .put(instance);
        byWorkload
                .computeIfAbsent(instance.spec().workloadUid(), uid -> new LinkedHashMap<>(2))
                .put(instance.uid(), instance);
        Instance before = instances.put(instance.key(), instance);
        forgetBorrower(before);
        if (instance.status().borrowed().size() > 0) borrowers.put(Replica.of(instance), instance);
        return before;
    }

    private @Nullable Instance removeInstance(Instance instance) {
        occupancy(instance.spec().clusterUid()).remove(instance.uid());
        byWorkload.computeIfPresent(instance.spec().workloadUid(), (uid, siblings) -> {
            siblings.remove(instance.uid());
            return siblings.isEmpty() ? null : siblings;
        });
        Instance before = instances.remove(instance.key());
        forgetBorrower(before);
        return before;
    }

    private void forgetBorrower(@Nullable Instance instance) {
        if (instance != null && instance.status().borrowed().size() > 0)
            borrowers.remove(Replica.of(instance), instance);
    }

    private Occupancy occupancy(String clusterUid) {
        return byCluster.getOrDefault(clusterUid, VACANT);
    }

    private static Resources less(Resources reserved, List<Instance> stopped, @Nullable String onlyOnNode) {
        Resources rest = reserved;
        for (Instance instance : stopped) {
            if (onlyOnNode == null || onlyOnNode.equals(instance.spec().node()))
                rest = rest.minus(instance.reservation());
        }
        return rest;
    }
}
