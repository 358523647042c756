package dev.muster.core.fleet;

import dev.muster.model.Instance;
import dev.muster.model.Key;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instances, by name, by cluster and by workload. */
final class InstanceIndex {
    private static final Occupancy VACANT = new Occupancy();

    private final Map<Key, Instance> byKey = new HashMap<>();
    private final Map<String, Occupancy> byCluster = new HashMap<>();
    private final Map<String, Map<String, Instance>> byWorkload = new HashMap<>();
    private final Map<Replica, Instance> borrowers = new HashMap<>();

    private record Replica(String workloadUid, int index) {
        static Replica of(Instance instance) {
            return new Replica(instance.spec().workloadUid(), instance.spec().index());
        }
    }

    Collection<Instance> all() {
        return byKey.values();
    }

    @Nullable
    Instance get(Key key) {
        return byKey.get(key);
    }

    Occupancy on(String clusterUid) {
        return byCluster.getOrDefault(clusterUid, VACANT);
    }

    Collection<Instance> of(String workloadUid) {
        return Collections.unmodifiableCollection(
                byWorkload.getOrDefault(workloadUid, Map.of()).values());
    }

    @Nullable
    Instance borrowerInSlotOf(Instance instance) {
        return borrowers.get(Replica.of(instance));
    }

    @Nullable
    Instance put(Instance instance) {
        byCluster
                .computeIfAbsent(instance.spec().clusterUid(), uid -> new Occupancy())
                .put(instance);
        byWorkload
                .computeIfAbsent(instance.spec().workloadUid(), uid -> new LinkedHashMap<>(2))
                .put(instance.uid(), instance);
        Instance before = byKey.put(instance.key(), instance);
        forgetBorrower(before);
        if (instance.status().borrowed().size() > 0) borrowers.put(Replica.of(instance), instance);
        return before;
    }

    @Nullable
    Instance remove(Instance instance) {
        byCluster.computeIfPresent(instance.spec().clusterUid(), (uid, occupancy) -> {
            occupancy.remove(instance.uid());
            return occupancy.instances().isEmpty() ? null : occupancy;
        });
        byWorkload.computeIfPresent(instance.spec().workloadUid(), (uid, siblings) -> {
            siblings.remove(instance.uid());
            return siblings.isEmpty() ? null : siblings;
        });
        Instance before = byKey.remove(instance.key());
        forgetBorrower(before);
        return before;
    }

    private void forgetBorrower(@Nullable Instance instance) {
        if (instance != null && instance.status().borrowed().size() > 0)
            borrowers.remove(Replica.of(instance), instance);
    }
}
