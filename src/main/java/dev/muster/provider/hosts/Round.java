package dev.muster.provider.hosts;

import dev.muster.model.Spelling;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The outcome of one question to several hosts.
 *
 * @param answers by host, in the order asked
 * @param failures why each of the others gave none
 */
record Round<T>(Map<String, T> answers, Map<String, String> failures) {
    private static final int MOST_NAMED = 3;

    /** Never fails, and ends within the limit. It sets no timer when every host answers at once. */
    static <T> Future<Round<T>> ask(Vertx vertx, Duration limit, List<Host> hosts, Function<Host, Future<T>> question) {
        var calls = new ArrayList<Future<T>>(hosts.size());
        boolean waiting = false;
        for (Host host : hosts) {
            Future<T> call = question.apply(host);
            waiting |= !call.isComplete();
            calls.add(call);
        }
        if (!waiting) return Future.succeededFuture(of(hosts, calls, limit));
        Promise<Void> over = Promise.promise();
        long timer = vertx.setTimer(Math.max(1, limit.toMillis()), id -> over.tryComplete());
        Future.join(calls).onComplete(all -> {
            vertx.cancelTimer(timer);
            over.tryComplete();
        });
        return over.future().map(ended -> of(hosts, calls, limit));
    }

    /** Fails when hosts were asked and none answered. */
    Future<Round<T>> unlessSilent() {
        return answers.isEmpty() ? unlessPartial() : Future.succeededFuture(this);
    }

    /** Fails when any host gave no answer. */
    Future<Round<T>> unlessPartial() {
        if (failures.isEmpty()) return Future.succeededFuture(this);
        String named = failures.entrySet().stream()
                .limit(MOST_NAMED)
                .map(failure -> "host " + failure.getKey() + ": " + failure.getValue())
                .collect(Collectors.joining("; "));
        int more = failures.size() - MOST_NAMED;
        return Future.failedFuture(more > 0 ? named + "; and " + more + " more" : named);
    }

    private static <T> Round<T> of(List<Host> hosts, List<Future<T>> calls, Duration limit) {
        var answers = new LinkedHashMap<String, T>();
        var failures = new LinkedHashMap<String, String>();
        for (int i = 0; i < hosts.size(); i++) {
            Future<T> call = calls.get(i);
            if (call.succeeded()) answers.put(hosts.get(i).name(), call.result());
            else failures.put(hosts.get(i).name(), reason(call, limit));
        }
        return new Round<>(answers, failures);
    }

    private static String reason(AsyncResult<?> call, Duration limit) {
        if (!call.failed()) return "no answer within " + Spelling.of(limit);
        return Objects.requireNonNullElse(
                call.cause().getMessage(), call.cause().toString());
    }
}
