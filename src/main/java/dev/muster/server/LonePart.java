package dev.muster.server;

import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.ServerTls;
import dev.muster.service.collector.CollectorVerticle;
import dev.muster.service.grpc.GrpcVerticle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One part as a process of its own, for a server elsewhere. It stores nothing: the server tells it all it needs. */
public final class LonePart implements AutoCloseable {
    public enum Role {
        SCHEDULER,
        COLLECTOR
    }

    private static final int SHORTEST_SEED = 32;

    private final Role role;
    private final Settings settings;
    private final Verticles verticles = new Verticles();
    private @Nullable Pin authority;

    public LonePart(Role role, Settings settings) {
        this.role = role;
        this.settings = settings;
    }

    /** Gives the address at which it listens. Throws {@link StartFailure}. */
    public HostPort start() throws InterruptedException {
        return switch (role) {
            case SCHEDULER ->
                listen(GrpcVerticle.ofScheduler(
                        settings,
                        tls("scheduler.token", settings.scheduler().token()),
                        gate("scheduler.token", settings.scheduler().token())));
            case COLLECTOR -> startCollector();
        };
    }

    /** What its server must trust, once it has started with TLS. */
    public Optional<Pin> authority() {
        return Optional.ofNullable(authority);
    }

    @Override
    public void close() {
        verticles.close();
    }

    /** The port opens first, because the server answers the collector's session by sending profiles to it. */
    private HostPort startCollector() throws InterruptedException {
        Settings.Controller controller = settings.controller();
        if (controller.address() == null || controller.token() == null) {
            throw new StartFailure(
                    "A collector needs its server. Set controller.address to the server's gRPC address, and controller.token to a token with the role collector.");
        }
        HostPort address = listen(GrpcVerticle.ofCollector(
                settings,
                tls("collector.token", settings.collector().token()),
                gate("collector.token", settings.collector().token())));
        Providers providers = Providers.installed();
        for (Provider provider : providers.all()) {
            if (!provider.livesInServer(settings)) Verticles.await(provider.start(verticles.vertx(), settings));
        }
        verticles.deploy(
                Verticles.Part.COLLECTOR,
                CollectorVerticle.apart(
                        settings,
                        providers,
                        new Peer(
                                controller.address(),
                                controller.token(),
                                PortKeys.dialling(
                                        "tls.trust.server",
                                        settings.tls().trust().server()))));
        return address;
    }

    private HostPort listen(GrpcVerticle grpc) throws InterruptedException {
        HostPort wanted = settings.grpc().address();
        verticles.listen(Verticles.Part.GRPC, grpc, "gRPC", wanted);
        return new HostPort(wanted.host(), grpc.port());
    }

    /** It stores nothing, so its authority follows from its token. Whoever connects can test guesses of that, so it must be long. */
    private @Nullable ServerTls tls(String key, @Nullable String token) {
        HostPort address = settings.grpc().address();
        if (!Exposure.hasTls(settings.tls(), address))
            return PortKeys.none(settings).at(address);
        boolean derived = token != null && token.length() >= SHORTEST_SEED;
        if (!derived && settings.tls().certificate() == null)
            throw new StartFailure(
                    "For TLS at %s, %s must be set, to %d random characters or more, because the certificate follows from it. Or set tls.certificate, or add --no-tls."
                            .formatted(address, key, SHORTEST_SEED));
        Issuer issuer = token != null && derived ? Issuer.derivedFrom(token) : Issuer.create();
        if (settings.tls().certificate() == null) authority = issuer.pin();
        return PortKeys.open(verticles.vertx(), settings, issuer, null).at(address);
    }

    private Gate gate(String key, @Nullable String token) {
        HostPort address = settings.grpc().address();
        if (token == null && !Exposure.isLoopback(address)) {
            throw new StartFailure("Other machines can reach %s, so %s must be set. Give the server the same one."
                    .formatted(address, key));
        }
        return Gate.ofSetting(key, token);
    }
}
