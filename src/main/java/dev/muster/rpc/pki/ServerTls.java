package dev.muster.rpc.pki;

import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.TrustOptions;
import java.util.function.Supplier;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLEngine;

/**
 * What a listener shows. Both are asked at each handshake.
 *
 * @param own for a client that says that it trusts Muster's own authority, so that agents outlast a change of the other
 */
public record ServerTls(Supplier<Identity> usual, Supplier<Identity> own) {
    public static ServerTls of(Supplier<Identity> only) {
        return new ServerTls(only, only);
    }

    public void secure(NetServerOptions options) {
        Ciphers.enable(options);
        options.setKeyCertOptions(KeyCertOptions.wrap(new LiveKeys(this::choose)));
    }

    /**
     * Also asks clients for a certificate. The handshake takes any, or none: each call is judged by {@link Shown}, which
     * lets a refusal say why.
     */
    public void secureGrpc(HttpServerOptions options) {
        secure(options);
        options.setUseAlpn(true)
                .setClientAuth(ClientAuth.REQUEST)
                .setTrustOptions(TrustOptions.wrap(new PeerCheck((chain, authType, engine) -> {})));
    }

    private Identity choose(SSLEngine engine) {
        return engine.getHandshakeSession() instanceof ExtendedSSLSession session
                        && session.getRequestedServerNames().contains(ClientTls.OWN_NAME)
                ? own.get()
                : usual.get();
    }
}
