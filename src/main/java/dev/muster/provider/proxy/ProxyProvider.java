package dev.muster.provider.proxy;

import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;

/** Reaches a site over TLS. */
public final class ProxyProvider implements Provider {
    @Override
    public String name() {
        return "proxy";
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    /** Its tokens never leave the server. */
    @Override
    public boolean livesInServer(Settings settings) {
        return true;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return vertx.deployVerticle(
                new DialVerticle(settings.dial(), settings.collector().timeout(), Duration.ofMinutes(2)));
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return new SiteLink(new SiteLine(vertx, profile, settings.collector().timeout(), settings.dial()));
    }
}
