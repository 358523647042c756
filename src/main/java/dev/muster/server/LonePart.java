package dev.muster.server;

import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.service.collector.CollectorVerticle;
import dev.muster.service.grpc.GrpcVerticle;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One part as a process of its own, for a server elsewhere. It stores nothing: the server tells it all it needs. */
public final class LonePart implements AutoCloseable {
    public enum Role {
        SCHEDULER,
        COLLECTOR
    }

    private final Role role;
    private final Settings settings;
    private final Verticles verticles = new Verticles();

    public LonePart(Role role, Settings settings) {
        this.role = role;
        this.settings = settings;
    }

    /** Gives the address at which it listens. Throws {@link StartFailure}. */
    public HostPort start() throws InterruptedException {
        return switch (role) {
            case SCHEDULER ->
                listen(GrpcVerticle.ofScheduler(
                        settings, gate("scheduler.token", settings.scheduler().token())));
            case COLLECTOR -> startCollector();
        };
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
                settings, gate("collector.token", settings.collector().token())));
        Providers providers = Providers.installed();
        for (Provider provider : providers.all()) {
            if (!provider.livesInServer(settings)) Verticles.await(provider.start(verticles.vertx(), settings));
        }
        verticles.deploy(
                Verticles.Part.COLLECTOR,
                CollectorVerticle.apart(settings, providers, new Peer(controller.address(), controller.token())));
        return address;
    }

    private HostPort listen(GrpcVerticle grpc) throws InterruptedException {
        HostPort wanted = settings.grpc().address();
        verticles.listen(Verticles.Part.GRPC, grpc, "gRPC", wanted);
        return new HostPort(wanted.host(), grpc.port());
    }

    private Gate gate(String key, @Nullable String token) {
        HostPort address = settings.grpc().address();
        if (token == null && !isLoopback(address)) {
            throw new StartFailure("Other machines can reach %s, so %s must be set. Give the server the same one."
                    .formatted(address, key));
        }
        return Gate.ofSetting(key, token);
    }

    private static boolean isLoopback(HostPort address) {
        try {
            return Stream.of(InetAddress.getAllByName(address.host())).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException unknown) {
            throw new StartFailure(
                    "Cannot listen at %s: the host is unknown. Name an address of this machine with --grpc HOST:PORT."
                            .formatted(address),
                    unknown);
        }
    }
}
