package dev.muster.core.fleet;

import dev.muster.model.Key;
import dev.muster.model.Volume;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The volumes, by name, by replica and by cluster. They go by names, since they outlive workloads and clusters. */
public final class Volumes {
    private record Replica(Key workload, int index) {}

    private final Map<Key, Volume> byKey = new HashMap<>();
    private final Grouping<Replica> byReplica = new Grouping<>();
    private final Grouping<Key> byWorkload = new Grouping<>();
    private final Grouping<Key> byCluster = new Grouping<>();

    public Optional<Volume> named(Key key) {
        return Optional.ofNullable(byKey.get(key));
    }

    /** Those that are kept, the newest first. There is more than one only after a failover that left the data behind. */
    public List<Volume> ofReplica(Key workload, int index) {
        return resolve(byReplica.of(new Replica(workload, index))).stream()
                .filter(volume -> volume.phase() == Volume.Phase.KEPT)
                .sorted(Comparator.comparing((Volume volume) ->
                                Objects.requireNonNullElse(volume.metadata().createdAt(), Instant.EPOCH))
                        .reversed())
                .toList();
    }

    public List<Volume> ofWorkload(Key workload) {
        return resolve(byWorkload.of(workload));
    }

    public List<Volume> on(Key cluster) {
        return byKey.isEmpty() ? List.of() : resolve(byCluster.of(cluster));
    }

    Collection<Volume> all() {
        return byKey.values();
    }

    @Nullable
    Volume put(Volume volume) {
        byReplica.add(new Replica(volume.workloadKey(), volume.spec().index()), volume.key());
        byWorkload.add(volume.workloadKey(), volume.key());
        byCluster.add(volume.spec().clusterKey(), volume.key());
        return byKey.put(volume.key(), volume);
    }

    @Nullable
    Volume remove(Volume volume) {
        byReplica.remove(new Replica(volume.workloadKey(), volume.spec().index()), volume.key());
        byWorkload.remove(volume.workloadKey(), volume.key());
        byCluster.remove(volume.spec().clusterKey(), volume.key());
        return byKey.remove(volume.key());
    }

    private List<Volume> resolve(Set<Key> keys) {
        return keys.stream().map(key -> Objects.requireNonNull(byKey.get(key))).toList();
    }
}
