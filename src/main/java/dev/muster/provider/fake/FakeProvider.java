package dev.muster.provider.fake;

import dev.muster.model.CloudAccount;
import dev.muster.model.Credentials;
import dev.muster.model.HostPort;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.Cloud;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.provider.hosts.simulator.BusSimulator;
import dev.muster.provider.hosts.simulator.RelayVerticle;
import dev.muster.provider.hosts.simulator.Shape;
import dev.muster.provider.hosts.simulator.SimulatedCloud;
import dev.muster.provider.hosts.simulator.SimulatorVerticle;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Simulated clusters, with the faults of {@link FakeSpec}. */
public final class FakeProvider implements Provider {
    private final SimulatedCloud machines = new SimulatedCloud(InstantSource.system());

    @Override
    public String name() {
        return Settings.Providers.FAKE;
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    @Override
    public boolean livesInServer(Settings settings) {
        return settings.providers().fake().simulator() == null;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        if (!settings.providers().fakeAllowed()) return Future.succeededFuture();
        HostPort apart = settings.providers().fake().simulator();
        return vertx.deployVerticle(
                apart == null ? new SimulatorVerticle() : new RelayVerticle(apart, patience(settings)));
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        if (!settings.providers().fakeAllowed()) return new DisabledLink();
        return new FakeLink(new BusSimulator(vertx.eventBus(), patience(settings)), Shape.of(profile));
    }

    @Override
    public Optional<Cloud> cloud(
            Vertx vertx, Settings settings, CloudAccount account, @Nullable Credentials credentials) {
        if (!settings.providers().fakeAllowed()) return Optional.empty();
        HostPort apart = settings.providers().fake().simulator();
        return Optional.of(
                apart == null
                        ? new FakeCloud(account, order -> Future.succeededFuture(machines.take(order)), () -> {})
                        : FakeCloud.apart(vertx, settings, account, apart));
    }

    /** Longer than the caller's own limit, which is the one that users should hear of. */
    private static Duration patience(Settings settings) {
        return settings.collector().timeout().plusSeconds(2);
    }
}
