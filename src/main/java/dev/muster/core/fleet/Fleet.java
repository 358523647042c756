package dev.muster.core.fleet;

import dev.muster.core.Snapshot;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Namespace;
import dev.muster.model.Profile;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Scheduler;
import dev.muster.model.Secret;
import dev.muster.model.Summary;
import dev.muster.model.Token;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Every resource, with the indexes that keep a decision's work in proportion to its subject. It runs ahead of the
 * database by the batches that are not committed yet; when a commit fails, it is thrown away.
 */
public final class Fleet {
    private final Map<String, Namespace> namespaces = new HashMap<>();
    private final Map<String, Scheduler> schedulers = new TreeMap<>();
    private final Map<Key, Cluster> clusters = new LinkedHashMap<>();
    private final Map<String, Cluster> clustersByUid = new HashMap<>();
    private final Map<Key, Workload> workloads = new LinkedHashMap<>();
    private final Map<Key, ProviderConfig> providerConfigs = new HashMap<>();
    private final Map<Key, Secret> secrets = new HashMap<>();
    private final TokenIndex tokens = new TokenIndex();
    private final Library library = new Library();
    private final Set<Key> autoscaled = new LinkedHashSet<>();
    private final Volumes volumes = new Volumes();
    private final Map<Key, Coverage> coverages = new LinkedHashMap<>();
    private final References references = new References();
    private final InstanceIndex instances = new InstanceIndex();
    private final Map<Key, Profile> unregistrations = new LinkedHashMap<>();
    private final Census census = new Census();
    private final Audiences registered = new Audiences(cluster -> true);
    private final Audiences detached = new Audiences(cluster -> cluster.phase() != ClusterPhase.READY);
    private long revision;

    public Fleet(Snapshot snapshot) {
        revision = snapshot.revision();
        snapshot.resources().forEach(this::put);
        snapshot.unregistrations().forEach(this::putUnregistration);
    }

    /** It copies references only, and shares nothing that can change. */
    public Snapshot snapshot() {
        var resources = new ArrayList<Resource>(namespaces.values());
        resources.addAll(schedulers.values());
        resources.addAll(tokens.all());
        resources.addAll(providerConfigs.values());
        resources.addAll(secrets.values());
        resources.addAll(volumes.all());
        resources.addAll(library.all());
        resources.addAll(clusters.values());
        resources.addAll(workloads.values());
        // In each cluster's own order, which is the one in which its workloads fail over.
        for (Cluster cluster : clusters.values()) {
            resources.addAll(instancesOn(cluster));
            resources.addAll(finishedOn(cluster));
        }
        return new Snapshot(revision, resources, List.copyOf(unregistrations.values()));
    }

    /** The revision of the latest event. */
    public long revision() {
        return revision;
    }

    public Optional<? extends Resource> find(Kind kind, Key key) {
        return switch (kind) {
            case NAMESPACE -> namespace(key.name());
            case SCHEDULER -> scheduler(key.name());
            case TOKEN -> tokens.named(key.name());
            case PROVIDER_CONFIG -> providerConfig(key);
            case SECRET -> secret(key);
            case VOLUME -> volumes.named(key);
            case COMPONENT, GROUP, APPLICATION -> library.find(kind, key);
            case CLUSTER -> cluster(key);
            case WORKLOAD -> workload(key);
            case INSTANCE -> instance(key);
        };
    }

    /** By kind and key. */
    public List<Resource> ownedBy(String owner) {
        var found = new ArrayList<Resource>();
        references.byOwner.forEach((kind, keys) ->
                keys.of(owner).forEach(key -> found.add(find(kind, key).orElseThrow())));
        return found;
    }

    public Optional<Namespace> namespace(String name) {
        return Optional.ofNullable(namespaces.get(name));
    }

    public Namespace.Status usage(String namespace) {
        return census.usage(namespace);
    }

    /** By name. */
    public Collection<Scheduler> schedulers() {
        return Collections.unmodifiableCollection(schedulers.values());
    }

    public Optional<Scheduler> scheduler(String name) {
        return Optional.ofNullable(schedulers.get(name));
    }

    public Optional<ProviderConfig> providerConfig(Key key) {
        return Optional.ofNullable(providerConfigs.get(key));
    }

    public Collection<ProviderConfig> providerConfigs() {
        return Collections.unmodifiableCollection(providerConfigs.values());
    }

    public Optional<Secret> secret(Key key) {
        return Optional.ofNullable(secrets.get(key));
    }

    /** In any version on record. */
    public List<Workload> workloadsNaming(Key secret) {
        return references.workloadsBySecret.of(secret).stream()
                .flatMap(key -> workload(key).stream())
                .toList();
    }

    public TokenIndex tokens() {
        return tokens;
    }

    public Library library() {
        return library;
    }

    public List<Workload> autoscaled() {
        return autoscaled.stream().flatMap(key -> workload(key).stream()).toList();
    }

    public Volumes volumes() {
        return volumes;
    }

    /** By workload, for each that runs on every cluster or node. */
    public Map<Key, Coverage> coverages() {
        return Collections.unmodifiableMap(coverages);
    }

    /** The clusters that name it. */
    public Set<Key> usersOf(Key providerConfig) {
        return references.clustersByConfig.of(providerConfig);
    }

    public List<Cluster> clustersWith(String identity) {
        return references.clustersByIdentity.of(identity).stream()
                .flatMap(key -> cluster(key).stream())
                .toList();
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

    /** Of those that are open to the namespace. */
    public int detachedClusters(String namespace) {
        return detached.openTo(namespace);
    }

    public boolean hidesClustersFrom(String namespace) {
        return registered.openTo(namespace) < clusters.size();
    }

    /** To a namespace, a cluster that it may not use is like one that does not exist. */
    public Optional<Cluster> clusterFor(String namespace, Key key) {
        return cluster(key).filter(cluster -> cluster.isOpenTo(namespace));
    }

    public Collection<Workload> workloads() {
        return Collections.unmodifiableCollection(workloads.values());
    }

    public Optional<Workload> workload(Key key) {
        return Optional.ofNullable(workloads.get(key));
    }

    /** Empty for an instance that is still stopping after its workload was deleted by force. */
    public Optional<Workload> workloadOf(Instance instance) {
        return workload(instance.workloadKey())
                .filter(workload -> workload.uid().equals(instance.spec().workloadUid()));
    }

    /** The workloads that name this one in {@code with} or {@code awayFrom}, whether or not it exists. */
    public Set<Key> followersOf(Key workload) {
        return references.workloadsByNeighbour.of(workload);
    }

    public Optional<Instance> instance(Key key) {
        return Optional.ofNullable(instances.get(key));
    }

    public Optional<Instance> instanceOn(String clusterUid, String instanceUid) {
        return instances
                .on(clusterUid)
                .instance(instanceUid)
                .or(() -> Optional.ofNullable(instances.finishedOn(clusterUid).get(instanceUid)));
    }

    /** The finished instances of jobs. They hold no room, so the other lists of instances leave them out. */
    public Collection<Instance> finishedOn(Cluster cluster) {
        return Collections.unmodifiableCollection(
                instances.finishedOn(cluster.uid()).values());
    }

    public Collection<Instance> finishedOf(Workload workload) {
        return Collections.unmodifiableCollection(
                instances.finishedOf(workload.uid()).values());
    }

    public Collection<Instance> instancesOn(Cluster cluster) {
        return instances.on(cluster.uid()).instances();
    }

    /** By index. */
    public List<Instance> instancesOf(Workload workload) {
        return replicasOf(workload).all();
    }

    public Replicas replicasOf(Workload workload) {
        return instances.of(workload.uid());
    }

    /** Has the next look at its workload take in this instance, though it is unchanged itself. */
    public void unsettle(Instance instance) {
        instances.of(instance.spec().workloadUid()).unsettle(instance);
    }

    /** The held replacement that counts on this instance's room. */
    public Optional<Instance> borrowerFrom(Instance instance) {
        return instances.of(instance.spec().workloadUid()).at(instance.spec().index()).stream()
                .filter(other -> other.status().borrowed().size() > 0
                        && instance.uid().equals(other.spec().predecessorUid()))
                .findFirst();
    }

    public Resources reservedOn(Cluster cluster) {
        return instances.on(cluster.uid()).reserved();
    }

    /** Empty for a cluster that is detached or gone. */
    public Optional<Site> site(String clusterUid) {
        return siteWithout(clusterUid, List.of());
    }

    /** The site as it would be if these instances of it had stopped. */
    public Optional<Site> siteWithout(String clusterUid, List<Instance> stopped) {
        return cluster(clusterUid)
                .filter(cluster -> cluster.status().homeScheduler() != null)
                .map(cluster -> instances.on(clusterUid).site(cluster, stopped));
    }

    public Optional<Profile> unregistration(Key cluster) {
        return Optional.ofNullable(unregistrations.get(cluster));
    }

    public Summary summary(Summary.Hold hold) {
        return census.summary(hold);
    }

    public long nextRevision() {
        return ++revision;
    }

    /** Returns the resource that it replaces. */
    public @Nullable Resource put(Resource resource) {
        Resource before = switch (resource.kind()) {
            case NAMESPACE -> namespaces.put(resource.metadata().name(), (Namespace) resource);
            case TOKEN -> tokens.put((Token) resource);
            case SCHEDULER -> schedulers.put(resource.metadata().name(), (Scheduler) resource);
            case CLUSTER -> {
                clustersByUid.put(resource.uid(), (Cluster) resource);
                yield clusters.put(resource.key(), (Cluster) resource);
            }
            case PROVIDER_CONFIG -> providerConfigs.put(resource.key(), (ProviderConfig) resource);
            case SECRET -> secrets.put(resource.key(), (Secret) resource);
            case VOLUME -> volumes.put((Volume) resource);
            case COMPONENT, GROUP, APPLICATION -> library.put(resource);
            case WORKLOAD -> workloads.put(resource.key(), (Workload) resource);
            case INSTANCE -> instances.put((Instance) resource);
        };
        return indexed(before, resource);
    }

    /** Returns the resource as it was. */
    public @Nullable Resource remove(Resource resource) {
        Resource before = switch (resource.kind()) {
            case NAMESPACE -> namespaces.remove(resource.metadata().name());
            case TOKEN -> tokens.remove((Token) resource);
            case SCHEDULER -> schedulers.remove(resource.metadata().name());
            case CLUSTER -> {
                clustersByUid.remove(resource.uid());
                yield clusters.remove(resource.key());
            }
            case PROVIDER_CONFIG -> providerConfigs.remove(resource.key());
            case SECRET -> secrets.remove(resource.key());
            case VOLUME -> volumes.remove((Volume) resource);
            case COMPONENT, GROUP, APPLICATION -> library.remove(resource);
            case WORKLOAD -> workloads.remove(resource.key());
            case INSTANCE -> instances.remove((Instance) resource);
        };
        return indexed(before, null);
    }

    public void putUnregistration(Profile profile) {
        unregistrations.put(profile.cluster().key(), profile);
    }

    public void removeUnregistration(Key cluster) {
        unregistrations.remove(cluster);
    }

    private @Nullable Resource indexed(@Nullable Resource before, @Nullable Resource after) {
        census.replace(before, after);
        if (before instanceof Cluster || after instanceof Cluster) {
            registered.replace((Cluster) before, (Cluster) after);
            detached.replace((Cluster) before, (Cluster) after);
        }
        references.replace(before, after);
        if (before instanceof Workload was) {
            if (after == null) {
                coverages.remove(was.key());
                library.removePart(was);
            }
            if (was.spec().autoscale() != null) autoscaled.remove(was.key());
        }
        if (after instanceof Workload is) {
            if (before == null) library.addPart(is);
            if (is.spec().autoscale() != null) autoscaled.add(is.key());
            if (is.isEverywhere()) coverages.computeIfAbsent(is.key(), key -> new Coverage());
        }
        return before;
    }
}
