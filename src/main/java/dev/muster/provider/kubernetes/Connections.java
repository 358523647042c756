package dev.muster.provider.kubernetes;

import dev.muster.model.ClusterSpec;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.Handoff;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection for each cluster that is in use. Any event loop may call; the connections are touched only on their own. */
final class Connections extends VerticleBase {
    private static final int MOST_PROGRAMS = 8;
    private static final Duration SHORTEST_IDLE = Duration.ofMinutes(5);

    private final Settings settings;
    private final Map<String, Entry> entries = new HashMap<>();
    private @Nullable WorkerExecutor programs;

    private static final class Entry {
        final Connection connection;
        Profile profile;
        boolean used;

        Entry(Connection connection, Profile profile) {
            this.connection = connection;
            this.profile = profile;
        }
    }

    Connections(Settings settings) {
        this.settings = settings;
    }

    @Override
    public Future<?> stop() {
        entries.values().forEach(entry -> entry.connection.close());
        entries.clear();
        return Future.succeededFuture();
    }

    /** The answer comes on the caller's event loop. */
    <T> Future<T> with(Profile profile, Function<Connection, Future<T>> call) {
        return Handoff.to(vertx, context, () -> call.apply(connectionOf(profile)));
    }

    void close(String clusterUid) {
        context.runOnContext(now -> {
            Entry entry = entries.remove(clusterUid);
            if (entry != null) entry.connection.close();
        });
    }

    /** Links hear of a new profile at different times, and the newest counts for all. */
    private Connection connectionOf(Profile profile) {
        String uid = profile.cluster().uid();
        Entry entry = entries.get(uid);
        if (entry != null && profile.revision() > entry.profile.revision()) {
            if (leadsElsewhere(entry.profile.spec(), profile.spec())) {
                entries.remove(uid);
                entry.connection.close();
                entry = null;
            } else entry.profile = profile;
        }
        if (entry == null) {
            entry = new Entry(new Connection(vertx, programs(), settings, profile), profile);
            entries.put(uid, entry);
        }
        entry.used = true;
        return entry.connection;
    }

    private static boolean leadsElsewhere(ClusterSpec before, ClusterSpec after) {
        return !Objects.equals(before.address(), after.address())
                || !Objects.equals(before.providerConfig(), after.providerConfig())
                || !Objects.equals(before.kubernetes(), after.kubernetes());
    }

    /** The first cluster sets things going, so that a server without any pays nothing. */
    private WorkerExecutor programs() {
        if (programs == null) {
            programs = vertx.createSharedWorkerExecutor("muster-credential-program", MOST_PROGRAMS);
            long idle = Math.max(
                    SHORTEST_IDLE.toMillis(),
                    4 * settings.collector().interval().toMillis());
            vertx.setPeriodic(idle, id -> closeUnused());
        }
        return programs;
    }

    private void closeUnused() {
        entries.forEach((uid, entry) -> {
            if (!entry.used) close(uid);
            entry.used = false;
        });
    }
}
