package dev.muster.provider.proxy;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.model.Profile;
import dev.muster.model.ProxySpec;
import dev.muster.model.Settings;
import dev.muster.provider.CredentialSource;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.site.SiteProtocol;
import dev.muster.rpc.site.SiteProtocol.Call;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Makes calls to the site that a profile names, with the token that its ProviderConfig has at that moment. */
final class SiteLine {
    private final EventBus bus;
    private final Profile profile;
    private final Duration timeout;
    private final Settings.Dial dial;
    private final CredentialSource source;
    private @Nullable Credentials last;

    SiteLine(Vertx vertx, Profile profile, Duration timeout, Settings.Dial dial) {
        this.bus = vertx.eventBus();
        this.profile = profile;
        this.timeout = timeout;
        this.dial = dial;
        this.source = new CredentialSource(vertx, profile);
    }

    /** Fails with {@link Untrusted}, or with a {@link CallFailed} whose text is tidy. */
    <Q, A> Future<A> call(Call<Q, A> call, Q request) {
        return Future.succeededFuture()
                .compose(start -> route())
                .compose(route -> DialVerticle.call(bus, route, call.method(), request, timeout))
                .recover(cause -> Future.failedFuture(explain(cause)));
    }

    void forget() {
        DialVerticle.FORGOTTEN.publish(bus, profile.cluster().uid());
    }

    private Future<Route> route() {
        HostPort address = address();
        dial.obstacle(address.host()).ifPresent(obstacle -> {
            throw new Untrusted(obstacle);
        });
        ProxySpec proxy = profile.spec().proxy();
        if (proxy == null)
            throw new Untrusted(
                    "It has no spec.proxy.certificate, so the site cannot be trusted. Put the site's certificate there, in PEM.");
        if (profile.spec().providerConfig() == null)
            throw new Untrusted(
                    "It has no spec.providerConfig. Name a ProviderConfig whose spec.proxy.token is the site's token.");
        return credentials().map(found -> {
            Confidential token = found.proxy() == null ? null : found.proxy().token();
            if (token == null) {
                throw new Untrusted("ProviderConfig %s has no spec.proxy.token. Put the site's token there."
                        .formatted(profile.spec().providerConfig()));
            }
            return new Route(profile.cluster(), address, proxy.certificate(), token);
        });
    }

    private HostPort address() {
        String address = profile.spec().address();
        if (address == null) throw new Untrusted("It has no spec.address. Set it to the site's HOST:PORT.");
        try {
            HostPort parsed = HostPort.parse(address);
            if (parsed.port() != 0 && parsed.host().matches("[A-Za-z0-9_.:%-]+")) return parsed;
        } catch (InvalidField malformed) {
            throw notAnAddress(address);
        }
        throw notAnAddress(address);
    }

    private static Untrusted notAnAddress(String address) {
        return new Untrusted("spec.address must be the site's HOST:PORT, such as edge.example.com:50070; was \"%s\"."
                .formatted(PeerText.tidy(address)));
    }

    /** A slow look-up is our own trouble, so it must not use up the time that the site has to answer. */
    private Future<Credentials> credentials() {
        return source.current()
                .andThen(done -> last = done.result())
                .timeout(Math.max(1, timeout.toMillis() / 4), TimeUnit.MILLISECONDS)
                .recover(cause -> {
                    if (!(cause instanceof TimeoutException))
                        return Future.failedFuture(new Untrusted(String.valueOf(cause.getMessage())));
                    return last != null
                            ? Future.succeededFuture(last)
                            : Future.failedFuture(new Untrusted("Its credentials cannot be looked up yet."));
                });
    }

    private Throwable explain(Throwable cause) {
        if (!(cause instanceof CallFailed failed)) return cause;
        String message = PeerText.tidy(String.valueOf(failed.getMessage()));
        if (failed.status() != GrpcStatus.UNAUTHENTICATED && failed.status() != GrpcStatus.PERMISSION_DENIED)
            return new CallFailed(failed.status(), message);
        if (message.contains(SiteProtocol.UNKNOWN_CALLER))
            return new Untrusted(
                    "The site at %s took the token, but not this server's certificate. Start it with --set tls.trust.server=DIGEST, where DIGEST is what `muster ca --digest` prints."
                            .formatted(profile.spec().address()));
        // The site's own words are left out, since they may quote the token.
        return new Untrusted(
                failed.answered()
                        ? "The site at %s refused the token. Put the one that it wants in spec.proxy.token of ProviderConfig %s."
                                .formatted(
                                        profile.spec().address(), profile.spec().providerConfig())
                        : message);
    }
}
