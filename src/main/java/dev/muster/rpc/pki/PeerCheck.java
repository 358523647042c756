package dev.muster.rpc.pki;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** One verdict on a peer's certificates, in place of the six methods that the JDK asks for. */
public final class PeerCheck extends X509ExtendedTrustManager {
    public interface Verdict {
        /** The handshake proves that the peer has the key of the first certificate, and of no other. */
        void check(List<X509Certificate> chain, String authType, @Nullable SSLEngine engine)
                throws CertificateException;
    }

    private final Verdict verdict;

    public PeerCheck(Verdict verdict) {
        this.verdict = verdict;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        verdict.check(List.of(chain), authType, engine);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        verdict.check(List.of(chain), authType, null);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        verdict.check(List.of(chain), authType, null);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        verdict.check(List.of(chain), authType, engine);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        verdict.check(List.of(chain), authType, null);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        verdict.check(List.of(chain), authType, null);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
