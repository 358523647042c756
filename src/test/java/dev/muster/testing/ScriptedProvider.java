package dev.muster.testing;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Clusters that answer polls as a test tells them to, and run nothing. They are healthy unless told otherwise. */
public final class ScriptedProvider implements Provider {
    public static final Room ROOM = room(8);

    private final String name;
    private final boolean selfReporting;
    private final Map<String, Supplier<Future<Probe>>> scripts = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> polls = new ConcurrentHashMap<>();
    private final Set<Ref> forgotten = ConcurrentHashMap.newKeySet();
    private final Map<String, Profile> linked = new ConcurrentHashMap<>();

    public ScriptedProvider(String name, boolean selfReporting) {
        this.name = name;
        this.selfReporting = selfReporting;
    }

    public static Room room(int cores) {
        Resources total = Resources.of(cores * 1000L, Bytes.GIB);
        return new Room(
                total,
                Resources.NONE,
                List.of(new Room.Node("n1", true, total, Resources.NONE)),
                List.of(RunKind.PROCESS));
    }

    public void script(String cluster, Supplier<Future<Probe>> poll) {
        scripts.put(cluster, poll);
    }

    public void answer(String cluster, Probe probe) {
        script(cluster, () -> Future.succeededFuture(probe));
    }

    public void refuse(String cluster) {
        script(cluster, () -> Future.failedFuture("Connection refused."));
    }

    public void hang(String cluster) {
        script(cluster, () -> Promise.<Probe>promise().future());
    }

    public int polls(String cluster) {
        return polls.getOrDefault(cluster, new AtomicInteger()).get();
    }

    public Set<Ref> forgotten() {
        return forgotten;
    }

    /** The profile of the cluster's latest link. */
    public Profile linked(String cluster) {
        return linked.get(cluster);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean selfReporting() {
        return selfReporting;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return Future.succeededFuture();
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        linked.put(profile.cluster().name(), profile);
        return new Link(profile.cluster());
    }

    private final class Link implements ClusterLink {
        private final Ref cluster;

        Link(Ref cluster) {
            this.cluster = cluster;
        }

        @Override
        public Future<Probe> poll() {
            polls.computeIfAbsent(cluster.name(), unused -> new AtomicInteger()).incrementAndGet();
            return scripts.getOrDefault(cluster.name(), () -> Future.succeededFuture(new Probe.Healthy(ROOM)))
                    .get();
        }

        @Override
        public void forget() {
            forgotten.add(cluster);
        }

        @Override
        public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
            throw new AssertionError("A collector only polls.");
        }

        @Override
        public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
            throw new AssertionError("A collector only polls.");
        }

        @Override
        public Future<Listing> list(Authority authority) {
            throw new AssertionError("A collector only polls.");
        }

        @Override
        public Future<Outcome<String>> logs(Berth berth, int lines) {
            throw new AssertionError("A collector only polls.");
        }
    }
}
