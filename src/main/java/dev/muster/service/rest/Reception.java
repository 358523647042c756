package dev.muster.service.rest;

import dev.muster.bus.Bugs;
import dev.muster.bus.Gate;
import dev.muster.bus.RequestId;
import dev.muster.bus.RequestLog;
import dev.muster.model.ErrorCode;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.rpc.serving.Crowd;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.openapi.router.OpenAPIRoute;
import io.vertx.ext.web.openapi.router.RouterBuilder;
import io.vertx.openapi.contract.OpenAPIContract;
import io.vertx.openapi.contract.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every request goes through: routing, the token, the bound on requests, and a problem document if it fails. */
final class Reception {
    private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

    static final int LONGEST_HEAD = 16 << 10;

    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?![0-9A-Fa-f]{2})");
    private static final String UNROUTED = "none";

    private final Vertx vertx;
    private final Gate gate;
    private final Limits limits;
    private final Throttle throttle;
    private final Metrics metrics;
    private final OpenAPIContract contract;
    private final Routers routers;
    private final RequestLog log = new RequestLog(Origin.Way.REST);

    /** The handlers are by operation id, and every operation of the contract needs one. */
    Reception(
            Vertx vertx,
            Gate gate,
            Limits limits,
            Throttle throttle,
            Metrics metrics,
            OpenAPIContract contract,
            Map<String, Call.Handler> handlers) {
        this.vertx = vertx;
        this.gate = gate;
        this.limits = limits;
        this.throttle = throttle;
        this.metrics = metrics;
        this.contract = contract;
        RouterBuilder builder = RouterBuilder.create(vertx, contract);
        for (OpenAPIRoute route : builder.getRoutes()) {
            Signature signature = Signature.of(route.getOperation());
            Call.Handler handler =
                    Objects.requireNonNull(handlers.get(signature.id()), "No handler for " + signature.id());
            // The router's validation takes a worker and half a millisecond, and it has no handler for opaque tokens.
            route.setDoValidation(false)
                    .setDoSecurity(false)
                    .addHandler(context -> handle(context, signature, handler));
        }
        routers = new Routers(() -> builder.createRouter()
                .errorHandler(400, context -> turnAway(context.request(), malformed(context.failure())))
                .errorHandler(404, this::noRoute)
                .errorHandler(405, this::wrongMethod)
                .errorHandler(
                        500, context -> turnAway(context.request(), explain(context.request(), context.failure()))));
    }

    void receive(HttpServerRequest request) {
        identify(request);
        throttle.notice(request);
        if (BAD_ESCAPE.matcher(request.uri()).find()) {
            turnAway(
                    request,
                    new Problem(
                            ErrorCode.INVALID,
                            "The URL " + Refusal.quoted(request.uri())
                                    + " has a % without two hexadecimal digits after it.",
                            "Write a percent sign as %25."));
        } else {
            routers.handle(request);
        }
    }

    /** For what is not HTTP, or not within its limits. */
    void receiveBroken(HttpServerRequest request) {
        identify(request);
        Throwable cause = request.decoderResult().cause();
        request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        Problem problem = cause instanceof TooLongHttpLineException || cause instanceof TooLongHttpHeaderException
                ? new Problem(
                        ErrorCode.TOO_LARGE,
                        "The URL or the headers are longer than " + LONGEST_HEAD + " bytes.",
                        "Shorten them.")
                : malformed(cause);
        new Answer(request.response()).problem(problem);
        logUnrouted(request, problem);
        request.connection().close();
    }

    private static void identify(HttpServerRequest request) {
        request.response()
                .putHeader(
                        RequestId.HEADER,
                        RequestId.of(request.getHeader(RequestId.HEADER)).text());
    }

    private void handle(RoutingContext context, Signature signature, Call.Handler handler) {
        long began = System.nanoTime();
        HttpServerRequest request = context.request();
        Future<Outcome<Principal>> caller = signature.secured()
                ? gate.admit(request.getHeader(HttpHeaders.AUTHORIZATION))
                : Future.succeededFuture(new Outcome.Ok<>(Principal.ANONYMOUS));
        boolean waits = !caller.isComplete();
        if (waits) request.pause();
        caller.onSuccess(identified -> {
            if (waits) request.resume();

            admit(context, signature, identified, handler).onComplete(done -> {
                Principal principal = identified.fold(known -> known, unknown -> Principal.ANONYMOUS);
                Problem problem = done.failed() ? explain(request, done.cause()) : null;
                if (problem != null) refuse(context, signature, principal, problem);
                int status = problem != null && !context.response().headWritten()
                        ? problem.status()
                        : context.response().getStatusCode();
                if (context.response().headWritten())
                    metrics.answered(signature.id(), status, System.nanoTime() - began);
                // To say "not ready" is that probe's job.
                boolean failed = status >= 500 && !signature.id().equals("getReadiness");
                log.answered(
                        new RequestLog.Entry(idOf(request), signature.id(), principal, status, failed, problem, began));
            });
        });
    }

    /** The one place where a request is let in. */
    private Future<?> admit(
            RoutingContext context, Signature signature, Outcome<Principal> caller, Call.Handler handler) {
        try {
            Principal principal = Refusal.unless(caller);

            var call = new Call(
                    context,
                    signature,
                    principal,
                    new Query(signature, context.request().query()));
            if (signature.secured()) call.requireRight();
            if (principal.isStored()) cutOffOnLapse(context, principal);
            return throttle.answer(call, handler);
        } catch (RuntimeException failure) {
            return Future.failedFuture(failure);
        }
    }

    /** A stream, a download or an upload ends with its token. A request that only waits for its answer still gets that. */
    private void cutOffOnLapse(RoutingContext context, Principal principal) {
        if (context.response().closed()) return;
        Runnable unwatch = gate.watch(principal, lapse -> {
            if (context.request().isEnded() && !context.response().headWritten()) return;
            Crowd.cutOff(context.request().connection());
        });
        context.addEndHandler(ended -> unwatch.run());
    }

    /** The one place where the refusal of an operation passes, whichever step it came from. */
    private void refuse(RoutingContext context, Signature signature, Principal principal, Problem problem) {
        if (LOG.isDebugEnabled())
            idOf(context.request())
                    .log(() -> LOG.debug("Refused {} to {}: {}", signature.id(), principal.name(), problem.code()));
        Auditing.refused(context, signature, principal, problem);
        refuse(context.request(), problem);
    }

    private void noRoute(RoutingContext context) {
        turnAway(
                context.request(),
                new Problem(
                        ErrorCode.NOT_FOUND,
                        "There is no route "
                                + Refusal.quoted(
                                        String.valueOf(context.request().path())) + ".",
                        "See /docs for those that there are."));
    }

    private void wrongMethod(RoutingContext context) {
        Path path = contract.findPath(context.normalizedPath().replaceFirst("(?<=.)/$", ""));
        if (path == null) {
            noRoute(context);
            return;
        }
        String allowed = path.getOperations().stream()
                .map(operation -> operation.getHttpMethod().name())
                .sorted()
                .collect(Collectors.joining(", "));
        context.response().putHeader(HttpHeaders.ALLOW, allowed);
        turnAway(
                context.request(),
                new Problem(
                        ErrorCode.METHOD_NOT_ALLOWED,
                        path.getName() + " does not take " + context.request().method() + ".",
                        "Use one of: " + allowed + "."));
    }

    private void turnAway(HttpServerRequest request, Problem problem) {
        refuse(request, problem);
        metrics.answered(UNROUTED, problem.status(), 0);
        logUnrouted(request, problem);
    }

    private void logUnrouted(HttpServerRequest request, Problem problem) {
        log.answered(new RequestLog.Entry(
                idOf(request),
                UNROUTED,
                Principal.ANONYMOUS,
                problem.status(),
                problem.status() >= 500,
                problem,
                System.nanoTime()));
    }

    private static RequestId idOf(HttpServerRequest request) {
        return new Answer(request.response()).requestId();
    }

    /**
     * A client that is still sending may not read the refusal until it is done, so the rest of its body is thrown away
     * for a while. One that waits for leave to send will never finish this request.
     */
    private void refuse(HttpServerRequest request, Problem problem) {
        var answer = new Answer(request.response());
        if (!answer.isOpen()) return;
        boolean unfinished = !request.isEnded();
        boolean waiting = unfinished && Bodies.awaitsContinue(request);
        if (waiting) request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        if (unfinished) {
            long timer = vertx.setTimer(
                    limits.stall().toMillis(), id -> request.connection().close());
            request.handler(discarded -> {})
                    .endHandler(end -> vertx.cancelTimer(timer))
                    .exceptionHandler(broken -> vertx.cancelTimer(timer));
        }
        if (OrkaRoutes.cover(request.path())) OrkaRoutes.refuse(answer, problem);
        else answer.problem(problem);
        if (waiting) request.connection().close();
    }

    private static Problem malformed(@Nullable Throwable cause) {
        return new Problem(
                ErrorCode.INVALID,
                "The request is not valid HTTP"
                        + (cause == null ? "." : ": " + Refusal.quoted(String.valueOf(cause.getMessage())) + "."),
                "Send HTTP/1.1, with a Host header. This port does not speak gRPC, and tls.mode decides whether it has TLS.");
    }

    private static Problem explain(HttpServerRequest request, @Nullable Throwable cause) {
        if (cause instanceof Refusal refusal) return refusal.problem();
        return idOf(request).during(() -> Bugs.report(request.method() + " " + request.path(), cause));
    }
}
