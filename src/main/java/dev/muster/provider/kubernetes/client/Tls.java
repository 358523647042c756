package dev.muster.provider.kubernetes.client;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** Whom a connection trusts, and the certificate that it shows. Certificates and the key are PEM text. */
record Tls(
        @Nullable String authority,
        @Nullable String serverName,
        boolean trustsAll,
        @Nullable String certificate,
        @Nullable Confidential key) {

    static Tls of(Credentials.Kubernetes credentials) {
        return new Tls(
                credentials.certificateAuthority(),
                credentials.tlsServerName(),
                credentials.insecureSkipTlsVerify(),
                credentials.clientCertificate(),
                credentials.clientKey());
    }

    Tls showing(String otherCertificate, Confidential otherKey) {
        return new Tls(authority, serverName, trustsAll, otherCertificate, otherKey);
    }

    HttpClientOptions options() {
        var options = new HttpClientOptions()
                .setTrustAll(trustsAll)
                .setVerifyHost(!trustsAll)
                .setForceSni(serverName != null);
        if (authority != null && !trustsAll) options.setTrustOptions(trust(authority));
        if (certificate != null && key != null) options.setKeyCertOptions(identity(certificate, key));
        return options;
    }

    /**
     * Blocks, and throws {@link Unusable}. Left to the handshake, these faults would look like a broken connection, and so
     * like an outage.
     */
    void check(Vertx vertx) {
        if (authority != null) {
            try {
                trust(authority).getTrustManagerFactory(vertx);
            } catch (Exception unreadable) {
                throw new Unusable("Its certificateAuthority cannot be read as X.509 certificates.");
            }
        }
        if (certificate == null) return;
        if (key == null) throw new Unusable("Its credentials have a clientCertificate, but no clientKey.");
        boolean paired;
        try {
            paired = isPair((X509KeyManager)
                    identity(certificate, key).getKeyManagerFactory(vertx).getKeyManagers()[0]);
        } catch (Exception unreadable) {
            throw new Unusable("Its client certificate and key cannot be read as a pair. "
                    + "The key must be an RSA or EC key without a password.");
        }
        if (!paired) throw new Unusable("Its client key does not belong to its client certificate.");
    }

    private static boolean isPair(X509KeyManager keys) throws GeneralSecurityException {
        String alias = keys.chooseClientAlias(new String[] {"RSA", "EC"}, null, null);
        PrivateKey key = keys.getPrivateKey(alias);
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(keys.getCertificateChain(alias)[0].getPublicKey());
        return signature.verify(signed);
    }

    private static PemTrustOptions trust(String authority) {
        return new PemTrustOptions().addCertValue(Buffer.buffer(authority));
    }

    private static PemKeyCertOptions identity(String certificate, Confidential key) {
        return new PemKeyCertOptions().setCertValue(Buffer.buffer(certificate)).setKeyValue(Buffer.buffer(key.text()));
    }
}
