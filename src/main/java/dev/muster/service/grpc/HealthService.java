package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.health.HealthCheckRequest;
import dev.muster.proto.health.HealthCheckResponse;
import dev.muster.proto.health.HealthCheckResponse.ServingStatus;
import dev.muster.proto.health.HealthProto;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Methods;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Standard gRPC health. The server, and each of its services, is serving while the process can do its job. */
final class HealthService implements GrpcService {
    static final ServiceDescriptor SERVICE = HealthProto.getDescriptor().findServiceByName("Health");
    static final Methods<HealthCheckRequest, HealthCheckResponse> CHECK = method("Check");
    static final Methods<HealthCheckRequest, HealthCheckResponse> WATCH = method("Watch");
    static final int MOST_WATCHERS = 256;

    private static final long WATCH_MILLIS = 1000;

    private final Vertx vertx;
    private final Supplier<Future<Boolean>> serving;
    private final Set<String> services = new HashSet<>(Set.of("", SERVICE.getFullName()));
    /** With what each was told last. */
    private final Map<GrpcServerResponse<?, HealthCheckResponse>, ServingStatus> watchers = new HashMap<>();

    HealthService(Vertx vertx, List<GrpcService> others, Supplier<Future<Boolean>> serving) {
        this.serving = serving;
        this.vertx = vertx;
        others.forEach(service -> services.add(service.descriptor().getFullName()));
    }

    @Override
    public ServiceDescriptor descriptor() {
        return SERVICE;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(server, CHECK, HealthCheckRequest::parseFrom, (request, call) -> check(request.getService()));
        Calls.single(
                server, WATCH, HealthCheckRequest::parseFrom, (request, call) -> watch(request.getService(), call));
        vertx.setPeriodic(WATCH_MILLIS, id -> tellWatchers());
        return Future.succeededFuture();
    }

    private Future<HealthCheckResponse> check(String service) {
        return services.contains(service)
                ? status().map(HealthService::response)
                : Future.failedFuture(new CallFailed(
                        GrpcStatus.NOT_FOUND,
                        "There is no service \"%s\" here. Leave the name empty to ask about the server."
                                .formatted(service)));
    }

    private void watch(String service, GrpcServerRequest<?, HealthCheckResponse> call) {
        if (!services.contains(service)) {
            // The protocol keeps such a call open.
            call.response().write(response(ServingStatus.SERVICE_UNKNOWN));
        } else if (watchers.size() >= MOST_WATCHERS) {
            Calls.fail(
                    call.response(),
                    GrpcStatus.RESOURCE_EXHAUSTED,
                    MOST_WATCHERS + " calls watch this server already. Use Check.");
        } else {
            watchers.put(call.response(), ServingStatus.UNKNOWN);
            Calls.whenGone(call, () -> watchers.remove(call.response()));
            tellWatchers();
        }
    }

    private void tellWatchers() {
        if (watchers.isEmpty()) return;
        status().onSuccess(status -> {
            for (var watcher : List.copyOf(watchers.keySet())) {
                ServingStatus told = watchers.replace(watcher, status);
                if (told != null && told != status) watcher.write(response(status));
            }
        });
    }

    private Future<ServingStatus> status() {
        return serving.get().otherwise(false).map(ready -> ready ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
    }

    private static HealthCheckResponse response(ServingStatus status) {
        return HealthCheckResponse.newBuilder().setStatus(status).build();
    }

    private static Methods<HealthCheckRequest, HealthCheckResponse> method(String name) {
        return Methods.of(
                SERVICE, name, HealthCheckRequest.getDefaultInstance(), HealthCheckResponse.getDefaultInstance());
    }
}
