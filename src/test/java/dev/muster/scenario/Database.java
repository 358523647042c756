package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Room;
import dev.muster.model.Summary;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is committed. After each commit it checks, with code of its own, what must always hold. */
public final class Database {
    private final Map<Writes.Removal, Resource> rows = new LinkedHashMap<>();
    private final Map<Key, Profile> unregistrations = new LinkedHashMap<>();
    final List<Event> events = new ArrayList<>();
    Summary summary = Summary.EMPTY;
    public int rowsWritten;

    void commit(Writes writes) {
        List<Instance> placed = writes.saved().stream()
                .map(Writes.Saved::resource)
                .filter(resource -> resource instanceof Instance
                        && !rows.containsKey(new Writes.Removal(resource.kind(), resource.key())))
                .map(Instance.class::cast)
                .toList();
        write(writes);
        placed.stream()
                .map(instance -> instance.spec().clusterKey())
                .distinct()
                .forEach(cluster ->
                        find(Cluster.class, cluster).ifPresent(found -> assertNotOvercommitted(found, placed)));
    }

    /** Leaves it to the caller to judge what is placed. */
    public void write(Writes writes) {
        for (Writes.Saved saved : writes.saved()) {
            Resource resource = saved.resource();
            assertThat(rows.put(new Writes.Removal(resource.kind(), resource.key()), resource))
                    .isEqualTo(saved.stored());
        }
        writes.removed().forEach(rows::remove);
        writes.unregistrations()
                .forEach(profile -> unregistrations.put(profile.cluster().key(), profile));
        writes.settledUnregistrations().forEach(unregistrations::remove);
        for (Event event : writes.events()) {
            assertThat(event.revision()).as("revisions have no gaps").isEqualTo(events.size() + 1L);
            events.add(event);
        }
        summary = writes.summary();
        rowsWritten += writes.saved().size() + writes.removed().size();
    }

    public Database copy() {
        var copy = new Database();
        copy.rows.putAll(rows);
        copy.unregistrations.putAll(unregistrations);
        copy.events.addAll(events);
        return copy;
    }

    public Snapshot snapshot() {
        List<Resource> reread = rows.values().stream()
                .map(resource -> Json.read(
                        new String(Json.reveal(resource), StandardCharsets.UTF_8),
                        resource.kind().type()))
                .map(Resource.class::cast)
                .toList();
        return new Snapshot(events.size(), reread, List.copyOf(unregistrations.values()));
    }

    public <T extends Resource> List<T> all(Class<T> type) {
        return rows.values().stream().filter(type::isInstance).map(type::cast).toList();
    }

    <T extends Resource> Optional<T> find(Class<T> type, Key key) {
        Kind kind = Arrays.stream(Kind.values())
                .filter(candidate -> candidate.type().equals(type))
                .findFirst()
                .orElseThrow();
        return find(kind, key).map(type::cast);
    }

    public Optional<Resource> find(Kind kind, Key key) {
        return Optional.ofNullable(rows.get(new Writes.Removal(kind, key)));
    }

    private void assertNotOvercommitted(Cluster cluster, List<Instance> placed) {
        var reserved = new HashMap<String, Long>();
        var onNodes = new HashMap<String, Long>();
        var grown = new HashSet<String>();
        for (Instance instance : all(Instance.class)) {
            if (!instance.spec().clusterUid().equals(cluster.uid())
                    || instance.status().finished()) continue;
            instance.spec().resources().asMap().forEach((counter, amount) -> {
                long own = amount - instance.status().borrowed().get(counter);
                reserved.merge(counter, own, Long::sum);
                onNodes.merge(instance.spec().node() + " " + counter, own, Long::sum);
                if (own > 0 && placed.contains(instance))
                    grown.addAll(List.of(counter, instance.spec().node() + " " + counter));
            });
        }
        Room room = cluster.status().room();
        reserved.forEach((counter, amount) -> {
            if (!grown.contains(counter)) return;
            if (room == null || cluster.spec().capacity().has(counter))
                assertThat(amount)
                        .as("%s declared by %s", counter, cluster.key())
                        .isLessThanOrEqualTo(cluster.spec().capacity().get(counter));
            if (room != null)
                assertThat(amount)
                        .as("%s reported by %s", counter, cluster.key())
                        .isLessThanOrEqualTo(
                                room.total().get(counter) - room.usedByOthers().get(counter));
        });
        for (Room.Node node : room == null ? List.<Room.Node>of() : room.nodes()) {
            node.total().asMap().forEach((counter, total) -> {
                String key = node.name() + " " + counter;
                if (grown.contains(key))
                    assertThat(onNodes.get(key))
                            .as("%s of %s", key, cluster.key())
                            .isLessThanOrEqualTo(total);
            });
        }
    }
}
