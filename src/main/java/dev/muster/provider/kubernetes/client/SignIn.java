package dev.muster.provider.kubernetes.client;

import dev.muster.model.Credentials;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps an {@link ApiServer} supplied with the cluster's present credentials. */
public final class SignIn {
    private static final Duration PROGRAM_LIMIT = Duration.ofSeconds(20);
    /** A program is run this long before its credentials expire, so that a slow one causes no gap. */
    private static final Duration AHEAD = Duration.ofMinutes(1);

    private final Vertx vertx;
    private final WorkerExecutor programs;
    private final ApiServer api;
    private final Supplier<Future<Credentials>> source;
    private final Duration patience;

    private Credentials.@Nullable Kubernetes known;
    private @Nullable Login login;
    private @Nullable Throwable failure;
    private Future<Void> attempt = Future.succeededFuture();

    /**
     * @param programs runs credential programs
     * @param patience how long a caller waits. The attempt goes on after that, since our own slowness must not look like the
     *     cluster's silence.
     */
    public SignIn(
            Vertx vertx,
            WorkerExecutor programs,
            ApiServer api,
            Supplier<Future<Credentials>> source,
            Duration patience) {
        this.vertx = vertx;
        this.programs = programs;
        this.api = api;
        this.source = source;
        this.patience = patience;
    }

    /** Looks the credentials up, and takes them if they are new. Fails with {@link Unusable} or {@link NotYet}. */
    public Future<Void> renew() {
        if (attempt.isComplete()) {
            attempt = source.get().compose(this::follow).transform(result -> {
                if (result.succeeded()) failure = null;
                else {
                    login = null;
                    failure = new Unusable(String.valueOf(result.cause().getMessage()));
                }
                return failure == null ? Future.succeededFuture() : Future.failedFuture(failure);
            });
        }
        return Deadline.within(vertx, patience, attempt, this::standing);
    }

    /** For the calls between polls, which are too many to look anything up, or to run a failed program again. */
    public Future<Void> held() {
        return isValid() || failure != null ? standing() : renew();
    }

    /** Drops a program's credentials that the server has refused, and tells whether {@link #renew} may get others. */
    public boolean discard(Unusable refusal) {
        if (known == null || known.exec() == null) return false;
        login = null;
        failure = refusal;
        return true;
    }

    private Future<Void> standing() {
        if (isValid()) return Future.succeededFuture();
        return Future.failedFuture(failure != null ? failure : new NotYet("Muster is getting its credentials."));
    }

    private boolean isValid() {
        return login != null && login.lastsFor(Duration.ZERO);
    }

    private Future<Void> follow(Credentials found) {
        Credentials.Kubernetes credentials = found.kubernetes();
        if (credentials == null) return Future.failedFuture("Its ProviderConfig has no spec.kubernetes.");
        if (!credentials.equals(known)) login = null;
        known = credentials;
        if (login != null && login.lastsFor(AHEAD)) return Future.succeededFuture();
        return obtain(credentials)
                .<Void>map(obtained -> {
                    api.use(obtained);
                    login = obtained;
                    return null;
                })
                .recover(cause -> isValid() ? Future.succeededFuture() : Future.failedFuture(cause));
    }

    private Future<Login> obtain(Credentials.Kubernetes credentials) {
        Login stored = Login.of(credentials);
        Credentials.Exec exec = credentials.exec();
        if (exec == null) return vertx.executeBlocking(() -> checked(stored), false);
        return programs.executeBlocking(
                () -> checked(new ExecPlugin(exec, stored, api.address()).run(PROGRAM_LIMIT)), false);
    }

    private Login checked(Login candidate) {
        candidate.tls().check(vertx);
        return candidate;
    }
}
