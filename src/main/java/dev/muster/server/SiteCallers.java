package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.Settings;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.Shown;
import dev.muster.rpc.site.SiteProtocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which Musters a site obeys, by the authority of the certificate that they show with the token. Unless its settings name
 * them, a site that other machines can reach keeps to the first. Use it from one event loop.
 */
final class SiteCallers {
    static final String FILE = "server.pin";

    private static final Logger LOG = LoggerFactory.getLogger(SiteCallers.class);

    private final Path file;
    private final boolean learns;
    private final List<Pin> known = new ArrayList<>();

    /** Throws {@link StartFailure}. */
    SiteCallers(Settings settings, Path data) throws IOException {
        file = data.resolve(FILE);
        learns = Exposure.hasTls(settings.tls(), settings.site().address());
        String named = settings.tls().trust().server();
        if (named != null) {
            known.addAll(PortKeys.trust("tls.trust.server", named).own());
            if (known.isEmpty())
                throw new StartFailure(
                        "tls.trust.server names no authority of Muster's. Give the server's ca.crt, or the digest that `muster ca --digest` prints.");
        } else if (Files.exists(file)) {
            known.add(Pin.parse(Files.readString(file))
                    .orElseThrow(() -> new StartFailure(
                            "%s is damaged. Delete it, and the site keeps to the next server that has its token."
                                    .formatted(file))));
        }
    }

    /** Why a caller that has shown the token is refused all the same. */
    Optional<String> refusal(SSLSession session) {
        if (known.isEmpty() && !learns) return Optional.empty();
        try {
            Optional<Shown> shown = Shown.in(session);
            // An older server has no certificate, and is served until a newer one has called.
            if (shown.isEmpty()) return known.isEmpty() ? Optional.empty() : refuse("it showed none");
            // A connection may outlive the certificate that it began with.
            shown.get().requireServer(Instant.ofEpochMilli(session.getCreationTime()));
            if (known.isEmpty()) keep(shown.get().authority());
            return known.contains(shown.get().authority())
                    ? Optional.empty()
                    : refuse("the site does not know its authority "
                            + shown.get().authority());
        } catch (CertificateException unfit) {
            return refuse(String.valueOf(unfit.getMessage()));
        }
    }

    /** It blocks, once in the life of a site. */
    private void keep(Pin authority) {
        known.add(authority);
        LOG.info("From now on, this site takes calls only from the Muster with the authority {}", authority);
        try {
            DurableFiles.store(file, authority + "\n");
        } catch (IOException failure) {
            LOG.warn("Cannot write {}: {}. Set tls.trust.server.", file, PrivateFiles.describe(failure));
        }
    }

    private static Optional<String> refuse(String why) {
        return Optional.of("%s: %s. Set tls.trust.server at the site.".formatted(SiteProtocol.UNKNOWN_CALLER, why));
    }
}
