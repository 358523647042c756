package dev.muster.agent;

import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.DurableFiles;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.VolumeStore;
import dev.muster.model.Ref;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets one instance at a time use a volume, and erases those that none needs. It lives on the work thread. */
final class Volumes {
    private static final Logger LOG = LoggerFactory.getLogger(Volumes.class);

    private final VolumeStore store;
    private final Engines engines;
    private final Map<VolumeStore.Id, Ref> holders = new HashMap<>();
    private final Set<Path> deleting = ConcurrentHashMap.newKeySet();
    private final Set<Path> stuck = ConcurrentHashMap.newKeySet();

    /** Deleting may take hours, and must not hold up the measuring of the host. */
    private final WorkThread eraser;

    Volumes(VolumeStore store, Engines engines, WorkThread eraser) {
        this.store = store;
        this.engines = engines;
        this.eraser = eraser;
    }

    VolumeStore store() {
        return store;
    }

    /** Gives the other instance that holds its volume, if there is one. */
    Optional<Ref> claim(InstanceFolder.Duty duty) {
        Ref instance = duty.assignment().berth().instance();
        return duty.volume()
                .map(id -> holders.computeIfAbsent(id, free -> instance))
                .filter(holder -> !holder.equals(instance));
    }

    void release(InstanceFolder.Duty duty) {
        duty.volume()
                .ifPresent(id -> holders.remove(id, duty.assignment().berth().instance()));
    }

    /** Begins to delete its data, and tells whether nothing is left. */
    boolean erase(VolumeStore.Id id) throws IOException {
        Optional<Path> heap = store.discard(id);
        heap.filter(deleting::add).ifPresent(folder -> eraser.run(() -> delete(id, folder)));
        return heap.isEmpty();
    }

    void close() {
        eraser.close();
    }

    private void delete(VolumeStore.Id id, Path heap) {
        try {
            deleteAsAnyUser(heap);
            stuck.remove(heap);
            LOG.info("Erased volume {}", id.volume());
        } catch (IOException refused) {
            if (stuck.add(heap))
                LOG.warn("Cannot erase volume {} ({}). Delete {} as root.", id.volume(), refused.toString(), heap);
        } finally {
            deleting.remove(heap);
        }
    }

    private void deleteAsAnyUser(Path heap) throws IOException {
        try {
            DurableFiles.deleteTree(heap);
        } catch (IOException refused) {
            if (stuck.contains(heap) || !engines.deleteAsContainers(heap)) throw refused;
        }
    }
}
