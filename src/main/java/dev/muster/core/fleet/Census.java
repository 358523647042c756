package dev.muster.core.fleet;

import dev.muster.model.ClusterPhase;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Namespace;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import dev.muster.model.WorkloadPhase;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts resources by phase, and each namespace's use, as they change. */
final class Census {
    private final Map<Enum<?>, Long> counts = new HashMap<>();
    private final Map<String, Namespace.Status> usage = new HashMap<>();

    void replace(@Nullable Resource before, @Nullable Resource after) {
        if (before != null) counts.merge(before.phase(), -1L, Long::sum);
        if (after != null) counts.merge(after.phase(), 1L, Long::sum);
        boolean counted = before instanceof Instance instance && instance.isPresent();
        if (counted == (after instanceof Instance instance && instance.isPresent())) return;
        var instance = (Instance) Objects.requireNonNull(counted ? before : after);
        String namespace = instance.metadata().namespace();
        Namespace.Status was = usage(namespace);
        Resources need = instance.spec().resources();
        if (counted && was.instances() == 1) usage.remove(namespace);
        else if (counted)
            usage.put(
                    namespace,
                    new Namespace.Status(
                            was.instances() - 1, was.used().minus(need).withoutZeros()));
        else
            usage.put(
                    namespace,
                    new Namespace.Status(was.instances() + 1, was.used().plus(need)));
    }

    private long count(Enum<?> phase) {
        return counts.getOrDefault(phase, 0L);
    }

    Namespace.Status usage(String namespace) {
        return usage.getOrDefault(namespace, Namespace.Status.UNUSED);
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
