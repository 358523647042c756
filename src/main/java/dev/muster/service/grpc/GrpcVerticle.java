package dev.muster.service.grpc;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.RequestLimits;
import dev.muster.model.Settings;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.pki.ServerTls;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.grpc.common.WireFormat;
import io.vertx.grpc.server.GrpcProtocol;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves every gRPC service on one port. A call needs a bearer token, unless its method is one of the few that are open. */
public final class GrpcVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(GrpcVerticle.class);
    private static final int MOST_CALLS_A_CONNECTION = 1024;

    private final HostPort address;
    private final @Nullable ServerTls tls;
    private final Reception reception;
    private final Throttle throttle;
    private final Function<Vertx, List<GrpcService>> offered;
    private final Function<Vertx, Future<Boolean>> serving;
    private volatile int port;

    /** The port of a whole server, without TLS. */
    public GrpcVerticle(Settings settings, Gate gate, List<Function<Vertx, GrpcService>> more) {
        this(settings, null, gate, more);
    }

    /** The port of a whole server. */
    public GrpcVerticle(
            Settings settings, @Nullable ServerTls tls, Gate gate, List<Function<Vertx, GrpcService>> more) {
        this(
                settings,
                tls,
                gate,
                vertx -> serverServices(vertx, settings, more),
                vertx -> ControllerBus.READY.ask(vertx.eventBus(), Empty.VALUE));
        if (settings.grpc().anonymousCollectors()) {
            reception.open(CollectorProtocols.SEND_PROFILE);
            reception.open(CollectorProtocols.UPDATE_STATUS);
        }
    }

    private GrpcVerticle(
            Settings settings,
            @Nullable ServerTls tls,
            Gate gate,
            Function<Vertx, List<GrpcService>> offered,
            Function<Vertx, Future<Boolean>> serving) {
        this(settings.grpc().address(), tls, gate, settings.limits(), offered, serving);
    }

    private GrpcVerticle(
            HostPort address,
            @Nullable ServerTls tls,
            Gate gate,
            RequestLimits limits,
            Function<Vertx, List<GrpcService>> offered,
            Function<Vertx, Future<Boolean>> serving) {
        this.address = address;
        this.tls = tls;
        this.throttle = new Throttle(limits);
        this.reception = new Reception(gate, throttle);
        this.offered = offered;
        this.serving = serving;
        reception.open(HealthService.CHECK);
        reception.open(HealthService.WATCH);
    }

    /** The port of a process that is only a scheduler. */
    public static GrpcVerticle ofScheduler(Settings settings, @Nullable ServerTls tls, Gate gate) {
        return new GrpcVerticle(
                settings,
                tls,
                gate,
                vertx -> List.of(new SchedulingService(vertx)),
                vertx -> Future.succeededFuture(true));
    }

    /** The port of a process that is only a collector. */
    public static GrpcVerticle ofCollector(Settings settings, @Nullable ServerTls tls, Gate gate) {
        return new GrpcVerticle(
                settings,
                tls,
                gate,
                vertx -> collectorServices(vertx, settings),
                vertx -> Future.succeededFuture(true));
    }

    /** The port that a site's agents dial. */
    public static GrpcVerticle ofAgents(Settings settings, @Nullable ServerTls tls, Gate gate) {
        return new GrpcVerticle(
                settings,
                tls,
                gate,
                vertx -> List.of(AgentService.ofSite(vertx)),
                vertx -> Future.succeededFuture(true));
    }

    /** The port of a site that Muster dials. It speaks only TLS, and the last argument says why the certificate of a caller is refused. */
    public static GrpcVerticle ofSite(
            Settings settings, ServerTls tls, Gate gate, Function<SSLSession, Optional<String>> refusal) {
        return new GrpcVerticle(
                settings.site().address(),
                tls,
                gate,
                settings.limits(),
                vertx -> List.of(new SiteService(vertx.eventBus(), refusal)),
                vertx -> Future.succeededFuture(true));
    }

    /** The port that it listens on, once started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        reception.start(vertx);
        var options = new GrpcServerOptions().setMaxMessageSize(Caller.MAX_MESSAGE_BYTES);
        for (GrpcProtocol protocol : GrpcProtocol.values()) {
            if (protocol != GrpcProtocol.HTTP_2) options.removeEnabledProtocol(protocol);
        }
        GrpcServer server = GrpcServer.server(vertx, options.removeEnabledFormat(WireFormat.JSON));
        var services = new ArrayList<>(offered.apply(vertx));
        services.add(new HealthService(vertx, services, () -> serving.apply(vertx)));
        new Reflection(services).bind(server);
        services.forEach(service -> reception.know(service.descriptor()));
        services.forEach(service -> throttle.expect(service.descriptor()));
        Reflection.VERSIONS.forEach(throttle::expect);
        return Future.all(services.stream().map(service -> service.bind(server)).toList())
                .compose(bound -> listen(server));
    }

    private static List<GrpcService> serverServices(
            Vertx vertx, Settings settings, List<Function<Vertx, GrpcService>> more) {
        var news = new NewsQueue(vertx.eventBus());
        var services = new ArrayList<>(collectorServices(vertx, settings));
        services.add(new StatusService(news));
        services.add(new SessionService(vertx, news));
        more.forEach(service -> services.add(service.apply(vertx)));
        return services;
    }

    private static List<GrpcService> collectorServices(Vertx vertx, Settings settings) {
        var profiles = new ProfileService(vertx.eventBus(), settings.providers());
        return List.of(profiles, new ProfileBatchService(profiles));
    }

    private Future<?> listen(GrpcServer server) {
        var options = new HttpServerOptions()
                .setTcpKeepAlive(true)
                .setInitialSettings(new Http2Settings().setMaxConcurrentStreams(MOST_CALLS_A_CONNECTION));
        if (tls != null) tls.secureGrpc(options);
        return vertx.createHttpServer(throttle.crowd().watch(vertx, options))
                .connectionHandler(throttle.crowd()::arrive)
                .exceptionHandler(cause -> LOG.debug("A gRPC connection failed", cause))
                .requestHandler(request -> reception.receive(request, server))
                .listen(address.port(), address.host())
                .onSuccess(listening -> port = listening.actualPort());
    }
}
