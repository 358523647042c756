package dev.muster.server;

import dev.muster.bus.Gate;
import dev.muster.format.Json;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.pki.Certificates;
import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.ServerTls;
import dev.muster.service.grpc.GrpcVerticle;
import dev.muster.service.site.SiteVerticle;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A site as a process of its own. It has no database, and two ports: one for Muster, and one for its agents. */
public final class LoneSite implements AutoCloseable {
    private final Settings settings;
    private final Path wanted;
    private final Verticles verticles = new Verticles();
    private @Nullable DataDirectory data;

    /**
     * What its operator must be told.
     *
     * @param address where it listens for Muster
     * @param agents where it listens for agents; a site of fakes has none
     * @param agentsCa what they must trust, if that port has TLS
     * @param registration the file that registers it
     */
    public record Started(
            HostPort address,
            @Nullable HostPort agents,
            Path agentsToken,
            @Nullable Pin agentsCa,
            Path registration,
            String fingerprint) {}

    public LoneSite(Settings settings, Path data) {
        this.settings = isSimulated(settings) ? settings.withFakes() : settings;
        this.wanted = data;
    }

    /** Throws {@link StartFailure}. */
    public Started start() throws InterruptedException {
        data = DataDirectory.open(wanted);
        try {
            return start(data, new SiteFiles(data.path()));
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot keep the site's files in %s: %s. Name another directory with --data."
                            .formatted(wanted, PrivateFiles.describe(failure)),
                    failure);
        }
    }

    @Override
    public void close() throws IOException {
        verticles.close();
        if (data != null) data.close();
    }

    private Started start(DataDirectory directory, SiteFiles files) throws IOException, InterruptedException {
        Settings.Site site = settings.site();
        var gate = Gate.ofSetting(SiteFiles.TOKEN_FILE, files.token());
        var keys = new SiteKeys(directory.path());
        CertificateFiles own = keys.forMuster(site);
        var callers = new SiteCallers(settings, directory.path());
        Issuer issuer = !isSimulated(settings)
                        && Exposure.hasTls(settings.tls(), settings.grpc().address())
                ? keys.forAgents()
                : null;
        Provider provider =
                Providers.installed().find(Spelling.of(site.provider())).orElseThrow();
        Verticles.await(provider.start(verticles.vertx(), settings));
        verticles.deploy(
                Verticles.Part.SITE,
                new SiteVerticle(settings, provider, cluster(provider, files.identity()), files.memory(), files::keep));
        HostPort agents = isSimulated(settings) ? null : listenForAgents(directory, issuer);

        var port = GrpcVerticle.ofSite(settings, ServerTls.of(own), gate, callers::refusal);
        verticles.listen(Verticles.Part.SITE, port, "Muster", "--set site.address=", site.address());
        var listening = new HostPort(site.address().host(), port.port());
        HostPort advertised = site.advertise() != null ? site.advertise() : Exposure.reachable(listening);
        own.watch(verticles.vertx(), renewed -> register(files, advertised, renewed));
        return new Started(
                listening,
                agents,
                directory.path().resolve(DataDirectory.TOKEN_FILE),
                issuer == null ? null : issuer.pin(),
                register(files, advertised, own.get()),
                Certificates.fingerprint(own.get().certificate()));
    }

    private Path register(SiteFiles files, HostPort advertised, Identity shown) {
        try {
            return files.writeRegistration(
                    settings.site().name(), advertised, Identity.pem(List.of(shown.certificate())));
        } catch (IOException failure) {
            throw StartFailure.cannotWrite(wanted, failure);
        }
    }

    private HostPort listenForAgents(DataDirectory directory, @Nullable Issuer issuer) throws InterruptedException {
        HostPort address = settings.grpc().address();
        PortKeys keys = issuer == null
                ? PortKeys.none(settings)
                : PortKeys.open(verticles.vertx(), settings, issuer, directory.path());
        var port = GrpcVerticle.ofAgents(settings, keys.at(address), new Gate(directory.adminToken()));
        verticles.listen(Verticles.Part.GRPC, port, "gRPC", address);
        return Exposure.reachable(new HostPort(address.host(), port.port()));
    }

    /** The one cluster of the site, as if it were registered here. */
    private Cluster cluster(Provider provider, String identity) {
        String fake = isSimulated(settings)
                ? ", \"fake\": {\"nodes\": " + settings.site().fakeNodes() + "}"
                : "";
        return new Cluster(
                Metadata.of(new Key(Key.DEFAULT_NAMESPACE, settings.site().name()), Map.of())
                        .created(identity, Instant.now()),
                Json.read("{\"provider\": \"" + provider.name() + "\"" + fake + "}", ClusterSpec.class),
                ClusterStatus.registered(provider.name()));
    }

    private static boolean isSimulated(Settings settings) {
        return settings.site().provider() == Settings.Site.Hosts.FAKE;
    }
}
