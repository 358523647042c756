package dev.muster.provider.proxy;

import dev.muster.rpc.CallFailed;
import dev.muster.rpc.pki.Certificates;
import dev.muster.rpc.pki.PeerCheck;
import io.vertx.grpc.common.GrpcStatus;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Trusts a site only if its own certificate is one of those on record. Issuers, names and dates play no part. A refusal
 * ends the handshake, so no call is ever sent to another.
 */
final class Pins implements PeerCheck.Verdict {
    private final Route route;
    private final List<String> onRecord;

    Pins(Route route) throws CertificateException {
        this.route = route;
        this.onRecord = Certificates.read(route.certificate()).stream()
                .map(Certificates::fingerprint)
                .toList();
    }

    @Override
    public void check(List<X509Certificate> chain, String authType, @Nullable SSLEngine engine)
            throws CertificateException {
        String shown = Certificates.fingerprint(chain.get(0));
        if (onRecord.contains(shown)) return;
        throw new CertificateException(new CallFailed(
                GrpcStatus.UNAUTHENTICATED,
                ("The certificate of the site at %s does not match, so nothing was sent to it. If the site has a new one, "
                                + "confirm its fingerprint there, and put it in spec.proxy.certificate; if not, check spec.address. "
                                + "SHA-256 shown: %s. On record: %s.")
                        .formatted(route.address(), shown, String.join(", ", onRecord))));
    }
}
