package dev.muster.rpc.pki;

import io.netty.handler.ssl.SslProvider;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import io.vertx.core.spi.tls.DefaultSslContextFactory;
import io.vertx.core.spi.tls.SslContextFactory;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import org.jspecify.annotations.Nullable;

/**
 * How to dial a gRPC port over TLS.
 *
 * @param check all that is checked of the server, its name included
 * @param wantsOwn whether to ask for the certificate from Muster's own authority
 * @param identity what to show, at each handshake
 */
public record ClientTls(
        PeerCheck check, boolean wantsOwn, @Nullable Supplier<Identity> identity) {
    /** It is only said in the handshake, and never looked up. */
    static final SNIServerName OWN_NAME = new SNIHostName("muster.internal");

    public static ClientTls trusting(Trust trust) {
        return new ClientTls(trust.ofServers(), !trust.own().isEmpty(), null);
    }

    public ClientTls showing(Supplier<Identity> own) {
        return new ClientTls(check, wantsOwn, own);
    }

    public HttpClientOptions options() {
        var options = new HttpClientOptions()
                .setUseAlpn(true)
                .setAlpnVersions(List.of(HttpVersion.HTTP_2))
                .setVerifyHost(false)
                .setTrustOptions(TrustOptions.wrap(check));
        Ciphers.enable(options);
        Supplier<Identity> own = identity;
        if (own != null) options.setKeyCertOptions(KeyCertOptions.wrap(new LiveKeys(engine -> own.get())));
        return wantsOwn ? options.setSslEngineOptions(new AskingForOwn()) : options;
    }

    /** Vert.x has no option for a name in the handshake that is not the one dialled. */
    private static final class AskingForOwn extends JdkSSLEngineOptions {
        @Override
        public JdkSSLEngineOptions copy() {
            return new AskingForOwn();
        }

        @Override
        public SslContextFactory sslContextFactory() {
            return new DefaultSslContextFactory(SslProvider.JDK, false) {
                @Override
                public SslContextFactory forClient(SNIServerName dialled, String identification) {
                    return super.forClient(OWN_NAME, identification);
                }
            };
        }
    }
}
