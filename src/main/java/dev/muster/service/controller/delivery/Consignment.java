package dev.muster.service.controller.delivery;

import dev.muster.model.Profile;
import dev.muster.rpc.PeerText;
import dev.muster.service.controller.delivery.CallQueue.Lane;
import io.vertx.circuitbreaker.CircuitBreaker;
import io.vertx.circuitbreaker.CircuitBreakerOptions;
import io.vertx.circuitbreaker.CircuitBreakerState;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;

/**
 * Gets the latest profile of one cluster accepted, behind that cluster's circuit breaker. A round of attempts that all
 * fail opens the breaker; from then on, each time it half opens, one attempt is made.
 *
 * <p>A closed breaker remembers nothing, so a consignment ends on acceptance and its breaker with it.
 */
final class Consignment {
    interface Listener {
        /** The profile may be older than the latest, and then the consignment goes on. */
        void accepted(Profile profile);

        void failed(Profile profile, String error);
    }

    private final Vertx vertx;
    private final CallQueue calls;
    private final Listener listener;
    private final CircuitBreaker breaker;
    private Profile latest;
    private boolean attempted;
    private boolean ended;
    private String lastError = "";
    private long failedRevision = -1;

    Consignment(Vertx vertx, Pauses pauses, CallQueue calls, Profile profile, Listener listener) {
        this.vertx = vertx;
        this.calls = calls;
        this.listener = listener;
        this.latest = profile;
        var options = new CircuitBreakerOptions()
                // A whole round counts as one failure.
                .setMaxFailures(1)
                .setMaxRetries(pauses.settings().retries())
                // The breaker's own timeout would count time in our queue, and cancels nothing. Each call has a
                // deadline.
                .setTimeout(-1)
                .setResetTimeout(pauses.openMillis())
                .setNotificationAddress(null);
        this.breaker = CircuitBreaker.create(profile.cluster().key().toString(), vertx, options)
                .retryPolicy((failure, retry) -> pauses.beforeRetryMillis(retry));
    }

    void start() {
        breaker.halfOpenHandler(halfOpen -> execute());
        execute();
    }

    /** The next attempt carries this profile. While the breaker is open, it fails at once. */
    void replace(Profile profile) {
        latest = profile;
        vertx.runOnContext(soon -> {
            if (breaker.state() == CircuitBreakerState.OPEN) fail(lastError);
        });
    }

    CircuitBreakerState state() {
        return breaker.state();
    }

    /** No more attempts are made, and the listener hears nothing more. */
    void end() {
        ended = true;
        breaker.close();
    }

    private void execute() {
        if (ended) return;
        breaker.execute(this::attempt)
                .onComplete(this::succeed, cause -> fail(PeerText.tidy(String.valueOf(cause.getMessage()))));
    }

    private Future<Optional<Profile>> attempt() {
        if (ended) return Future.succeededFuture(Optional.empty());
        Lane lane = attempted ? Lane.RETRY : Lane.FIRST_ATTEMPT;
        attempted = true;
        return calls.send(latest.cluster().key(), lane, () -> ended ? Optional.empty() : Optional.of(latest));
    }

    private void succeed(Optional<Profile> accepted) {
        if (ended || accepted.isEmpty()) return;
        attempted = false;
        listener.accepted(accepted.get());
        execute();
    }

    private void fail(String error) {
        if (ended || (failedRevision == latest.revision() && error.equals(lastError))) return;
        failedRevision = latest.revision();
        lastError = error;
        listener.failed(latest, error);
    }
}
