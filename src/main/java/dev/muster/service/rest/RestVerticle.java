package dev.muster.service.rest;

import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.RequestLimits;
import dev.muster.model.Settings;
import dev.muster.rpc.pki.ServerTls;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.openapi.contract.OpenAPIContract;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the HTTP API at {@code http.address}. */
public final class RestVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(RestVerticle.class);

    private final HostPort address;
    private final @Nullable ServerTls tls;
    private final Gate gate;
    private final Limits limits;
    private final RequestLimits callers;
    private final Sampling sampling;
    private @Nullable Metrics metrics;
    private volatile int port;

    /** @param dispatchers the names of those in this process */
    public RestVerticle(Settings settings, Gate gate, @Nullable ServerTls tls, List<String> dispatchers) {
        this(settings, gate, tls, dispatchers, Limits.STANDARD);
    }

    RestVerticle(Settings settings, Gate gate, @Nullable ServerTls tls, List<String> dispatchers, Limits limits) {
        this.address = settings.http().address();
        this.tls = tls;
        this.gate = gate;
        this.limits = limits;
        this.callers = settings.limits();
        this.sampling = new Sampling(dispatchers, settings.metrics().perCluster());
    }

    /** The port that it listens on, once started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        Future<OpenAPIContract> contract = Contract.load(vertx);
        Future<Metrics> meters =
                vertx.executeBlocking(() -> new Metrics(sampling), false).onSuccess(made -> metrics = made);
        return Future.all(contract, meters)
                .compose(loaded -> listen(contract.result(), meters.result()))
                .onSuccess(server -> port = server.actualPort());
    }

    @Override
    public Future<?> stop() {
        if (metrics != null) metrics.close();
        return Future.succeededFuture();
    }

    private Future<HttpServer> listen(OpenAPIContract contract, Metrics meters) {
        var backend = new Backend(vertx.eventBus());
        var open = new OpenStreams(limits);
        var events = new EventStreams(vertx, backend, open);
        var endpoints = new EndpointStreams(vertx, backend, new Endpoints(vertx, backend), open);
        vertx.setPeriodic(limits.sweep().toMillis(), timer -> {
            open.sweep();
            endpoints.sweep();
        });
        var throttle = new Throttle(limits, callers);
        var reception = new Reception(
                vertx,
                gate.at(vertx),
                limits,
                throttle,
                meters,
                contract,
                Operations.byId(vertx, backend, limits, open, events, endpoints, meters));
        // HTTP/1.1 only: a connection then holds one request, and dropping a stuck one harms no other.
        var options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setMaxInitialLineLength(Reception.LONGEST_HEAD)
                .setMaxHeaderSize(Reception.LONGEST_HEAD);
        if (tls != null) tls.secure(options);
        HttpServer server = vertx.createHttpServer(throttle.crowd().watch(vertx, options))
                .connectionHandler(throttle.crowd()::arrive)
                .requestHandler(reception::receive)
                .invalidRequestHandler(reception::receiveBroken)
                .exceptionHandler(cause -> LOG.debug("An HTTP connection failed", cause));
        return Future.all(events.start(), endpoints.start(), meters.followMembers(vertx.eventBus()))
                .compose(started -> server.listen(address.port(), address.host()));
    }
}
