package dev.muster.provider.proxy;

import dev.muster.rpc.CallFailed;
import dev.muster.rpc.site.Certificates;
import io.vertx.grpc.common.GrpcStatus;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts a site only if its own certificate is one of those on record. Issuers, names and dates play no part. A refusal
 * ends the handshake, so no call is ever sent to another.
 */
final class Pins extends X509ExtendedTrustManager {
    private final Route route;
    private final List<String> onRecord;

    Pins(Route route) throws CertificateException {
        this.route = route;
        this.onRecord = Certificates.read(route.certificate()).stream()
                .map(Certificates::fingerprint)
                .toList();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        // The handshake proves that the peer has the key of the first, and of no other.
        String shown = Certificates.fingerprint(chain[0]);
        if (onRecord.contains(shown)) return;
        throw new CertificateException(new CallFailed(
                GrpcStatus.UNAUTHENTICATED,
                ("The certificate of the site at %s does not match, so nothing was sent to it. If the site has a new one, "
                                + "confirm its fingerprint there, and put it in spec.proxy.certificate; if not, check spec.address. "
                                + "SHA-256 shown: %s. On record: %s.")
                        .formatted(route.address(), shown, String.join(", ", onRecord))));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("Pins are for dialling only.");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
