package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.model.TlsSettings;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.Renewing;
import dev.muster.rpc.pki.ServerTls;
import dev.muster.rpc.pki.Trust;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the ports of one process show. Its methods block, and throw {@link StartFailure}. */
final class PortKeys {
    private static final Logger LOG = LoggerFactory.getLogger(PortKeys.class);

    private final TlsSettings settings;
    private final @Nullable Issuer issuer;
    private final @Nullable ServerTls tls;

    private PortKeys(TlsSettings settings, @Nullable Issuer issuer, @Nullable ServerTls tls) {
        this.settings = settings;
        this.issuer = issuer;
        this.tls = tls;
    }

    /** For a process none of whose ports has TLS. It loads none of the code for that. */
    static PortKeys none(Settings settings) {
        return new PortKeys(settings.tls(), null, null);
    }

    /** @param data where clients on this machine are told what to trust */
    static PortKeys open(Vertx vertx, Settings settings, Issuer issuer, @Nullable Path data) {
        TlsSettings tls = settings.tls();
        var own = new Renewing(issuer, Exposure.names(settings), tls.lifetime(), InstantSource.system());
        publish(data, DataDirectory.AUTHORITY_FILE, issuer.pem());
        if (tls.certificate() == null || tls.key() == null) {
            publish(data, DataDirectory.CERTIFICATE_FILE, null);
            return new PortKeys(tls, issuer, ServerTls.of(own));
        }
        var files = new CertificateFiles(Path.of(tls.certificate()), Path.of(tls.key()), "tls");
        if (CertificateFiles.end(files.get()).isBefore(Instant.now()))
            LOG.warn(
                    "The certificate in {} expired at {}. Replace it; that needs no restart.",
                    tls.certificate(),
                    CertificateFiles.end(files.get()));
        publish(data, files.get());
        files.watch(vertx, renewed -> publish(data, renewed));
        return new PortKeys(tls, issuer, new ServerTls(files, own));
    }

    /** How to dial what one of the {@code tls.trust} settings is for. Without that setting, it is dialled without TLS. */
    static @Nullable ClientTls dialling(String setting, @Nullable String value) {
        return value == null ? null : ClientTls.trusting(trust(setting, value));
    }

    static Trust trust(String setting, String value) {
        try {
            return Trust.read(value);
        } catch (CertificateException unusable) {
            throw new StartFailure("%s %s.".formatted(setting, unusable.getMessage()), unusable);
        }
    }

    /** Null if that port is plain. */
    @Nullable
    ServerTls at(HostPort listening) {
        Exposure.warnIfPlain(settings, listening);
        return isSecure(listening) ? tls : null;
    }

    boolean isSecure(@Nullable HostPort listening) {
        return tls != null && Exposure.hasTls(settings, listening);
    }

    String url(HostPort listening, HostPort reached) {
        return (isSecure(listening) ? "https://" : "http://") + reached;
    }

    /** This process's own gRPC port. */
    Peer self(HostPort listening, String token) {
        return new Peer(
                Exposure.reachable(listening),
                token,
                issuer != null && isSecure(listening) ? ClientTls.trusting(Trust.of(issuer.pin())) : null);
    }

    @Nullable
    Issuer issuer() {
        return issuer;
    }

    private static void publish(@Nullable Path data, Identity shown) {
        publish(data, DataDirectory.CERTIFICATE_FILE, Identity.pem(List.of(shown.certificate())));
    }

    private static void publish(@Nullable Path data, String name, @Nullable String pem) {
        if (data == null) return;
        try {
            if (pem != null) DurableFiles.store(data.resolve(name), pem);
            else Files.deleteIfExists(data.resolve(name));
        } catch (IOException failure) {
            throw StartFailure.cannotWrite(data, failure);
        }
    }
}
