package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.AuditBus;
import dev.muster.bus.Gate;
import dev.muster.bus.Permissions;
import dev.muster.bus.RequestId;
import dev.muster.bus.RequestLog;
import dev.muster.format.Json;
import dev.muster.model.AuditRecord;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Right;
import dev.muster.rpc.Methods;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every call goes through: who the caller is, whether it may call this method, and the status if not. */
final class Reception {
    private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

    /** Carries the verdict to the method's handler. Whatever a caller sends under this name is overwritten. */
    private static final String PRINCIPAL = "muster-principal";

    private static final Set<Integer> OUR_TROUBLE = Set.of(GrpcStatus.INTERNAL.code, GrpcStatus.UNAVAILABLE.code);

    private final RequestLog log = new RequestLog(Origin.Way.GRPC);
    private final Throttle throttle;
    private final Gate gate;
    private final Callers callers;
    private final CertifiedCallers certified;
    private final Set<String> openPaths = new HashSet<>();

    /** The audit trail names only the methods that are served: any other path is the caller's own text. */
    private final Set<String> methods = new HashSet<>();

    /** @param open the methods that anyone may call */
    Reception(Vertx vertx, Gate gate, Throttle throttle, List<ServiceDescriptor> served, List<Methods<?, ?>> open) {
        this.gate = gate;
        this.throttle = throttle;
        this.callers = new Callers(gate);
        this.certified = new CertifiedCallers(vertx, gate);
        for (ServiceDescriptor service : served)
            service.getMethods().forEach(method -> methods.add(service.getFullName() + "/" + method.getName()));
        for (Methods<?, ?> method : open)
            openPaths.add(method.server().serviceName().pathOf(method.server().methodName()));
    }

    /** {@link Principal#ANONYMOUS} if an open method was called without a valid token. */
    static Principal callerOf(GrpcServerRequest<?, ?> call) {
        return Json.read(call.headers().get(PRINCIPAL), Principal.class);
    }

    static RequestId idOf(GrpcServerRequest<?, ?> call) {
        return RequestId.of(call.headers().get(RequestId.HEADER));
    }

    /** Whether the caller lacks the method's right for what its message is about. An anonymous one came by an open method. */
    static Optional<Problem> refusal(GrpcServerRequest<?, ?> call, Key subject) {
        Principal caller = callerOf(call);
        if (caller.equals(Principal.ANONYMOUS)) return Optional.empty();
        Right right = Permissions.of(call.fullMethodName());
        Optional<Problem> refusal = right.refusal(caller, subject);
        refusal.ifPresent(problem -> record(
                caller,
                originOf(call),
                AuditRecord.Target.of(right == Right.REPORT_INSTANCE ? Kind.INSTANCE : Kind.CLUSTER, subject),
                problem));
        return refusal;
    }

    private static void record(Principal caller, Origin origin, AuditRecord.Target target, Problem problem) {
        AuditBus.refused(Vertx.currentContext().owner().eventBus(), caller, origin, target, false, problem.code());
    }

    static Origin originOf(GrpcServerRequest<?, ?> call) {
        return new Origin(Origin.Way.GRPC, call.connection().remoteAddress().hostAddress(), call.fullMethodName());
    }

    void receive(HttpServerRequest request, GrpcServer server) {
        long began = System.nanoTime();
        RequestId id = RequestId.of(request.getHeader(RequestId.HEADER));
        request.headers().set(RequestId.HEADER, id.text());
        request.response().putHeader(RequestId.HEADER, id.text());
        Throttle.Passage passage = throttle.begin(request);
        Future<Outcome<Principal>> caller = identify(request);
        boolean waits = !caller.isComplete();
        if (waits) request.pause();
        caller.onSuccess(identified -> {
            Principal principal = identified.fold(known -> known, unknown -> Principal.ANONYMOUS);
            request.response().bodyEndHandler(ended -> logEnd(request, id, principal, began));
            Outcome<Principal> verdict = admit(request, identified);
            if (verdict instanceof Outcome.Ok<Principal> admitted)
                passage.enter(
                        admitted.value(),
                        call -> serve(call, server, admitted.value()),
                        excess -> refuse(request, admitted.value(), excess));
            else if (verdict instanceof Outcome.Refused<Principal> refused)
                id.log(() -> refuse(request, principal, refused.problem()));
            if (waits) request.resume();
        });
    }

    private void logEnd(HttpServerRequest request, RequestId id, Principal caller, long began) {
        HttpServerResponse response = request.response();
        String code = response.headers().contains("grpc-status")
                ? response.headers().get("grpc-status")
                : response.trailers().get("grpc-status");
        int status = code == null ? GrpcStatus.UNKNOWN.code : Integer.parseInt(code);
        log.answered(new RequestLog.Entry(
                id,
                Objects.requireNonNullElse(methodOf(request), "none"),
                caller,
                status,
                OUR_TROUBLE.contains(status),
                null,
                began));
    }

    /** Absent unless it is served here. */
    private @Nullable String methodOf(HttpServerRequest request) {
        String path = Objects.toString(request.path(), "");
        String method = path.startsWith("/") ? path.substring(1) : path;
        return methods.contains(method) ? method : null;
    }

    private Future<Outcome<Principal>> identify(HttpServerRequest request) {
        return certified.identify(request).orElseGet(() -> gate.admit(request.getHeader(HttpHeaders.AUTHORIZATION)));
    }

    /** The one place where a call is let in. */
    private Outcome<Principal> admit(HttpServerRequest request, Outcome<Principal> caller) {
        String path = request.path();
        Right right = Permissions.of(path == null || path.isEmpty() ? "" : path.substring(1));
        Outcome<Principal> verdict = caller.then(known -> right.refusal(known)
                .<Outcome<Principal>>map(Outcome.Refused::new)
                .orElse(caller));
        return verdict instanceof Outcome.Refused && openPaths.contains(request.path())
                ? new Outcome.Ok<>(Principal.ANONYMOUS)
                : verdict;
    }

    private void serve(HttpServerRequest request, GrpcServer server, Principal caller) {
        if (caller.equals(Principal.ANONYMOUS)
                && !"identity".equals(Objects.requireNonNullElse(request.getHeader("grpc-encoding"), "identity"))) {
            // The limit on a message's size applies before it is unpacked.
            end(
                    request,
                    GrpcStatus.UNIMPLEMENTED,
                    "A compressed call needs a bearer token. Send one, or turn compression off.");
            return;
        }
        request.headers().set(PRINCIPAL, new String(Json.storeBytes(caller), StandardCharsets.UTF_8));
        callers.watch(request.connection(), caller);
        server.handle(request);
    }

    /** The one place where a call that is not let in passes. */
    private void refuse(HttpServerRequest request, Principal caller, Problem problem) {
        LOG.debug("Refused a request of {}: {}", caller.name(), problem.code());
        var origin = new Origin(Origin.Way.GRPC, request.remoteAddress().hostAddress(), methodOf(request));
        record(caller, origin, AuditRecord.Target.NONE, problem);
        end(request, Calls.statusOf(problem), problem.detail() + " " + problem.remedy());
    }

    /** What is not a gRPC call gets a text instead. */
    private static void end(HttpServerRequest request, GrpcStatus status, String message) {
        String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        if (type == null || !type.startsWith("application/grpc")) {
            request.response()
                    .setStatusCode(415)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain")
                    .end("This is Muster's gRPC port. The REST API has another.\n");
            return;
        }
        request.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/grpc")
                .putHeader("grpc-status", Integer.toString(status.code))
                .putHeader(
                        "grpc-message",
                        URLEncoder.encode(message, StandardCharsets.UTF_8).replace("+", " "))
                .end();
    }
}
