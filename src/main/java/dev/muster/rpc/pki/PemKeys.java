package dev.muster.rpc.pki;

import dev.muster.model.Confidential;
import dev.muster.rpc.site.Certificates;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;

/** A key pair as PEM text: PKCS #8 and X.509. */
public record PemKeys(Confidential privateKey, String publicKey) {
    /** It blocks. */
    public static PemKeys generate() {
        return of(pair());
    }

    static PemKeys of(KeyPair pair) {
        return new PemKeys(
                new Confidential(
                        Certificates.pem("PRIVATE KEY", pair.getPrivate().getEncoded())),
                Certificates.pem("PUBLIC KEY", pair.getPublic().getEncoded()));
    }

    /** On the curve P-256, which everything reads, and whose keys are a seventh as long as RSA's. */
    static KeyPair pair() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("This JDK cannot make keys on the curve P-256.", missing);
        }
    }
}
