package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.Settings;
import dev.muster.rpc.pki.CertifiedKey;
import dev.muster.rpc.site.Certificates;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.time.Duration;
import javax.net.ssl.X509KeyManager;

/**
 * What a site proves itself with. Its methods block, and throw {@link StartFailure}.
 *
 * @param certificate the site's own, without those of its issuers
 */
record SiteKeys(KeyCertOptions tls, Certificate certificate) {
    private static final String CERTIFICATE_FILE = "site.crt";
    private static final String KEY_FILE = "site.key";

    /** Those that the settings name, else those in the data directory, which are made if there is no certificate. */
    static SiteKeys open(Vertx vertx, Settings.Site settings, Path data) {
        if (settings.certificate() != null && settings.key() != null)
            return read(vertx, Path.of(settings.certificate()), Path.of(settings.key()));
        if (!Files.exists(data.resolve(CERTIFICATE_FILE))) {
            try {
                make(data);
            } catch (IOException failure) {
                throw new StartFailure(
                        "Cannot store a certificate in %s: %s. Give the site one with site.certificate and site.key."
                                .formatted(data, PrivateFiles.describe(failure)),
                        failure);
            }
        }
        return read(vertx, data.resolve(CERTIFICATE_FILE), data.resolve(KEY_FILE));
    }

    String pem() {
        try {
            return Certificates.pem("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static SiteKeys read(Vertx vertx, Path certificateFile, Path keyFile) {
        String pem = text(certificateFile);
        Certificate own;
        try {
            own = Certificates.read(pem).get(0);
        } catch (CertificateException unreadable) {
            throw new StartFailure(
                    "Cannot use %s: %s. Give the site's certificate in PEM."
                            .formatted(certificateFile, unreadable.getMessage()),
                    unreadable);
        }
        var tls = new PemKeyCertOptions().setCertValue(Buffer.buffer(pem)).setKeyValue(Buffer.buffer(text(keyFile)));
        if (!fits(vertx, tls, own)) {
            throw new StartFailure(
                    "%s does not hold the key of the first certificate in %s. Give that key: RSA or EC, in PEM, without a password."
                            .formatted(keyFile, certificateFile));
        }
        return new SiteKeys(tls, own);
    }

    /** Otherwise the site would start, and every handshake would fail without a word of why. */
    private static boolean fits(Vertx vertx, KeyCertOptions tls, Certificate own) {
        String kind = own.getPublicKey().getAlgorithm();
        try {
            var keys = (X509KeyManager) tls.getKeyManagerFactory(vertx).getKeyManagers()[0];
            PrivateKey key = keys.getPrivateKey(keys.chooseServerAlias(kind, null, null));
            Signature signature = Signature.getInstance(kind.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(own.getPublicKey());
            return signature.verify(signed);
        } catch (Exception unusable) {
            return false;
        }
    }

    private static String text(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            return new String(input.readNBytes(1 << 20), StandardCharsets.ISO_8859_1);
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot read %s: %s. A site needs its certificate and its key: see site.certificate and site.key."
                            .formatted(file, PrivateFiles.describe(failure)),
                    failure);
        }
    }

    /** The certificate is stored last, so a start that breaks off begins again. */
    private static void make(Path data) throws IOException {
        CertifiedKey made = CertifiedKey.server("muster-site", Duration.ofDays(36_500));
        DurableFiles.store(data.resolve(KEY_FILE), made.key().text());
        DurableFiles.store(data.resolve(CERTIFICATE_FILE), made.certificate());
    }
}
