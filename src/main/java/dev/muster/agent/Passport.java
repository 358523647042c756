package dev.muster.agent;

import dev.muster.agent.disk.AgentKeys;
import dev.muster.proto.AgentProto.CertifyRequest;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.KeyProof;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.PinnedToken;
import dev.muster.rpc.pki.SigningRequest;
import dev.muster.rpc.pki.Trust;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an agent proves itself with: its certificate, which it gets and renews here, or a token. Use it from one event loop. */
final class Passport {
    /** A way to be let in. */
    enum Way {
        CERTIFICATE,
        /** Trades the token for a certificate. */
        JOIN_TOKEN,
        BEARER;

        /** Whether another is worth a try after this refusal. Only the server knows which kind a token is. */
        boolean yieldsAfter(GrpcStatus status) {
            return this == CERTIFICATE
                    ? status == GrpcStatus.UNAUTHENTICATED
                    : status == GrpcStatus.PERMISSION_DENIED || status == GrpcStatus.UNIMPLEMENTED;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Passport.class);
    private static final Duration CALL_LIMIT = Duration.ofSeconds(45);

    private final Vertx vertx;
    private final AgentOptions options;
    private final AgentKeys keys;
    private final ServerTrust trust;
    private @Nullable Identity identity;
    private boolean renewing;

    private Passport(
            Vertx vertx, AgentOptions options, AgentKeys keys, ServerTrust trust, @Nullable Identity identity) {
        this.vertx = vertx;
        this.options = options;
        this.keys = keys;
        this.trust = trust;
        this.identity = identity;
    }

    static Future<Passport> open(Vertx vertx, AgentOptions options) {
        var keys = new AgentKeys(options.data());
        return vertx.executeBlocking(() -> new Passport(
                vertx,
                options,
                keys,
                new ServerTrust(vertx, keys, keys.pin().orElse(null)),
                keys.identity().orElse(null)));
    }

    ServerTrust trust() {
        return trust;
    }

    boolean hasCertificate() {
        return identity != null;
    }

    /** The likeliest first, and at least one. */
    List<Way> ways(Peer server) {
        var ways = new ArrayList<Way>();
        if (identity != null) ways.add(Way.CERTIFICATE);
        if (pinned(server).isPresent()) ways.addAll(List.of(Way.JOIN_TOKEN, Way.BEARER));
        else if (server.token() != null || identity == null) ways.addAll(List.of(Way.BEARER, Way.JOIN_TOKEN));
        return ways;
    }

    /** The server as it is to be dialled. */
    Future<Peer> prepare(Peer server, Way way) {
        Optional<PinnedToken> pinned = pinned(server);
        String token = pinned.map(PinnedToken::secret).orElse(server.token());
        ClientTls given = server.tls() == null && pinned.isPresent()
                ? ClientTls.trusting(Trust.of(pinned.get().authority()))
                : server.tls();
        Pin signer = identity == null ? null : Trust.claimedBy(identity.chain()).orElse(null);
        return trust.of(new Peer(server.address(), token, given), signer).compose(tls -> {
            var bearer = new Peer(server.address(), token, tls.orElse(null));
            return switch (way) {
                case BEARER -> Future.succeededFuture(bearer);
                case CERTIFICATE -> Future.succeededFuture(certified(bearer));
                case JOIN_TOKEN -> certify(bearer).map(issued -> certified(bearer));
            };
        });
    }

    /** The stream that is open stays so: the new certificate is for the next. */
    void renewIfDue(Peer server) {
        Identity old = identity;
        if (old == null || renewing || Instant.now().isBefore(Issuer.renewalOf(old.certificate()))) return;
        renewing = true;
        prepare(server, Way.CERTIFICATE).compose(this::certify).onComplete(done -> {
            if (done.succeeded()) {
                renewing = false;
                return;
            }
            Instant end = old.certificate().getNotAfter().toInstant();
            LOG.warn(
                    "Cannot renew the certificate, which is valid until {}: {}",
                    end,
                    done.cause().getMessage());
            long pause = Math.abs(Duration.between(Instant.now(), end).toMillis()) / 10;
            vertx.setTimer(Math.max(100, Math.min(pause, Duration.ofHours(1).toMillis())), timer -> renewing = false);
        });
    }

    private Peer certified(Peer server) {
        Identity own = Objects.requireNonNull(identity);
        return server.tls() == null
                ? new Peer(server.address(), KeyProof.of(own, Instant.now()))
                : new Peer(server.address(), null, server.tls().showing(() -> own));
    }

    /** A token is spent even if the disk then fails, so the certificate is used whether or not it can be kept. */
    private Future<Void> certify(Peer server) {
        var caller = new Caller(vertx, server);
        return vertx.executeBlocking(SigningRequest::create)
                .compose(request -> caller.call(
                                AgentMessages.CERTIFY,
                                CertifyRequest.newBuilder()
                                        .setNamespace(options.cluster().namespace())
                                        .setCluster(options.cluster().name())
                                        .setSigningRequest(request.pem())
                                        .build(),
                                CALL_LIMIT)
                        .compose(reply -> vertx.executeBlocking(
                                () -> new Identity(request.key(), Identity.chainOf(reply.getCertificates())))))
                .eventually(caller::close)
                .compose(issued -> {
                    identity = issued;
                    return keep(issued, server.tls() != null).recover(cause -> {
                        LOG.error(
                                "Cannot keep the certificate in {}, so a restart may need a new token: {}",
                                keys.data(),
                                cause.toString());
                        return Future.succeededFuture();
                    });
                });
    }

    private Future<Void> keep(Identity issued, boolean overTls) {
        Future<Void> pinned =
                overTls ? trust.keep(Trust.claimedBy(issued.chain()).orElseThrow()) : Future.succeededFuture();
        return pinned.compose(kept -> vertx.executeBlocking(() -> {
            keys.keep(issued);
            return null;
        }));
    }

    private static Optional<PinnedToken> pinned(Peer server) {
        return Optional.ofNullable(server.token()).flatMap(PinnedToken::parse);
    }
}
