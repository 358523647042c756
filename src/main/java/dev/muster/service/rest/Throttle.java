package dev.muster.service.rest;

import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Traffic;
import dev.muster.model.ErrorCode;
import dev.muster.model.Problem;
import dev.muster.model.RequestLimits;
import dev.muster.rpc.serving.Crowd;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.util.Iterator;

/** Holds the requests of the port to each caller's share of connections and requests, and to its rate. */
final class Throttle {
    private static final int MOST_HEADERS = 200;

    private final Crowd crowd;
    private final Traffic traffic;

    Throttle(Limits limits, RequestLimits settings) {
        crowd = new Crowd(settings);
        traffic = new Traffic(settings.requestsPerSecond(), limits.requests(), limits.requests());
    }

    Crowd crowd() {
        return crowd;
    }

    /** For every request, whether it is let in or not. */
    void notice(HttpServerRequest request) {
        Crowd.Visit visit = crowd.visit(request);
        request.response().bodyEndHandler(written -> visit.end());
    }

    /** Throws {@link Refusal}. */
    Future<?> answer(Call call, Call.Handler handler) {
        // A busy server is alive, so its liveness probe is never refused.
        if (call.signature().id().equals(Operations.HEALTH)) return handler.answer(call);
        requireFewHeaders(call.request());
        Holder holder = call.holder();
        Problem overload = crowd.signIn(call.request().connection(), holder);
        if (overload == null) overload = traffic.enter(holder, System.nanoTime());
        if (overload != null) throw new Refusal(overload);
        try {
            return handler.answer(call).andThen(done -> traffic.leave(holder));
        } catch (RuntimeException failure) {
            traffic.leave(holder);
            throw failure;
        }
    }

    private static void requireFewHeaders(HttpServerRequest request) {
        int count = 0;
        for (Iterator<?> headers = request.headers().iterator(); headers.hasNext(); headers.next()) {
            if (++count > MOST_HEADERS)
                throw new Refusal(
                        ErrorCode.TOO_LARGE, "The request has more than " + MOST_HEADERS + " headers.", "Send fewer.");
        }
    }
}
