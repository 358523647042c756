package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The controller's decision about an instance. It never changes.
 *
 * @param index the replica that it stands for; its replacement keeps it
 * @param version the workload's {@link Version} that it runs
 * @param predecessorUid the instance that it was made to replace
 * @param volume the name of the {@link Volume} that has its data
 * @param hostPorts the ports of its node that it has to itself
 * @param score what its cluster scored when it was chosen; absent when it took over its predecessor's place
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
        @Default("{}") Resources resources,
        List<Integer> hostPorts,
        @Nullable Double score,
        @Nullable String predecessorUid,
        @Nullable String volume) {
    public InstanceSpec {
        hostPorts = List.copyOf(hostPorts);
    }

    public Key clusterKey() {
        return new Key(clusterNamespace, cluster);
    }
}
