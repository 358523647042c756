package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * The controller's decision about an instance. It never changes.
 *
 * @param index the replica that it stands for; its replacement keeps it
 * @param version the workload's {@link Version} that it runs
 */
public record InstanceSpec(
        String workload,
        String workloadUid,
        int index,
        int version,
        String cluster,
        String clusterNamespace,
        String clusterUid,
        @Nullable String node,
        @Default("{}") Resources resources) {
    public Key clusterKey() {
        return new Key(clusterNamespace, cluster);
    }
}
