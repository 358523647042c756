package dev.muster.provider.cloud;

import dev.muster.bus.Licence;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Handoff;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The clouds of one provider that are registered as clusters. Any event loop may call; they are touched only on their own. */
public final class CloudClusters {
    private final Provider provider;
    private volatile @Nullable Home home;

    public CloudClusters(Provider provider) {
        this.provider = provider;
    }

    public Future<?> start(Vertx vertx, Settings settings) {
        var started = new Home(provider, settings);
        home = started;
        return vertx.deployVerticle(started);
    }

    public ClusterLink link(Profile profile) {
        return new CloudLink(Objects.requireNonNull(home, "The provider has not been started."), profile);
    }

    private static final class Home extends VerticleBase {
        private final Provider provider;
        private final Settings settings;
        private final Map<String, CloudCluster> clusters = new HashMap<>();

        private final Licence licence = new Licence();

        Home(Provider provider, Settings settings) {
            this.provider = provider;
            this.settings = settings;
        }

        @Override
        public Future<?> start() {
            return licence.follow(vertx.eventBus(), () -> clusters.values().forEach(CloudCluster::release));
        }

        /** The answer comes on the caller's event loop. */
        <T> Future<T> with(Profile profile, Function<CloudCluster, Future<T>> call) {
            return Handoff.to(vertx, context, () -> call.apply(clusterOf(profile)));
        }

        void forget(String uid) {
            context.runOnContext(
                    now -> Optional.ofNullable(clusters.remove(uid)).ifPresent(CloudCluster::close));
        }

        private CloudCluster clusterOf(Profile profile) {
            CloudCluster cluster = clusters.computeIfAbsent(
                    profile.cluster().uid(), uid -> new CloudCluster(vertx, settings, provider, licence, profile));
            cluster.follow(profile);
            return cluster;
        }
    }

    private record CloudLink(Home home, Profile profile) implements ClusterLink {
        @Override
        public Future<Probe> poll() {
            return home.with(profile, CloudCluster::poll);
        }

        @Override
        public void inherit(List<Berth> berths) {
            home.with(profile, cluster -> cluster.inherit(berths));
        }

        @Override
        public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
            return home.with(profile, cluster -> cluster.instances(authority).start(assignments));
        }

        @Override
        public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
            return home.with(profile, cluster -> cluster.instances(authority).stop(berths));
        }

        @Override
        public Future<Listing> list(Authority authority) {
            return home.with(profile, cluster -> cluster.instances(authority).list());
        }

        @Override
        public Future<List<Berth>> berths(Authority authority) {
            return home.with(
                    profile,
                    cluster ->
                            Future.succeededFuture(cluster.instances(authority).berths()));
        }

        @Override
        public Future<Outcome<String>> logs(Berth berth, int lines) {
            return home.with(profile, cluster -> cluster.logs(berth, lines));
        }

        @Override
        public void handOver() {
            home.with(profile, cluster -> {
                cluster.release();
                return Future.succeededFuture();
            });
        }

        @Override
        public void forget() {
            home.forget(profile.cluster().uid());
        }
    }
}
