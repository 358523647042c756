package dev.muster.provider.cloud;

import dev.muster.model.HostPort;
import dev.muster.model.Readiness;
import dev.muster.model.Settings;
import dev.muster.rpc.dial.Barred;
import dev.muster.rpc.dial.Dialer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks the readiness of VMs from the server, since nothing of Muster's runs in them. */
final class VmChecks {
    private final Vertx vertx;
    private final Dialer dialer;
    private final Map<String, Watch> watches = new HashMap<>();
    private @Nullable NetClient sockets;
    private @Nullable HttpClient http;

    private static final class Watch {
        @Nullable
        String obstacle;

        boolean inFlight;
        Instant due = Instant.MIN;
    }

    VmChecks(Vertx vertx, Settings.Dial dial) {
        this.vertx = vertx;
        this.dialer = new Dialer(vertx, dial);
    }

    /** Why it is not ready, or empty text if it is; nothing before the first answer. It begins the next check if that is due. */
    Optional<String> latest(String uid, String host, Guest guest, Readiness readiness) {

        Watch watch = watches.computeIfAbsent(uid, unknown -> new Watch());
        if (!watch.inFlight && Instant.now().isAfter(watch.due)) {
            watch.inFlight = true;
            check(host, guest, readiness).onComplete(result -> {
                watch.inFlight = false;
                watch.due = Instant.now().plus(readiness.interval());
                watch.obstacle = result.succeeded() ? "" : explain(result.cause());
            });
        }
        return Optional.ofNullable(watch.obstacle);
    }

    void forget(String uid) {
        watches.remove(uid);
    }

    void close() {
        if (sockets != null) sockets.close();
        if (http != null) http.close();
    }

    private static String explain(Throwable cause) {
        return cause instanceof Barred barred ? barred.reason() : "Its readiness check fails: " + Keeper.words(cause);
    }

    private Future<Void> check(String host, Guest guest, Readiness readiness) {
        int limit = (int) Math.min(Integer.MAX_VALUE, readiness.timeout().toMillis());
        Readiness.Http page = readiness.http();
        if (page == null) {
            if (readiness.tcp() == null) return Future.failedFuture("Muster cannot run a command in a VM.");
            if (sockets == null) sockets = vertx.createNetClient();
            return dialer.connect(
                            sockets,
                            new HostPort(host, guest.port(readiness.tcp().port())),
                            limit)
                    .compose(NetSocket::close);
        }
        if (http == null) http = dialer.guard(vertx.createHttpClient(new HttpClientOptions().setKeepAlive(false)));
        return http.request(new RequestOptions()
                        .setHost(new HostPort(host, 0).bracketedHost())
                        .setPort(guest.port(page.port()))
                        .setURI(page.path())
                        .setConnectTimeout(limit)
                        .setIdleTimeout(limit))
                .compose(request ->
                        request.send().onComplete(over -> request.connection().close()))
                .compose(response -> {
                    response.exceptionHandler(closed -> {});
                    return response.statusCode() >= 200 && response.statusCode() < 400
                            ? Future.succeededFuture()
                            : Future.failedFuture("status " + response.statusCode());
                });
    }
}
