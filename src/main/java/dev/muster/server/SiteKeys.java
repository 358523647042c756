package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.Settings;
import dev.muster.rpc.pki.CertifiedKey;
import dev.muster.rpc.pki.Issuer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;

/** What a site proves itself with. Its methods block, and throw {@link StartFailure}. */
record SiteKeys(Path data) {
    private static final String CERTIFICATE_FILE = "site.crt";
    private static final String KEY_FILE = "site.key";
    private static final String AUTHORITY_FILE = "authority.pem";

    /** Those that the settings name, else those in the data directory, which are made if there is no certificate. */
    CertificateFiles forMuster(Settings.Site settings) throws IOException {
        if (settings.certificate() != null && settings.key() != null)
            return new CertificateFiles(Path.of(settings.certificate()), Path.of(settings.key()), "site");
        if (!Files.exists(data.resolve(CERTIFICATE_FILE))) {
            CertifiedKey made = CertifiedKey.server("muster-site", Duration.ofDays(36_500));
            // The certificate is stored last, so a start that breaks off begins again.
            DurableFiles.store(data.resolve(KEY_FILE), made.key().text());
            DurableFiles.store(data.resolve(CERTIFICATE_FILE), made.certificate());
        }
        return new CertificateFiles(data.resolve(CERTIFICATE_FILE), data.resolve(KEY_FILE), "site");
    }

    /** The site's own authority, which is made if there is none. */
    Issuer forAgents() throws IOException {
        Path file = data.resolve(AUTHORITY_FILE);
        if (!Files.exists(file))
            DurableFiles.store(file, Issuer.create().whole().text());
        try {
            return Issuer.read(Files.readString(file));
        } catch (GeneralSecurityException damaged) {
            throw new StartFailure(
                    "%s is damaged. Restore it, or delete it and give the agents the new --ca.".formatted(file),
                    damaged);
        }
    }
}
