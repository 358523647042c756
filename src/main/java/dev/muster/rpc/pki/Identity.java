package dev.muster.rpc.pki;

import dev.muster.model.Confidential;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** A key, its certificate, and then those of its issuers. */
public record Identity(PrivateKey key, List<X509Certificate> chain) {
    public Identity {
        chain = List.copyOf(chain);
    }

    /** The two may be one text. Throws {@link CertificateException} for the first, and {@link KeyException} for the second. */
    public static Identity read(String certificates, String key) throws CertificateException, KeyException {
        List<X509Certificate> chain = chainOf(certificates);
        try {
            var identity = new Identity(keyOf(key, chain.get(0).getPublicKey().getAlgorithm()), chain);
            if (identity.fits()) return identity;
        } catch (GeneralSecurityException unusable) {
            throw new KeyException("it does not hold the key of the first certificate", unusable);
        }
        throw new KeyException("it does not hold the key of the first certificate");
    }

    public static List<X509Certificate> chainOf(String pem) throws CertificateException {
        return Certificates.read(pem).stream().map(X509Certificate.class::cast).toList();
    }

    public static String pem(List<X509Certificate> certificates) {
        return certificates.stream().map(Identity::pem).collect(Collectors.joining());
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    /** The certificates and then the key. */
    public Confidential whole() {
        return new Confidential(pem(chain) + Certificates.pem("PRIVATE KEY", key.getEncoded()));
    }

    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().getName();
    }

    static PrivateKey keyOf(String pem, String algorithm) throws GeneralSecurityException {
        try (var parser = new PEMParser(new StringReader(pem))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                if (block instanceof PEMKeyPair pair) block = pair.getPrivateKeyInfo();
                if (block instanceof PrivateKeyInfo key)
                    return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
            }
        } catch (IOException | RuntimeException damaged) {
            throw new KeyException("it is damaged", damaged);
        }
        throw new KeyException("it holds no key in PEM that is without a password");
    }

    private static String pem(X509Certificate certificate) {
        try {
            return Certificates.pem("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Otherwise every handshake would fail without a word of why. */
    private boolean fits() throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate().getPublicKey());
        return signature.verify(signed);
    }
}
