package dev.muster.agent;

import dev.muster.agent.disk.AgentKeys;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.PeerCheck;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.Trust;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether an agent dials with TLS, and whom it then believes. One that was told nothing looks whether its server has TLS,
 * and keeps to the authority that first lets it in. It never goes back to plain text by itself.
 */
final class ServerTrust {
    private static final Logger LOG = LoggerFactory.getLogger(ServerTrust.class);
    private static final Settings.Dial LOOPBACK = new Settings.Dial(true, List.of());
    private static final int LOOK_SECONDS = 5;

    private final Vertx vertx;
    private final AgentKeys keys;
    private @Nullable Pin known;
    private @Nullable Pin seen;
    private boolean inDoubt;

    ServerTrust(Vertx vertx, AgentKeys keys, @Nullable Pin known) {
        this.vertx = vertx;
        this.keys = keys;
        this.known = known;
    }

    /** Empty for plain text. An agent with a certificate believes only the authority that signed it. */
    Future<Optional<ClientTls>> of(Peer server, @Nullable Pin signer) {
        if (server.tls() != null) return Future.succeededFuture(Optional.of(server.tls()));
        if (known != null) return Future.succeededFuture(Optional.of(trusting(known)));
        // Looking costs a start a third of a second, and loopback is plain unless its operator says otherwise.
        if (!inDoubt && LOOPBACK.obstacle(server.address().host()).isEmpty())
            return Future.succeededFuture(Optional.empty());
        return look(server.address()).map(shown -> {
            if (shown.isPresent()) seen = signer != null ? signer : shown.get();
            return Optional.ofNullable(seen).map(ServerTrust::trusting);
        });
    }

    /** The server has not said a word. */
    void doubt() {
        inDoubt = true;
    }

    /** The server has let the agent in. */
    void confirm() {
        inDoubt = false;
        Pin first = seen;
        if (first == null || known != null) return;
        LOG.warn(
                "Muster has TLS, and no --ca was given. From now on this agent trusts {}: compare that with `muster ca --digest`.",
                first);
        keep(first).onFailure(cause -> LOG.warn("Cannot write {}: {}", keys.pinFile(), cause.toString()));
    }

    Future<Void> keep(Pin authority) {
        known = authority;
        return vertx.executeBlocking(() -> {
            keys.keep(authority);
            return null;
        });
    }

    /** What to do about a handshake that failed. */
    String remedy() {
        return known == null
                ? " Check --ca, or the token."
                : " If the server has a new authority, give --ca or a new join token; if it has no TLS any more, delete %s."
                        .formatted(keys.pinFile());
    }

    /** The handshake is broken off, so nothing is sent. */
    private Future<Optional<Pin>> look(HostPort address) {
        var shown = new AtomicReference<Optional<Pin>>(Optional.empty());
        var check = new PeerCheck((chain, authType, engine) -> {
            shown.set(Trust.claimedBy(chain));
            throw new CertificateException("That was all that was wanted.");
        });
        var caller = new Caller(vertx, new Peer(address, null, new ClientTls(check, true, null)));
        return caller.open(AgentMessages.JOIN)
                .timeout(LOOK_SECONDS, TimeUnit.SECONDS)
                .transform(ended -> {
                    caller.close();
                    return Future.succeededFuture(shown.get());
                });
    }

    private static ClientTls trusting(Pin authority) {
        return ClientTls.trusting(Trust.of(authority));
    }
}
