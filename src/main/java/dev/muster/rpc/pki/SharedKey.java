package dev.muster.rpc.pki;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.JksOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * Mutual TLS between processes that have one secret. Each derives the same key and certificate from it, and trusts no other.
 * So nothing is handed out, and nothing expires.
 */
public final class SharedKey {
    private static final String ALGORITHM = "Ed25519";

    /** The format wants one. The store never leaves memory. */
    private static final String PASSWORD = "unused";

    private SharedKey() {}

    /** Serves as the key and as what is trusted. The secret has 32 bytes. */
    public static JksOptions of(byte[] secret) {
        try {
            var seed = new Ed25519PrivateKeyParameters(secret);
            PrivateKey key = KeyFactory.getInstance(ALGORITHM)
                    .generatePrivate(new PKCS8EncodedKeySpec(
                            PrivateKeyInfoFactory.createPrivateKeyInfo(seed).getEncoded()));
            var name = new X500Name("CN=Muster member");
            Certificate certificate = new JcaX509CertificateConverter()
                    .getCertificate(new X509v3CertificateBuilder(
                                    name,
                                    BigInteger.ONE,
                                    Date.from(Instant.EPOCH),
                                    Date.from(Instant.parse("9999-12-31T23:59:59Z")),
                                    name,
                                    SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(seed.generatePublicKey()))
                            .build(new JcaContentSignerBuilder(ALGORITHM).build(key)));
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("member", key, PASSWORD.toCharArray(), new Certificate[] {certificate});
            var bytes = new ByteArrayOutputStream();
            store.store(bytes, PASSWORD.toCharArray());
            return new JksOptions().setValue(Buffer.buffer(bytes.toByteArray())).setPassword(PASSWORD);
        } catch (IOException | GeneralSecurityException | OperatorCreationException missing) {
            throw new IllegalStateException("This JDK cannot sign a certificate with Ed25519.", missing);
        }
    }
}
