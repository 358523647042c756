package dev.muster.server;

import static dev.muster.server.Verticles.await;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Gate;
import dev.muster.bus.KeyBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.Terms;
import dev.muster.model.Applied;
import dev.muster.model.HostPort;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Member;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.StoredIssuer;
import dev.muster.server.Verticles.Part;
import dev.muster.service.bridge.BridgeVerticle;
import dev.muster.service.collector.CollectorVerticle;
import dev.muster.service.controller.ControllerVerticle;
import dev.muster.service.dispatcher.DispatcherVerticle;
import dev.muster.service.grpc.AgentService;
import dev.muster.service.grpc.CertificateService;
import dev.muster.service.grpc.GrpcVerticle;
import dev.muster.service.grpc.RelayService;
import dev.muster.service.grpc.ReportService;
import dev.muster.service.rest.RestVerticle;
import dev.muster.service.scheduler.SchedulerVerticle;
import dev.muster.service.store.BackupVerticle;
import dev.muster.service.store.Database;
import dev.muster.service.store.StoreVerticle;
import io.vertx.core.Deployable;
import io.vertx.core.eventbus.EventBus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of Muster in one process, or one member of several. Close it also when its start has failed: that stops whatever did start. */
public final class Server implements AutoCloseable {
    /** Where a started server is reached from this machine. A member has only those whose parts it runs. */
    public record Addresses(
            @Nullable HostPort http,
            @Nullable HostPort grpc,
            @Nullable HostPort bridge,
            boolean httpTls) {
        public String url() {
            return (httpTls ? "https://" : "http://") + Objects.requireNonNull(http);
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final Settings settings;
    private final @Nullable Enrolment enrolment;
    private final DataDirectory data;
    private final DatabaseStart database;
    private @Nullable Verticles started;
    private PortKeys keys;
    private @Nullable Peer self;

    /**
     * Takes the directory, and sets the embedded database going: it starts while the verticles do.
     *
     * @param enrolment for a member of a clustered control plane
     */
    public Server(Settings settings, Path directory, @Nullable Enrolment enrolment) {
        Database outside = DatabaseStart.outside(settings);
        this.settings = settings;
        this.enrolment = enrolment;
        keys = PortKeys.none(settings);
        data = DataDirectory.open(directory);
        database = new DatabaseStart(outside, data.path().resolve("postgres"));
    }

    /**
     * Returns when writes are taken. Throws {@link StartFailure}.
     *
     * @param withoutKey whether to go on though the database was encrypted with another key
     */
    public Addresses start(boolean withoutKey) throws InterruptedException {
        started = enrolment == null ? new Verticles() : enrolment.network(data);
        var gate = Gate.ofServer(data.adminToken());
        Providers providers = Providers.installed();
        for (Provider provider : providers.all())
            await(provider.start(verticles().vertx(), settings));

        // The authority is in the database. Without TLS, the ports open while that starts.
        boolean secure = Stream.of(
                        settings.http().address(),
                        settings.grpc().address(),
                        settings.bridge().address())
                .anyMatch(address -> Exposure.hasTls(settings.tls(), address));
        if (secure) {
            startStore(withoutKey);
            keys = PortKeys.open(
                    verticles().vertx(),
                    settings,
                    await(new StoredIssuer(verticles().vertx()).get()),
                    data.path());
        }
        HostPort grpc = runs(Member.Part.GRPC) ? startGrpc(gate, providers) : null;
        HostPort http = runs(Member.Part.REST) ? startRest(gate) : null;
        var addresses = new Addresses(
                reachable(http),
                reachable(grpc),
                runs(Member.Part.BRIDGE) ? startBridge(gate) : null,
                keys.isSecure(http));
        if (runs(Member.Part.SCHEDULER)) startScheduler();
        for (String name : dispatchers())
            verticles().deploy(Part.DISPATCHER, new DispatcherVerticle(name, settings, providers));
        if (!secure) startStore(withoutKey);
        if (http != null) verticles().deploy(Part.REST, new TlsDesk(settings, enrolment == null ? grpc : null));
        self = grpc == null ? null : keys.self(grpc, data.adminToken());
        if (self != null && runs(Member.Part.COLLECTOR) && settings.collector().address() == null)
            verticles().deploy(Part.COLLECTOR, new CollectorVerticle(settings, providers, self));
        if (runs(Member.Part.CONTROLLER))
            verticles().deploy(Part.CONTROLLER, new ControllerVerticle(settings, providers, seat(http)));
        if (enrolment != null) enrolment.enter(verticles(), data, database.await(), http, grpc);
        while (!await(ControllerBus.READY.ask(bus(), Empty.VALUE).otherwise(false))) Thread.sleep(10);
        if (http != null) data.announce(addresses.url());
        return addresses;
    }

    private List<String> dispatchers() {
        return enrolment == null ? settings.dispatchers().names() : enrolment.dispatchers();
    }

    private boolean runs(Member.Part part) {
        return enrolment == null || enrolment.runs(part);
    }

    private HostPort startGrpc(Gate gate, Providers providers) throws InterruptedException {
        var grpc = new GrpcVerticle(
                settings,
                keys.at(settings.grpc().address()),
                gate,
                List.of(
                        AgentService::new,
                        owner -> new CertificateService(owner, settings.tls().lifetime()),
                        owner -> new ReportService(owner.eventBus()),
                        owner -> new RelayService(owner, settings, providers)));
        verticles().listen(Part.GRPC, grpc, "gRPC", settings.grpc().address());
        return new HostPort(settings.grpc().address().host(), grpc.port());
    }

    private HostPort startRest(Gate gate) throws InterruptedException {
        var rest = new RestVerticle(settings, gate, keys.at(settings.http().address()), dispatchers());
        verticles().listen(Part.REST, rest, "HTTP", settings.http().address());
        return new HostPort(settings.http().address().host(), rest.port());
    }

    private @Nullable HostPort startBridge(Gate gate) throws InterruptedException {
        HostPort address = settings.bridge().address();
        if (address == null) return null;
        var bridge = new BridgeVerticle(address, keys.at(address), gate, settings.limits());
        verticles().listen(Part.BRIDGE, bridge, "the event bus bridge", "--set bridge.address=", address);
        return Exposure.reachable(new HostPort(address.host(), bridge.port()));
    }

    private void startScheduler() throws InterruptedException {
        ClientTls tls =
                PortKeys.dialling("tls.trust.scheduler", settings.tls().trust().scheduler());
        verticles().deploy(Part.SCHEDULER, new SchedulerVerticle(settings.scheduler(), settings.dial(), tls));
    }

    private void startStore(boolean withoutKey) throws InterruptedException {
        verticles()
                .deploy(
                        Part.STORE,
                        new StoreVerticle(
                                settings,
                                database.await(),
                                data.vault(),
                                enrolment == null ? null : enrolment.process()));
        verticles().deploy(Part.STORE, new BackupVerticle(database.await(), data.vault()));
        if (enrolment != null) enrolment.checkKeys(verticles(), data);
        await(KeyBus.CLAIM.ask(bus(), withoutKey));
    }

    /** Another program's collector is never shown the administrator's token. */
    private ControllerVerticle.Seat seat(@Nullable HostPort listening) {
        HostPort http = Objects.requireNonNullElse(listening, settings.http().address());
        HostPort foreign = settings.collector().address();
        Peer collector = foreign != null
                ? new Peer(
                        foreign,
                        settings.collector().token(),
                        PortKeys.dialling(
                                "tls.trust.collector", settings.tls().trust().collector()))
                : enrolment == null ? self : null;
        HostPort own = enrolment == null ? Exposure.reachable(http) : enrolment.advertised(http);
        Issuer issuer = keys.issuer();
        boolean vouches = keys.isSecure(http) && settings.tls().certificate() == null;
        return new ControllerVerticle.Seat(
                enrolment != null, collector, keys.url(http, own), issuer != null && vouches ? issuer.pem() : null);
    }

    private static @Nullable HostPort reachable(@Nullable HostPort listening) {
        return listening == null ? null : Exposure.reachable(listening);
    }

    private Verticles verticles() {
        return Objects.requireNonNull(started);
    }

    private EventBus bus() {
        return verticles().vertx().eventBus();
    }

    /** As the administrator. Throws {@link StartFailure} when the documents are refused as a whole. */
    public Applied apply(List<Manifest> manifests) throws InterruptedException {
        var request = new ControllerBus.Apply(manifests, Ownership.NONE, Terms.of(Principal.ADMINISTRATOR), null);
        return StartFailure.unless(await(ControllerBus.APPLY.ask(bus(), request)));
    }

    boolean has(Resource resource) throws InterruptedException {
        var lookup = new StoreBus.Lookup(resource.kind(), resource.key());
        return await(StoreBus.GET.ask(bus(), lookup)) instanceof Outcome.Ok<Resource>;
    }

    List<Instance> instancesOf(String workload) throws InterruptedException {
        var query = new StoreBus.ListQuery(
                Kind.INSTANCE, Key.DEFAULT_NAMESPACE, List.of(), workload, null, null, 100, null);
        return StartFailure.unless(await(StoreBus.LIST.ask(bus(), query))).items().stream()
                .map(Instance.class::cast)
                .toList();
    }

    void deployAgent(Deployable agent) throws InterruptedException {
        verticles().deploy(Part.AGENT, agent);
    }

    /** The digest of Muster's own authority, if a port has TLS. */
    public Optional<Pin> authority() {
        return Optional.ofNullable(keys.issuer()).map(Issuer::pin);
    }

    /** Its own gRPC port, as the administrator. */
    Peer self() {
        return Objects.requireNonNull(self);
    }

    DataDirectory data() {
        return data;
    }

    @Override
    public void close() {
        try (data;
                database) {
            if (started != null) started.close();
        } catch (IOException failure) {
            LOG.warn("The server did not stop cleanly: {}", PrivateFiles.describe(failure));
        }
    }
}
