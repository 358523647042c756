package dev.muster.server;

import dev.muster.rpc.pki.Identity;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyException;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A certificate and its key in PEM files, which are taken anew when they change. While they do not fit, the last pair that did is shown. */
final class CertificateFiles implements Supplier<Identity> {
    private static final Logger LOG = LoggerFactory.getLogger(CertificateFiles.class);
    private static final long LOOK_MILLIS = 1000;

    private final Path certificate;
    private final Path key;
    private final String section;
    private volatile Identity current;
    private List<String> seen;
    private String trouble = "";

    /** Throws {@link StartFailure}. The section is that of the settings which name the files. */
    CertificateFiles(Path certificate, Path key, String section) {
        this.certificate = certificate;
        this.key = key;
        this.section = section;
        seen = List.of(text(certificate), text(key));
        current = parse(seen);
    }

    @Override
    public Identity get() {
        return current;
    }

    /** The listener may block. */
    void watch(Vertx vertx, Consumer<Identity> renewed) {
        vertx.setPeriodic(
                LOOK_MILLIS,
                timer -> vertx.executeBlocking(
                                () -> {
                                    if (look()) renewed.accept(current);
                                    return null;
                                },
                                false)
                        .onFailure(cause -> LOG.warn("{}", cause.getMessage())));
    }

    /** Whether there is a new certificate. */
    synchronized boolean look() {
        try {
            List<String> texts = List.of(text(certificate), text(key));
            if (texts.equals(seen)) return false;
            seen = texts;
            current = parse(texts);
            trouble = "";
            LOG.info("Took the new certificate in {}, which is valid until {}", certificate, end(current));
            return true;
        } catch (StartFailure unusable) {
            String why = String.valueOf(unusable.getMessage());
            if (!why.equals(trouble)) LOG.warn("{} Until then, the earlier certificate is shown.", why);
            trouble = why;
            return false;
        }
    }

    private Identity parse(List<String> texts) {
        try {
            return Identity.read(texts.get(0), texts.get(1));
        } catch (CertificateException unreadable) {
            throw new StartFailure(
                    "Cannot use %s: %s. Give the certificate in PEM, and its issuers' after it."
                            .formatted(certificate, unreadable.getMessage()),
                    unreadable);
        } catch (KeyException unfit) {
            throw new StartFailure(
                    "%s does not hold the key of the first certificate in %s. Give that key: RSA or EC, in PEM, without a password."
                            .formatted(key, certificate),
                    unfit);
        }
    }

    static Instant end(Identity identity) {
        return identity.certificate().getNotAfter().toInstant();
    }

    private String text(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            return new String(input.readNBytes(1 << 20), StandardCharsets.ISO_8859_1);
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot read %1$s: %2$s. Check %3$s.certificate and %3$s.key."
                            .formatted(file, PrivateFiles.describe(failure), section),
                    failure);
        }
    }
}
