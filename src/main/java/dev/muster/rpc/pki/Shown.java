package dev.muster.rpc.pki;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** A peer's certificate, and the {@link Issuer} that really signed it. Whether that one is trusted is for the caller to say. */
public record Shown(X509Certificate certificate, Pin authority) {
    private static final String SERVER_AUTH = "1.3.6.1.5.5.7.3.1";

    public static Shown of(List<X509Certificate> chain) throws CertificateException {
        X509Certificate own = chain.get(0);
        X509Certificate authority = chain.get(chain.size() - 1);
        if (Trust.claimedBy(chain).isEmpty()
                || !own.getIssuerX500Principal().equals(authority.getSubjectX500Principal()))
            throw new CertificateException("its certificate is not from an authority of Muster's");
        try {
            own.verify(authority.getPublicKey());
        } catch (GeneralSecurityException forged) {
            throw new CertificateException("its certificate is not signed by the authority that it names", forged);
        }
        return new Shown(own, Pin.of(authority));
    }

    /** What the client of a session showed, if anything. The signature is checked once for all its calls. */
    public static Optional<Shown> in(@Nullable SSLSession session) throws CertificateException {
        if (session == null) return Optional.empty();
        if (session.getValue(Shown.class.getName()) instanceof Shown known) return Optional.of(known);
        try {
            Shown shown = of(Stream.of(session.getPeerCertificates())
                    .map(X509Certificate.class::cast)
                    .toList());
            session.putValue(Shown.class.getName(), shown);
            return Optional.of(shown);
        } catch (SSLPeerUnverifiedException none) {
            return Optional.empty();
        }
    }

    public String name() {
        return certificate.getSubjectX500Principal().getName().replaceFirst("^CN=", "");
    }

    public void requireCurrent(Instant now) throws CertificateException {
        Instant from = certificate.getNotBefore().toInstant();
        Instant until = certificate.getNotAfter().toInstant();
        if (now.isAfter(until)) throw new CertificateException("its certificate expired at " + until);
        if (now.isBefore(from))
            throw new CertificateException(
                    "its certificate is valid only from %s, so one of the two clocks is wrong".formatted(from));
    }

    /** Agents have certificates from the same authority, and must not pass for their server. */
    public void requireServer(Instant now) throws CertificateException {
        requireCurrent(now);
        if (!Objects.requireNonNullElse(certificate.getExtendedKeyUsage(), List.of())
                .contains(SERVER_AUTH)) throw new CertificateException("its certificate is not that of a server");
    }
}
