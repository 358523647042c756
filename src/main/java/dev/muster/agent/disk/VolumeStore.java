package dev.muster.agent.disk;

import dev.muster.model.Key;
import dev.muster.model.Mount;
import dev.muster.model.Require;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;

/** The data of volumes. They go only by {@link #discard}: no stop or clean-up comes near them. */
public record VolumeStore(Path kept, Path discarded) {
    /** All the mounts of one replica. */
    public record Id(String installation, Key volume) {
        public Id {
            Require.name("installation", installation);
            Require.name("namespace", volume.namespace());
            Require.name("volume", volume.name());
        }

        private Path below(Path root) {
            return root.resolve(installation).resolve(volume.namespace()).resolve(volume.name());
        }
    }

    /**
     * The folder of one mount, made if it is missing.
     *
     * @param anyUser for a container, whose user we do not know. The folders above it keep the host's users out.
     */
    public Path provide(Id id, Mount mount, boolean anyUser) throws IOException {
        Path folder = id.below(kept).resolve(mount.name());
        if (Files.isDirectory(folder)) return folder;
        DurableFiles.makeFolder(folder);
        if (anyUser) DurableFiles.setMode(folder, 0777);
        for (Path made = folder; made != null && made.startsWith(kept); made = made.getParent())
            DurableFiles.flushFolderOf(made);
        return folder;
    }

    /** Puts its data aside in one step, so that nobody finds half of them. Gives what is still to be deleted, if anything. */
    public Optional<Path> discard(Id id) throws IOException {
        Path data = id.below(kept);
        Path heap = id.below(discarded);
        if (!Files.notExists(data, LinkOption.NOFOLLOW_LINKS)) {
            Files.move(
                    data,
                    DurableFiles.makeFolder(heap).resolve(UUID.randomUUID().toString()),
                    StandardCopyOption.ATOMIC_MOVE);
            DurableFiles.flushFolderOf(data);
        }
        return Files.notExists(heap) ? Optional.empty() : Optional.of(heap);
    }
}
