package dev.muster.rpc.pki;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;

/**
 * A bearer token that stands in for a client certificate on a port without TLS: the certificate, the time, and the key's
 * signature of both. So an agent joins in the same way on loopback, and keeps its identity when TLS is turned on.
 */
public final class KeyProof {
    public static final String PREFIX = "msc_";

    private static final Duration GOOD_FOR = Duration.ofMinutes(5);
    private static final String ALGORITHM = "SHA256withECDSA";

    private KeyProof() {}

    public static String of(Identity identity, Instant now) {
        String claim = PREFIX + encode(bytes(Identity.pem(identity.chain()))) + "." + now.getEpochSecond();
        try {
            Signature signature = Signature.getInstance(ALGORITHM);
            signature.initSign(identity.key());
            signature.update(bytes(claim));
            return claim + "." + encode(signature.sign());
        } catch (GeneralSecurityException notOurs) {
            throw new IllegalStateException("The key cannot sign with ECDSA.", notOurs);
        }
    }

    public static Shown check(String token, Instant now) throws CertificateException {
        String[] parts = token.substring(PREFIX.length()).split("\\.", -1);
        if (parts.length != 3 || !parts[1].matches("[0-9]{1,12}"))
            throw new CertificateException("the proof of its key is damaged");
        if (Duration.between(Instant.ofEpochSecond(Long.parseLong(parts[1])), now)
                        .abs()
                        .compareTo(GOOD_FOR)
                > 0)
            throw new CertificateException("the proof of its key is too old, or one of the two clocks is wrong");
        try {
            Shown shown = Shown.of(
                    Identity.chainOf(new String(Base64.getUrlDecoder().decode(parts[0]), StandardCharsets.US_ASCII)));
            Signature signature = Signature.getInstance(ALGORITHM);
            signature.initVerify(shown.certificate().getPublicKey());
            signature.update(bytes(token.substring(0, token.lastIndexOf('.'))));
            if (signature.verify(Base64.getUrlDecoder().decode(parts[2]))) return shown;
        } catch (GeneralSecurityException | IllegalArgumentException damaged) {
            throw new CertificateException("the proof of its key is damaged", damaged);
        }
        throw new CertificateException("it does not have the key of its certificate");
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
