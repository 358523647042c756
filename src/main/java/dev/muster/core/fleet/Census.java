package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts resources by phase as they change. */
final class Census {
    private final Map<Enum<?>, Long> counts = new HashMap<>();

    static Enum<?> phaseOf(Resource resource) {
        if (resource instanceof Instance instance) return instance.status().phase();
        return resource instanceof Cluster cluster
                ? cluster.status().phase()
                : ((Workload) resource).status().phase();
    }

    void replace(@Nullable Resource before, @Nullable Resource after) {
        if (before != null) counts.merge(phaseOf(before), -1L, Long::sum);
        if (after != null) counts.merge(phaseOf(after), 1L, Long::sum);
    }

    long count(Enum<?> phase) {
        return counts.getOrDefault(phase, 0L);
    }

    Summary summary(Summary.Hold hold) {
        return new Summary(of(ClusterPhase.values()), of(WorkloadPhase.values()), of(InstancePhase.values()), hold);
    }

    private Map<String, Long> of(Enum<?>[] phases) {
        return Arrays.stream(phases)
                .filter(phase -> count(phase) > 0)
                .collect(Collectors.toMap(Spelling::of, this::count));
    }
}
