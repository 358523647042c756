package dev.muster.provider.proxy;

import dev.muster.bus.Address;
import dev.muster.bus.Topic;
import dev.muster.model.Settings;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Methods;
import dev.muster.rpc.Peer;
import dev.muster.rpc.dial.Dialer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.PeerCheck;
import dev.muster.rpc.pki.Renewing;
import dev.muster.rpc.pki.StoredIssuer;
import dev.muster.rpc.site.Reply;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the connections to sites, so that the links to one cluster share one, and a link that is dropped leaks none. */
final class DialVerticle extends VerticleBase {
    /** The uid of a cluster that was unregistered. */
    static final Topic<String> FORGOTTEN = new Topic<>("proxy.forgotten");

    private static final String CALLS = "proxy.call";
    private static final Duration LIFETIME = Duration.ofDays(30);

    private final Settings.Dial dial;
    private final Duration timeout;
    private final Duration idle;
    private final Map<Route, Caller> callers = new HashMap<>();
    private final Set<Route> usedLately = new HashSet<>();

    private @Nullable Future<?> fetching;
    private @Nullable Renewing identity;

    private record Errand<Q, A>(Route route, Methods<Q, A> method, Q request) {}

    /** A connection is closed when it has been unused for {@code idle}, or up to twice that. */
    DialVerticle(Settings.Dial dial, Duration timeout, Duration idle) {
        this.dial = dial;
        this.timeout = timeout;
        this.idle = idle.compareTo(timeout) > 0 ? idle : timeout;
    }

    /** Fails with {@link CallFailed}. A site that is not trusted is {@code UNAUTHENTICATED}, and has not answered. */
    static <Q, A> Future<A> call(EventBus bus, Route route, Methods<Q, A> method, Q request, Duration timeout) {
        return new Address<Errand<Q, A>, Reply<A>>(CALLS, timeout.multipliedBy(2))
                .ask(bus, new Errand<>(route, method, request))
                .compose(Reply::open);
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(idle.toMillis(), timer -> {
            hangUp(route -> !usedLately.contains(route));
            usedLately.clear();
        });
        return Future.all(
                new Address<Errand<Object, Object>, Reply<Object>>(CALLS, timeout)
                        .serve(vertx.eventBus(), errand -> Reply.of(identified().compose(ready -> run(errand)))),
                FORGOTTEN.listen(
                        vertx.eventBus(),
                        uid -> hangUp(route -> route.cluster().uid().equals(uid))));
    }

    /**
     * Gets the certificate that sites are shown. A call goes on without it when the store is slow or away: a site that then
     * refuses is only not trusted, whereas a failed call would count against it.
     */
    private Future<?> identified() {
        if (identity != null) return Future.succeededFuture();
        if (fetching == null || fetching.failed())
            fetching = new StoredIssuer(vertx)
                    .get()
                    .compose(issuer -> vertx.executeBlocking(
                            () -> new Renewing(issuer, List.of("localhost"), LIFETIME, InstantSource.system()), false))
                    .onSuccess(made -> {
                        identity = made;
                        Map.copyOf(callers).forEach(this::retire);
                    });
        return fetching.timeout(Math.max(1, timeout.toMillis() / 4), TimeUnit.MILLISECONDS)
                .otherwiseEmpty();
    }

    private <Q, A> Future<A> run(Errand<Q, A> errand) {
        Route route = errand.route();
        if (!callers.containsKey(route)) {
            try {
                callers.put(
                        route,
                        Caller.guarded(
                                vertx,
                                new Peer(
                                        route.address(),
                                        route.token().text(),
                                        new ClientTls(new PeerCheck(new Pins(route)), false, identity)),
                                new Dialer(vertx, dial)));
            } catch (CertificateException unreadable) {
                return Future.failedFuture(new CallFailed(
                        GrpcStatus.UNAUTHENTICATED,
                        "spec.proxy.certificate cannot be read: %s. Copy it from the site again."
                                .formatted(unreadable.getMessage())));
            }
        }
        usedLately.add(route);
        Caller caller = callers.get(route);
        return caller.call(errand.method(), errand.request(), timeout).onFailure(cause -> {
            if (cause instanceof CallFailed failed && failed.status() == GrpcStatus.DEADLINE_EXCEEDED)
                retire(route, caller);
        });
    }

    /** A connection that a router has dropped looks open for many minutes. Calls that are on it get their time. */
    private void retire(Route route, Caller caller) {
        if (callers.remove(route, caller)) vertx.setTimer(timeout.toMillis(), timer -> caller.close());
    }

    private void hangUp(Predicate<Route> which) {
        callers.entrySet().removeIf(held -> {
            boolean unwanted = which.test(held.getKey());
            if (unwanted) held.getValue().close();
            return unwanted;
        });
    }
}
