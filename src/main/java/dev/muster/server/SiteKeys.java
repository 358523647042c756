package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.Settings;
import dev.muster.rpc.PeerText;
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
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.X509KeyManager;

/**
 * What a site proves itself with. Its methods block, and throw {@link StartFailure}.
 *
 * @param certificate the site's own, without those of its issuers
 */
record SiteKeys(KeyCertOptions tls, Certificate certificate) {
    private static final String CERTIFICATE_FILE = "site.crt";
    private static final String KEY_FILE = "site.key";
    private static final String ALIAS = "site";

    /** keytool wants one. What guards the key is the mode of its folder. */
    private static final String PASSWORD = "transient";

    /** Those that the settings name, else those in the data directory, which are made if there is no certificate. */
    static SiteKeys open(Vertx vertx, Settings.Site settings, Path data) throws InterruptedException {
        if (settings.certificate() != null && settings.key() != null)
            return read(vertx, Path.of(settings.certificate()), Path.of(settings.key()));
        if (!Files.exists(data.resolve(CERTIFICATE_FILE))) {
            try {
                make(data);
            } catch (IOException | GeneralSecurityException failure) {
                throw new StartFailure(
                        "Cannot make a certificate with the JDK's keytool: %s. Give the site one with site.certificate and site.key."
                                .formatted(failure.getMessage()),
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
    private static void make(Path data) throws IOException, GeneralSecurityException, InterruptedException {
        Path workshop = data.resolve("site.keytool");
        DurableFiles.deleteTree(workshop);
        try {
            Path made = PrivateFiles.directory(workshop).resolve("site.p12");
            runKeytool(made);
            KeyStore store = KeyStore.getInstance(made.toFile(), PASSWORD.toCharArray());
            byte[] key = store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded();
            DurableFiles.store(data.resolve(KEY_FILE), Certificates.pem("PRIVATE KEY", key));
            DurableFiles.store(
                    data.resolve(CERTIFICATE_FILE),
                    Certificates.pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded()));
        } finally {
            DurableFiles.deleteTree(workshop);
        }
    }

    private static void runKeytool(Path store) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                store.toString(),
                "-alias",
                ALIAS,
                "-storepass",
                PASSWORD));
        command.addAll(List.of(
                ("-J-XX:TieredStopAtLevel=1 -genkeypair -storetype PKCS12 -keyalg EC -groupname secp256r1 -validity 36500"
                                + " -dname CN=muster-site -ext SAN=dns:muster-site")
                        .split(" ")));
        Path output = store.resolveSibling("output");
        Process keytool = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            keytool.getOutputStream().close();
            if (!keytool.waitFor(2, TimeUnit.MINUTES)) throw new IOException("it did not end within 2m");
            if (keytool.exitValue() != 0)
                throw new IOException(PeerText.tidy(text(output).strip()));
        } finally {
            keytool.destroyForcibly();
        }
    }
}
