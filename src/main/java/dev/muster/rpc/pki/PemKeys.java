package dev.muster.rpc.pki;

import dev.muster.model.Confidential;
import java.math.BigInteger;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;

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

    /** The same for the same seed. */
    static KeyPair pair(byte[] seed) {
        X9ECParameters curve = CustomNamedCurves.getByName("secp256r1");
        BigInteger secret = new BigInteger(1, seed)
                .mod(curve.getN().subtract(BigInteger.ONE))
                .add(BigInteger.ONE);
        var point = curve.getG().multiply(secret).normalize();
        try {
            AlgorithmParameters named = AlgorithmParameters.getInstance("EC");
            named.init(new ECGenParameterSpec("secp256r1"));
            ECParameterSpec parameters = named.getParameterSpec(ECParameterSpec.class);
            KeyFactory keys = KeyFactory.getInstance("EC");
            return new KeyPair(
                    keys.generatePublic(new ECPublicKeySpec(
                            new ECPoint(
                                    point.getAffineXCoord().toBigInteger(),
                                    point.getAffineYCoord().toBigInteger()),
                            parameters)),
                    keys.generatePrivate(new ECPrivateKeySpec(secret, parameters)));
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("This JDK cannot make keys on the curve P-256.", missing);
        }
    }
}
