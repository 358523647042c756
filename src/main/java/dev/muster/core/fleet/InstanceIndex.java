package dev.muster.core.fleet;

import dev.muster.model.Instance;
import dev.muster.model.Key;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instances, by name, by cluster and by workload. */
final class InstanceIndex {
    private static final Occupancy VACANT = new Occupancy();

    private final Map<Key, Instance> byKey = new HashMap<>();
    private final Map<String, Occupancy> byCluster = new HashMap<>();
    private final Map<String, Replicas> byWorkload = new HashMap<>();

    private final Map<String, Map<String, Instance>> finishedByCluster = new HashMap<>();
    private final Map<String, Map<String, Instance>> finishedByWorkload = new HashMap<>();

    /** By uid. */
    Map<String, Instance> finishedOn(String clusterUid) {
        return finishedByCluster.getOrDefault(clusterUid, Map.of());
    }

    Map<String, Instance> finishedOf(String workloadUid) {
        return finishedByWorkload.getOrDefault(workloadUid, Map.of());
    }

    @Nullable
    Instance get(Key key) {
        return byKey.get(key);
    }

    Occupancy on(String clusterUid) {
        return byCluster.getOrDefault(clusterUid, VACANT);
    }

    Replicas of(String workloadUid) {
        Replicas replicas = byWorkload.get(workloadUid);
        return replicas == null ? new Replicas() : replicas;
    }

    @Nullable
    Instance put(Instance instance) {
        if (instance.status().finished()) {
            vacate(instance);
            finishedByCluster
                    .computeIfAbsent(instance.spec().clusterUid(), uid -> new LinkedHashMap<>())
                    .put(instance.uid(), instance);
            finishedByWorkload
                    .computeIfAbsent(instance.spec().workloadUid(), uid -> new LinkedHashMap<>())
                    .put(instance.uid(), instance);
            return byKey.put(instance.key(), instance);
        }
        byCluster
                .computeIfAbsent(instance.spec().clusterUid(), uid -> new Occupancy())
                .put(instance);
        byWorkload
                .computeIfAbsent(instance.spec().workloadUid(), uid -> new Replicas())
                .put(instance);
        return byKey.put(instance.key(), instance);
    }

    @Nullable
    Instance remove(Instance instance) {
        vacate(instance);
        drop(finishedByCluster, instance.spec().clusterUid(), instance);
        drop(finishedByWorkload, instance.spec().workloadUid(), instance);
        return byKey.remove(instance.key());
    }

    private static void drop(Map<String, Map<String, Instance>> groups, String group, Instance instance) {
        groups.computeIfPresent(
                group, (same, members) -> members.remove(instance.uid()) != null && members.isEmpty() ? null : members);
    }

    private void vacate(Instance instance) {
        byCluster.computeIfPresent(instance.spec().clusterUid(), (uid, occupancy) -> {
            occupancy.remove(instance.uid());
            return occupancy.instances().isEmpty() ? null : occupancy;
        });
        byWorkload.computeIfPresent(instance.spec().workloadUid(), (uid, replicas) -> {
            replicas.remove(instance);
            return replicas.isEmpty() ? null : replicas;
        });
    }
}
