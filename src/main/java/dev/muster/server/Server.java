package dev.muster.server;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Envelope;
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
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.service.collector.CollectorVerticle;
import dev.muster.service.controller.ControllerVerticle;
import dev.muster.service.dispatcher.DispatcherVerticle;
import dev.muster.service.grpc.AgentService;
import dev.muster.service.grpc.GrpcVerticle;
import dev.muster.service.rest.RestVerticle;
import dev.muster.service.scheduler.SchedulerVerticle;
import dev.muster.service.store.Database;
import dev.muster.service.store.StoreVerticle;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of Muster in one process. Close it also when its start has failed: that stops whatever did start. */
public final class Server implements AutoCloseable {
    /**
     * In the order in which they stop. Requests end first. The controller goes before the connections to agents, so
     * that it never takes our own stop for a cluster's failure.
     */
    private enum Part {
        REST,
        CONTROLLER,
        COLLECTOR,
        DISPATCHER,
        SCHEDULER,
        AGENT,
        GRPC,
        STORE
    }

    /** Where a started server is reached from this machine. */
    public record Addresses(HostPort http, HostPort grpc) {
        public String url() {
            return "http://" + http;
        }
    }

    private static final Duration STOPPING = Duration.ofSeconds(10);
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final Settings settings;
    private final DataDirectory data;
    private final DatabaseStart database;
    private final Vertx vertx;
    private final Map<Part, List<String>> deployments = new EnumMap<>(Part.class);

    /** Takes the directory, and sets the embedded database going: it starts while the verticles do. */
    public Server(Settings settings, Path directory) {
        Database outside = DatabaseStart.outside(settings);
        this.settings = settings;
        data = DataDirectory.open(directory);
        database = new DatabaseStart(outside, data.path().resolve("postgres"));
        vertx = Envelope.install(Vertx.vertx(new VertxOptions()
                // Migrating and loading a large fleet take as long as they take.
                .setMaxWorkerExecuteTime(10)
                .setMaxWorkerExecuteTimeUnit(TimeUnit.MINUTES)));
    }

    /** Returns when writes are taken. Throws {@link StartFailure}. */
    public Addresses start() throws InterruptedException {
        var gate = new Gate(data.adminToken());
        Providers providers = Providers.installed();
        for (Provider provider : providers.all()) await(provider.start(vertx, settings));

        var grpc = new GrpcVerticle(settings, gate, List.of(AgentService::new));
        listen(Part.GRPC, grpc, "gRPC", settings.grpc().address());
        var rest = new RestVerticle(settings, gate);
        listen(Part.REST, rest, "HTTP", settings.http().address());
        var addresses = new Addresses(
                reachable(settings.http().address(), rest.port()),
                reachable(settings.grpc().address(), grpc.port()));
        deploy(Part.SCHEDULER, new SchedulerVerticle());
        for (String name : settings.dispatchers().names())
            deploy(Part.DISPATCHER, new DispatcherVerticle(name, settings, providers));
        deploy(Part.STORE, new StoreVerticle(settings, database.await()));
        deployControl(providers, new Peer(addresses.grpc(), data.adminToken()));

        while (!await(ControllerBus.READY.ask(vertx.eventBus(), Empty.VALUE).otherwise(false))) Thread.sleep(10);
        announce(addresses);
        return addresses;
    }

    /** Another program's collector is never shown the administrator's token. */
    private void deployControl(Providers providers, Peer self) throws InterruptedException {
        HostPort foreign = settings.collector().address();
        Peer collector =
                foreign == null ? self : new Peer(foreign, settings.collector().token());
        if (foreign == null) deploy(Part.COLLECTOR, new CollectorVerticle(settings, providers, self));
        deploy(Part.CONTROLLER, new ControllerVerticle(settings, providers, collector));
    }

    /** As the administrator. Throws {@link StartFailure} when the documents are refused as a whole. */
    public Applied apply(List<Manifest> manifests) throws InterruptedException {
        var request = new ControllerBus.Apply(manifests, Terms.of(Gate.ADMINISTRATOR), null);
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
        deploy(Part.AGENT, agent);
    }

    DataDirectory data() {
        return data;
    }

    @Override
    public void close() {
        try (data;
                database) {
            deployments.forEach((part, ids) -> ids.forEach(id -> stop(part.name(), vertx.undeploy(id))));
            stop("Vert.x", vertx.close());
        } catch (IOException failure) {
            LOG.warn("The server did not stop cleanly: {}", PrivateFiles.describe(failure));
        }
    }

    private static void stop(String what, Future<Void> stopped) {
        try {
            stopped.toCompletionStage().toCompletableFuture().get(STOPPING.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException failure) {
            LOG.warn("{} did not stop cleanly: {}", what, failure.toString());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void listen(Part part, Deployable verticle, String protocol, HostPort address) throws InterruptedException {
        try {
            deploy(part, verticle);
        } catch (StartFailure failure) {
            if (!(failure.getCause() instanceof IOException cause)) throw failure;
            throw new StartFailure(
                    "Cannot listen for %s at %s: %s. Name a free address of this machine with --%s HOST:PORT."
                            .formatted(protocol, address, cause.getMessage(), protocol.toLowerCase(Locale.ROOT)),
                    cause);
        }
    }

    private void deploy(Part part, Deployable verticle) throws InterruptedException {
        deployments.computeIfAbsent(part, none -> new ArrayList<>()).add(await(vertx.deployVerticle(verticle)));
    }

    private void announce(Addresses addresses) {
        try {
            data.announce(addresses.url());
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot write to %s: %s.".formatted(data.path(), PrivateFiles.describe(failure)), failure);
        }
    }

    /** What listens on every address is dialled on loopback. */
    static HostPort reachable(HostPort listening, int port) {
        return new HostPort(
                switch (listening.host()) {
                    case "0.0.0.0" -> "127.0.0.1";
                    case "::" -> "::1";
                    default -> listening.host();
                },
                port);
    }

    private static <T> T await(Future<T> future) throws InterruptedException {
        return StartFailure.await(future.toCompletionStage().toCompletableFuture());
    }
}
