package dev.muster.server;

import static dev.muster.server.Verticles.await;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Gate;
import dev.muster.bus.StoreBus;
import dev.muster.core.Terms;
import dev.muster.model.Applied;
import dev.muster.model.HostPort;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.server.Verticles.Part;
import dev.muster.service.bridge.BridgeVerticle;
import dev.muster.service.collector.CollectorVerticle;
import dev.muster.service.controller.ControllerVerticle;
import dev.muster.service.dispatcher.DispatcherVerticle;
import dev.muster.service.grpc.AgentService;
import dev.muster.service.grpc.GrpcVerticle;
import dev.muster.service.grpc.RelayService;
import dev.muster.service.grpc.ReportService;
import dev.muster.service.rest.RestVerticle;
import dev.muster.service.scheduler.SchedulerVerticle;
import dev.muster.service.store.BackupVerticle;
import dev.muster.service.store.Database;
import dev.muster.service.store.StoreVerticle;
import io.vertx.core.Deployable;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of Muster in one process. Close it also when its start has failed: that stops whatever did start. */
public final class Server implements AutoCloseable {
    /** Where a started server is reached from this machine. */
    public record Addresses(
            HostPort http, HostPort grpc, @Nullable HostPort bridge) {
        public String url() {
            return "http://" + http;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final Settings settings;
    private final DataDirectory data;
    private final DatabaseStart database;
    private final Verticles verticles;
    private final Vertx vertx;

    /** Takes the directory, and sets the embedded database going: it starts while the verticles do. */
    public Server(Settings settings, Path directory) {
        Database outside = DatabaseStart.outside(settings);
        this.settings = settings;
        data = DataDirectory.open(directory);
        database = new DatabaseStart(outside, data.path().resolve("postgres"));
        verticles = new Verticles();
        vertx = verticles.vertx();
    }

    /** Returns when writes are taken. Throws {@link StartFailure}. */
    public Addresses start() throws InterruptedException {
        var gate = new Gate(data.adminToken());
        Providers providers = Providers.installed();
        for (Provider provider : providers.all()) await(provider.start(vertx, settings));

        var grpc = new GrpcVerticle(
                settings,
                gate,
                List.of(
                        AgentService::new,
                        owner -> new ReportService(owner.eventBus(), gate),
                        owner -> new RelayService(owner, settings, providers)));
        verticles.listen(Part.GRPC, grpc, "gRPC", settings.grpc().address());
        var rest = new RestVerticle(settings, gate);
        verticles.listen(Part.REST, rest, "HTTP", settings.http().address());
        var addresses = new Addresses(
                Verticles.reachable(settings.http().address(), rest.port()),
                Verticles.reachable(settings.grpc().address(), grpc.port()),
                startBridge(gate));
        verticles.deploy(Part.SCHEDULER, new SchedulerVerticle(settings.scheduler(), settings.dial()));
        for (String name : settings.dispatchers().names())
            verticles.deploy(Part.DISPATCHER, new DispatcherVerticle(name, settings, providers));
        verticles.deploy(Part.STORE, new StoreVerticle(settings, database.await(), data.vault()));
        verticles.deploy(Part.STORE, new BackupVerticle(database.await(), data.vault()));
        deployControl(providers, new Peer(addresses.grpc(), data.adminToken()), addresses.url());
        while (!await(ControllerBus.READY.ask(vertx.eventBus(), Empty.VALUE).otherwise(false))) Thread.sleep(10);
        announce(addresses);
        return addresses;
    }

    private @Nullable HostPort startBridge(Gate gate) throws InterruptedException {
        HostPort address = settings.bridge().address();
        if (address == null) return null;
        var bridge = new BridgeVerticle(address, gate);
        verticles.listen(Part.BRIDGE, bridge, "the event bus bridge", "--set bridge.address=", address);
        return Verticles.reachable(address, bridge.port());
    }

    /** Another program's collector is never shown the administrator's token. */
    private void deployControl(Providers providers, Peer self, String url) throws InterruptedException {
        HostPort foreign = settings.collector().address();
        Peer collector =
                foreign == null ? self : new Peer(foreign, settings.collector().token());
        if (foreign == null) verticles.deploy(Part.COLLECTOR, new CollectorVerticle(settings, providers, self));
        verticles.deploy(Part.CONTROLLER, new ControllerVerticle(settings, providers, collector, url));
    }

    /** As the administrator. Throws {@link StartFailure} when the documents are refused as a whole. */
    public Applied apply(List<Manifest> manifests) throws InterruptedException {
        var request = new ControllerBus.Apply(manifests, Ownership.NONE, Terms.of(Gate.ADMINISTRATOR), null);
        return StartFailure.unless(await(ControllerBus.APPLY.ask(vertx.eventBus(), request)));
    }

    boolean has(Resource resource) throws InterruptedException {
        var lookup = new StoreBus.Lookup(resource.kind(), resource.key());
        return await(StoreBus.GET.ask(vertx.eventBus(), lookup)) instanceof Outcome.Ok<Resource>;
    }

    List<Instance> instancesOf(String workload) throws InterruptedException {
        var query = new StoreBus.ListQuery(
                Kind.INSTANCE, Key.DEFAULT_NAMESPACE, List.of(), workload, null, null, 100, null);
        return StartFailure.unless(await(StoreBus.LIST.ask(vertx.eventBus(), query))).items().stream()
                .map(Instance.class::cast)
                .toList();
    }

    void deployAgent(Deployable agent) throws InterruptedException {
        verticles.deploy(Part.AGENT, agent);
    }

    DataDirectory data() {
        return data;
    }

    @Override
    public void close() {
        try (data;
                database) {
            verticles.close();
        } catch (IOException failure) {
            LOG.warn("The server did not stop cleanly: {}", PrivateFiles.describe(failure));
        }
    }

    private void announce(Addresses addresses) {
        try {
            data.announce(addresses.url());
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot write to %s: %s.".formatted(data.path(), PrivateFiles.describe(failure)), failure);
        }
    }
}
