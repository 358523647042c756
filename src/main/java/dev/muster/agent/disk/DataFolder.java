package dev.muster.agent.disk;

import dev.muster.format.Json;
import dev.muster.model.Require;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An agent's data directory, locked for as long as it is open. */
public final class DataFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
    private static final int STOPPED_UIDS_KEPT = 20_000;
    private static final int STOPPED_LOGS_KEPT = 20;

    private final Path root;
    private final FileChannel lock;

    /** Whose directory it is. */
    public record Owner(String namespace, String cluster, String node) {}

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    public static DataFolder open(Path root, Owner owner) throws IOException {
        FileChannel lock;
        try {
            DurableFiles.makeFolder(root);
            lock = DurableFiles.open(root.resolve("agent.lock"));
        } catch (IOException unusable) {
            throw new IOException(
                    "Cannot use %s as the agent's data directory (%s). Give another --data.".formatted(root, unusable),
                    unusable);
        }
        var folder = new DataFolder(root, lock);
        try {
            folder.lock();
            DurableFiles.makeFolder(folder.instances());
            DurableFiles.makeFolder(folder.retired());
            folder.claimFor(owner);
            return folder;
        } catch (IOException refused) {
            lock.close();
            throw refused;
        }
    }

    public StoppedUids stoppedUids() throws IOException {
        return new StoppedUids(root.resolve("stopped-uids"), STOPPED_UIDS_KEPT);
    }

    public Epochs epochs() throws IOException {
        return new Epochs(root.resolve("epochs.json"));
    }

    public VolumeStore volumes() {
        return new VolumeStore(root.resolve("volumes"), root.resolve("erasing"));
    }

    public NetworkMaps networkMaps() {
        return new NetworkMaps(root.resolve("maps"));
    }

    public InstanceFolder instance(String uid) {
        Require.name("uid", uid);
        return new InstanceFolder(instances().resolve(uid));
    }

    /** One that cannot be read is left out. When Muster assigns it again, its process is found all the same. */
    public List<InstanceFolder.Duty> duties() throws IOException {
        var duties = new ArrayList<InstanceFolder.Duty>();
        for (InstanceFolder folder : folders(instances())) {
            try {
                if (folder.isAssigned()) duties.add(folder.duty());
                else retire(folder);
            } catch (IOException unreadable) {
                LOG.error("{}", unreadable.getMessage());
            }
        }
        return duties;
    }

    /** The folder of an instance that runs, or that stopped not long ago. */
    public Optional<InstanceFolder> find(String uid) {
        return Stream.of(instance(uid), new InstanceFolder(retired().resolve(uid)))
                .filter(folder -> Files.isDirectory(folder.path()))
                .findFirst();
    }

    /** Puts a stopped instance's folder aside, for {@link #sweep}. */
    public void retire(InstanceFolder folder) throws IOException {
        folder.unassign();
        Path target = retired().resolve(folder.path().getFileName());
        DurableFiles.deleteTree(target);
        Files.move(folder.path(), target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes stopped instances' files, but for the latest logs. It may take long, and may run on another thread. */
    public void sweep() {
        try {
            var changed = new HashMap<InstanceFolder, Long>();
            folders(retired())
                    .forEach(
                            folder -> changed.put(folder, folder.path().toFile().lastModified()));
            List<InstanceFolder> latestFirst = changed.keySet().stream()
                    .sorted(Comparator.comparing(folder -> -changed.getOrDefault(folder, 0L)))
                    .toList();
            for (int i = 0; i < latestFirst.size(); i++) sweep(latestFirst.get(i), i < STOPPED_LOGS_KEPT);
        } catch (IOException unlisted) {
            LOG.warn("Cannot list the files of stopped instances: {}", unlisted.toString());
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    static <T> T read(Path file, Class<T> type) throws IOException {
        try {
            return Json.read(Files.readString(file), type);
        } catch (IOException | RuntimeException damaged) {
            throw new IOException(
                    "Cannot read %s (%s). Restore or delete it.".formatted(file, damaged.getMessage()), damaged);
        }
    }

    private static void sweep(InstanceFolder folder, boolean keepLogs) {
        try {
            if (keepLogs) folder.deleteWork();
            else DurableFiles.deleteTree(folder.path());
        } catch (IOException stuck) {
            LOG.warn("Cannot delete the files of a stopped instance: {}", stuck.toString());
        }
    }

    private void lock() throws IOException {
        String inUse = "Another agent is using %s. Stop it, or give this one another --data.".formatted(root);
        try {
            if (lock.tryLock() == null) throw new IOException(inUse);
        } catch (OverlappingFileLockException inThisProcess) {
            throw new IOException(inUse, inThisProcess);
        }
    }

    /** Under another name, its instances would be taken for surplus here and for missing there. */
    private void claimFor(Owner owner) throws IOException {
        Path file = root.resolve("owner.json");
        if (Files.exists(file)) {
            Owner earlier = read(file, Owner.class);
            if (earlier.equals(owner)) return;
            if (folders(instances()).stream().anyMatch(InstanceFolder::isAssigned)) {
                throw new IOException(
                        "%s holds the instances of another node. Start with `--namespace %s --cluster %s --name %s`, or give another --data."
                                .formatted(root, earlier.namespace(), earlier.cluster(), earlier.node()));
            }
        }
        DurableFiles.store(file, Json.store(owner));
    }

    private Path instances() {
        return root.resolve("instances");
    }

    private Path retired() {
        return root.resolve("stopped");
    }

    private static List<InstanceFolder> folders(Path parent) throws IOException {
        try (Stream<Path> paths = Files.list(parent)) {
            return paths.filter(Files::isDirectory)
                    .sorted()
                    .map(InstanceFolder::new)
                    .toList();
        }
    }
}
