package dev.muster.provider.hosts.simulator;

import static dev.muster.provider.hosts.simulator.SimulatorMessages.read;

import dev.muster.format.Json;
import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.model.Spelling;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.MapMessages;
import dev.muster.rpc.Methods;
import dev.muster.rpc.site.SiteRequests;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import io.vertx.grpc.server.GrpcServerResponse;
import java.time.InstantSource;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A simulator that outlives Muster: {@code simulator.proto} for the server, and {@code GET} pages for observers. */
public final class SimulatorServer extends VerticleBase {
    // Each call to a hung cluster holds a stream until its caller resets it, and all clusters share one connection.
    private static final int MOST_STREAMS = 200_000;

    private final HostPort listen;
    private int port;

    public SimulatorServer(HostPort listen) {
        this.listen = listen;
    }

    /** Where it listens, once it has started. */
    public HostPort address() {
        return new HostPort(listen.host(), port);
    }

    @Override
    public Future<?> start() {
        var simulator = new Simulator(vertx, InstantSource.system());
        GrpcServer grpc = grpc(simulator);
        var cloud = new SimulatedCloud(InstantSource.system());
        var options = new HttpServerOptions()
                .setInitialSettings(new Http2Settings().setMaxConcurrentStreams(MOST_STREAMS))
                .setHttp2RstFloodMaxRstFramePerWindow(10 * MOST_STREAMS);
        return vertx.createHttpServer(options)
                .requestHandler(request -> {
                    if ("/machines".equals(request.path())) serve(request, cloud);
                    else if (request.method().equals(HttpMethod.GET)) show(request, simulator);
                    else grpc.handle(request);
                })
                .listen(listen.port(), listen.host())
                .onSuccess(server -> port = server.actualPort());
    }

    private GrpcServer grpc(SimulatorCalls simulator) {
        GrpcServer grpc = GrpcServer.server(vertx, new GrpcServerOptions().setMaxMessageSize(Caller.MAX_MESSAGE_BYTES));
        bind(grpc, SimulatorMessages.POLL, shape -> simulator.poll(read(shape)).map(SimulatorMessages::write));
        bind(
                grpc,
                SimulatorMessages.START,
                call -> simulator
                        .start(
                                read(call.getShape()),
                                read(call.getAuthority()),
                                call.getStartsList().stream()
                                        .map(SimulatorMessages::read)
                                        .toList())
                        .map(AgentMessages::write));
        bind(
                grpc,
                SimulatorMessages.STOP,
                call -> simulator
                        .stop(
                                read(call.getShape()),
                                read(call.getAuthority()),
                                call.getStopsList().stream()
                                        .map(SimulatorMessages::read)
                                        .toList())
                        .map(AgentMessages::write));
        bind(
                grpc,
                SimulatorMessages.LIST,
                call -> simulator
                        .list(read(call.getShape()), read(call.getAuthority()))
                        .map(SimulatorMessages::write));
        bind(
                grpc,
                SimulatorMessages.LOGS,
                query -> simulator
                        .logs(read(query.getShape()), read(query.getBerth()), query.getLines())
                        .map(SimulatorMessages::write));
        bind(
                grpc,
                SimulatorMessages.NAME,
                call -> simulator
                        .berths(read(call.getShape()), read(call.getAuthority()))
                        .map(SimulatorMessages::write));
        bind(
                grpc,
                SimulatorMessages.MEASURE,
                query -> simulator
                        .usage(read(query.getShape()), read(query.getBerths()))
                        .map(AgentMessages::writeUsages));
        bind(
                grpc,
                SimulatorMessages.ERASE,
                call -> simulator
                        .erase(
                                read(call.getShape()),
                                read(call.getErase().getAuthority()),
                                SiteRequests.read(call.getErase().getVolumes()))
                        .map(SiteRequests::writePlots));
        bind(
                grpc,
                SimulatorMessages.PUBLISH,
                call -> simulator
                        .publish(
                                read(call.getShape()),
                                read(call.getPublish().getAuthority()),
                                MapMessages.read(call.getPublish().getMap()))
                        .map(FromAgent.Done.getDefaultInstance()));
        bind(
                grpc,
                SimulatorMessages.FORGET,
                farewell -> simulator.forget(farewell.getClusterUid()).map(farewell));
        return grpc;
    }

    private static <Q, A> void bind(GrpcServer grpc, Methods<Q, A> method, Function<Q, Future<A>> answer) {
        grpc.callHandler(
                method.server(),
                call -> call.handler(request -> {
                    GrpcServerResponse<Q, A> response = call.response();
                    try {
                        answer.apply(request)
                                .onComplete(
                                        response::end,
                                        cause -> refuse(response, GrpcStatus.UNAVAILABLE, cause.getMessage()));
                    } catch (InvalidField bad) {
                        refuse(response, GrpcStatus.INVALID_ARGUMENT, bad.field() + " " + bad.getMessage());
                    } catch (IllegalArgumentException bad) {
                        refuse(response, GrpcStatus.INVALID_ARGUMENT, bad.getMessage());
                    }
                }));
    }

    private static void refuse(GrpcServerResponse<?, ?> response, GrpcStatus status, @Nullable String reason) {
        response.status(status)
                .statusMessage(Objects.requireNonNullElse(reason, ""))
                .end();
    }

    private static void serve(HttpServerRequest request, SimulatedCloud cloud) {
        request.body()
                .map(body -> Json.show(
                        request.method().equals(HttpMethod.GET)
                                ? cloud.truth()
                                : cloud.take(Json.read(body.toString(), SimulatedCloud.Order.class))))
                .onComplete(
                        json -> request.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                                .end(json),
                        cause -> request.response()
                                .setStatusCode(400)
                                .end("That is no order: " + cause.getMessage() + "\n"));
    }

    private static void show(HttpServerRequest request, Simulator simulator) {
        if ("/instances".equals(request.path())) send(request, instances(simulator));
        else if ("/network-maps".equals(request.path())) send(request, maps(simulator));
        else
            request.response()
                    .setStatusCode(404)
                    .end("The simulator shows only /instances, /machines and /network-maps.\n");
    }

    private static JsonArray maps(Simulator simulator) {
        var items = new JsonArray();
        simulator.forEachMap((cluster, issued) -> items.add(new JsonObject()
                .put("clusterNamespace", cluster.namespace())
                .put("cluster", cluster.name())
                .put("epoch", issued.authority().epoch())
                .put("sequence", issued.map().sequence())
                .put("truncated", issued.map().truncated())
                .put(
                        "endpoints",
                        new JsonArray(issued.map().endpoints().stream()
                                .map(endpoint -> new JsonObject(Json.show(endpoint)))
                                .toList()))));
        return items;
    }

    private static JsonArray instances(Simulator simulator) {
        var items = new JsonArray();
        simulator
                .traces()
                .forEach(trace -> items.add(new JsonObject()
                        .put("clusterNamespace", trace.cluster().namespace())
                        .put("cluster", trace.cluster().name())
                        .put("node", trace.node())
                        .put("namespace", trace.instance().namespace())
                        .put("name", trace.instance().name())
                        .put("uid", trace.instance().uid())
                        .put("workload", trace.workload())
                        .put("index", trace.index())
                        .put("phase", Spelling.of(trace.phase()))
                        .put("starts", trace.starts())));
        return items;
    }

    private static void send(HttpServerRequest request, JsonArray items) {
        request.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(JsonObject.of("items", items).toBuffer());
    }
}
