package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.service.store.Vault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one server keeps its files. Only its owner can read them, and only one server at a time uses it. */
public final class DataDirectory implements AutoCloseable {
    public static final String TOKEN_FILE = "admin.token";
    public static final String ADDRESS_FILE = "server.address";

    /** The certificate of Muster's own authority, once a port has had TLS. */
    public static final String AUTHORITY_FILE = "ca.crt";

    /** A copy of the operator's certificate, while the server shows one. */
    public static final String CERTIFICATE_FILE = "shown.crt";

    static final String KEY_FILE = "encryption.key";

    /** Closing any channel to a file drops the whole process's lock on it, so a second try must not open one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;
    private final String adminToken;
    private @Nullable Vault vault;

    private DataDirectory(Path path, FileChannel lock, String adminToken) {
        this.path = path;
        this.lock = lock;
        this.adminToken = adminToken;
    }

    /** {@code $MUSTER_DATA}, else {@code ~/.muster}. */
    public static Path standard(Map<String, String> environment) {
        String named = environment.get("MUSTER_DATA");
        return named == null || named.isEmpty() ? home().resolve(".muster") : Path.of(named);
    }

    static Path home() {
        String home = System.getenv("HOME");
        return Path.of(home == null || home.isEmpty() ? System.getProperty("user.home") : home);
    }

    public static DataDirectory open(Path wanted) {
        try {
            Path path = enter(wanted);
            if (!HELD.add(path)) throw inUse(path);
            try {
                return lock(path);
            } catch (IOException | RuntimeException failure) {
                HELD.remove(path);
                throw failure;
            }
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot use the data directory %s: %s. Name another with --data."
                            .formatted(wanted, PrivateFiles.describe(failure)),
                    failure);
        }
    }

    /** A directory that has files may serve others too, such as a home or {@code /tmp}, so its mode is left alone. */
    private static Path enter(Path wanted) throws IOException {
        if (!Files.isDirectory(wanted) || isEmpty(wanted)) return PrivateFiles.directory(wanted);
        if (Files.getPosixFilePermissions(wanted).contains(PosixFilePermission.OTHERS_WRITE))
            throw new IOException("every user can write to it, and so could replace the token or the database");
        return wanted.toRealPath();
    }

    private static boolean isEmpty(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.findAny().isEmpty();
        }
    }

    private static DataDirectory lock(Path path) throws IOException {
        FileChannel lock =
                FileChannel.open(path.resolve("server.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (lock.tryLock() == null) throw inUse(path);
            Files.deleteIfExists(path.resolve(ADDRESS_FILE));
            return new DataDirectory(path, lock, PrivateFiles.secret(path.resolve(TOKEN_FILE)));
        } catch (IOException | RuntimeException failure) {
            lock.close();
            throw failure;
        }
    }

    private static StartFailure inUse(Path path) {
        return new StartFailure(
                "Another Muster server is using the data directory %s. Stop that one, or name another with --data."
                        .formatted(path));
    }

    public Path path() {
        return path;
    }

    /** With the keys in {@code encryption.key}, which is made if there is none. Throws {@link StartFailure}. */
    synchronized Vault vault() {
        if (vault == null) vault = new KeyFile(path.resolve(KEY_FILE)).open();
        return vault;
    }

    /** Another for each purpose. It tells whether two members have the same token and first key, and gives neither away. */
    String digestOfKeys(String purpose) {
        return vault().fingerprint(purpose + " " + adminToken);
    }

    public String adminToken() {
        return adminToken;
    }

    /** Tells the CLI on this machine where the server is. */
    void announce(String url) {
        try {
            DurableFiles.store(path.resolve(ADDRESS_FILE), url + "\n");
        } catch (IOException failure) {
            throw StartFailure.cannotWrite(path, failure);
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            Files.deleteIfExists(path.resolve(ADDRESS_FILE));
        } finally {
            HELD.remove(path);
        }
    }
}
