package dev.muster.provider.kubernetes;

import dev.muster.model.KubernetesSpec;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches a cluster through its API server. */
public final class KubernetesProvider implements Provider {
    private volatile @Nullable Connections connections;

    @Override
    public String name() {
        return KubernetesSpec.PROVIDER;
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    @Override
    public boolean livesInServer(Settings settings) {
        return true;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        var shared = new Connections(settings);
        connections = shared;
        return vertx.deployVerticle(shared);
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return new KubernetesLink(Objects.requireNonNull(connections, "The provider has not been started."), profile);
    }
}
