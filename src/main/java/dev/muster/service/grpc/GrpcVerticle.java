package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.RequestLimits;
import dev.muster.model.Settings;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.Methods;
import dev.muster.rpc.pki.ServerTls;
import dev.muster.rpc.serving.Crowd;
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
    private final Gate gate;
    private final RequestLimits limits;
    private final List<Methods<?, ?>> open = new ArrayList<>(List.of(HealthService.CHECK, HealthService.WATCH));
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
                settings.grpc().address(),
                tls,
                gate,
                settings.limits(),
                vertx -> serverServices(vertx, settings, more),
                vertx -> ControllerBus.READY.ask(vertx.eventBus(), Empty.VALUE));
        if (settings.grpc().anonymousCollectors())
            open.addAll(List.of(CollectorProtocols.SEND_PROFILE, CollectorProtocols.UPDATE_STATUS));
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
        this.gate = gate;
        this.limits = limits;
        this.offered = offered;
        this.serving = serving;
    }

    /** The port of a process that is only a scheduler. */
    public static GrpcVerticle ofScheduler(Settings settings, @Nullable ServerTls tls, Gate gate) {
        return apart(settings.grpc().address(), settings, tls, gate, vertx -> List.of(new SchedulingService(vertx)));
    }

    /** The port of a process that is only a collector. */
    public static GrpcVerticle ofCollector(Settings settings, @Nullable ServerTls tls, Gate gate) {
        return apart(settings.grpc().address(), settings, tls, gate, vertx -> collectorServices(vertx, settings));
    }

    /** The port that a site's agents dial. */
    public static GrpcVerticle ofAgents(Settings settings, @Nullable ServerTls tls, Gate gate) {
        return apart(settings.grpc().address(), settings, tls, gate, vertx -> List.of(AgentService.ofSite(vertx)));
    }

    /** The port of a site that Muster dials. It speaks only TLS, and the last argument says why the certificate of a caller is refused. */
    public static GrpcVerticle ofSite(
            Settings settings, ServerTls tls, Gate gate, Function<SSLSession, Optional<String>> refusal) {
        return apart(
                settings.site().address(),
                settings,
                tls,
                gate,
                vertx -> List.of(new SiteService(vertx.eventBus(), refusal)));
    }

    /** A process that has no controller to wait for is always serving. */
    private static GrpcVerticle apart(
            HostPort address,
            Settings settings,
            @Nullable ServerTls tls,
            Gate gate,
            Function<Vertx, List<GrpcService>> offered) {
        return new GrpcVerticle(address, tls, gate, settings.limits(), offered, vertx -> Future.succeededFuture(true));
    }

    /** The port that it listens on, once started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        var options = new GrpcServerOptions().setMaxMessageSize(Caller.MAX_MESSAGE_BYTES);
        for (GrpcProtocol protocol : GrpcProtocol.values()) {
            if (protocol != GrpcProtocol.HTTP_2) options.removeEnabledProtocol(protocol);
        }
        GrpcServer server = GrpcServer.server(vertx, options.removeEnabledFormat(WireFormat.JSON));
        var services = new ArrayList<>(offered.apply(vertx));
        services.add(new HealthService(vertx, services, () -> serving.apply(vertx)));
        new Reflection(services).bind(server);
        List<ServiceDescriptor> served =
                services.stream().map(GrpcService::descriptor).toList();
        var throttle = new Throttle(limits);
        served.forEach(throttle::expect);
        Reflection.VERSIONS.forEach(throttle::expect);
        var reception = new Reception(vertx, gate.at(vertx), throttle, served, open);
        return Future.all(services.stream().map(service -> service.bind(server)).toList())
                .compose(bound -> listen(server, reception, throttle.crowd()));
    }

    private static List<GrpcService> serverServices(
            Vertx vertx, Settings settings, List<Function<Vertx, GrpcService>> more) {
        var states = new StatusService(new NewsQueue(vertx.eventBus()));
        var services = new ArrayList<>(collectorServices(vertx, settings));
        services.add(states);
        services.add(new SessionService(vertx, states));
        more.forEach(service -> services.add(service.apply(vertx)));
        return services;
    }

    private static List<GrpcService> collectorServices(Vertx vertx, Settings settings) {
        var profiles = new ProfileService(vertx.eventBus(), settings.providers());
        return List.of(profiles, new ProfileBatchService(profiles));
    }

    private Future<?> listen(GrpcServer server, Reception reception, Crowd crowd) {
        var options = new HttpServerOptions()
                .setTcpKeepAlive(true)
                .setInitialSettings(new Http2Settings().setMaxConcurrentStreams(MOST_CALLS_A_CONNECTION));
        if (tls != null) tls.secureGrpc(options);
        return vertx.createHttpServer(crowd.watch(vertx, options))
                .connectionHandler(crowd::arrive)
                .exceptionHandler(cause -> LOG.debug("A gRPC connection failed", cause))
                .requestHandler(request -> reception.receive(request, server))
                .listen(address.port(), address.host())
                .onSuccess(listening -> port = listening.actualPort());
    }
}
