package dev.muster.model;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place that runs instances. */
public record Cluster(
        Metadata metadata, ClusterSpec spec, @Default("{}") ClusterStatus status) implements Resource {
    public Cluster {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public ClusterPhase phase() {
        return status.phase();
    }

    @Override
    public Kind kind() {
        return Kind.CLUSTER;
    }

    @Override
    public Cluster withMetadata(Metadata newMetadata) {
        return new Cluster(newMetadata, spec, status);
    }

    public Cluster withStatus(ClusterStatus newStatus) {
        return new Cluster(metadata, spec, newStatus);
    }

    /** As replies have it. The names of other namespaces' strays are stored only so that they can be stopped. */
    public Cluster shown() {
        return status.strays().isEmpty()
                ? this
                : withStatus(status.withStrays(status.strays().stream()
                        .map(stray -> stray.shownIn(metadata.namespace()))
                        .toList()));
    }

    /** Whether the namespace may use it, and so know of it. */
    public boolean isOpenTo(String namespace) {
        return isOwnOrAmong(spec.sharedWith(), namespace);
    }

    /** Whether the namespace may run on its hosts themselves, or under an identity of the cluster's. */
    public boolean trusts(String namespace) {
        return isOpenTo(namespace) && isOwnOrAmong(spec.hostAccess(), namespace);
    }

    private boolean isOwnOrAmong(List<String> others, String namespace) {
        return metadata.namespace().equals(namespace)
                || others.contains(namespace)
                || others.contains(ClusterSpec.EVERY_NAMESPACE);
    }

    /** The most that Muster may reserve here: the less of what was declared and what the cluster has left for us. */
    public Resources limit() {
        Room room = status.room();
        return room == null
                ? spec.capacity()
                : spec.capacity().leastOf(room.total().minus(room.usedByOthers()));
    }

    public @Nullable String identity() {
        return status.room() == null ? null : status.room().identity();
    }

    /** The one that its spec names. Of a cluster that Muster builds, it is the cloud's. */
    public @Nullable Key providerConfig() {
        Provision provision = spec.provision();
        String name = provision != null && provision.providerConfig() != null
                ? provision.providerConfig()
                : spec.providerConfig();
        return name == null ? null : new Key(metadata.namespace(), name);
    }

    /** The {@code ProviderConfig} in which Muster keeps the keys of a cluster that it builds. */
    public Key generatedConfig() {
        return new Key(metadata.namespace(), "cluster-" + uid());
    }

    /** The cloud that it is, or is built on. */
    public Optional<CloudAccount> account() {
        if (spec.provision() != null && status.provision() != null)
            return Optional.of(
                    CloudAccount.of(status.provision().cloud(), providerConfig(), spec.provision(), spec.fake()));
        return CloudAccount.PROVIDERS.contains(status.provider())
                ? Optional.of(CloudAccount.of(profile()))
                : Optional.empty();
    }

    public Profile profile() {
        return new Profile(ref(), status.delivery().revision(), status.provider(), specToReach(), false);
    }

    /** A simulated cluster has a node for each worker. */
    private ClusterSpec specToReach() {
        ProvisionStatus built = status.provision();
        if (built == null) return spec;
        FakeSpec simulated = null;
        if (status.provider().equals(Settings.Providers.FAKE)) {
            int workers = built.nodes().stream()
                    .filter(node -> !node.master() && node.machineId() != null)
                    .mapToInt(ProvisionStatus.Node::number)
                    .max()
                    .orElse(1);
            simulated =
                    Objects.requireNonNullElse(spec.fake(), FakeSpec.HEALTHY).withNodes(workers);
        }
        return spec.reachedAt(
                built.isDialled() ? "https://" + built.endpoint() : null,
                generatedConfig().name(),
                simulated);
    }
}
