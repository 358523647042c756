package dev.muster.server;

import dev.muster.bus.Envelope;
import dev.muster.model.HostPort;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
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

/** The verticles of one process. Its methods block, and throw {@link StartFailure}. */
final class Verticles implements AutoCloseable {
    /**
     * In the order in which they stop. Requests end first. The controller goes before the connections to agents, so
     * that it never takes our own stop for a cluster's failure.
     */
    enum Part {
        REST,
        BRIDGE,
        SITE,
        CONTROLLER,
        MEMBER,
        COLLECTOR,
        DISPATCHER,
        SCHEDULER,
        AGENT,
        GRPC,
        POST,
        STORE
    }

    /** Enough that no two verticles share one, so that a flooded port holds up no commit or lease. Only those in use get a thread. */
    private static final int EVENT_LOOPS = 128;

    private static final Duration STOPPING = Duration.ofSeconds(10);
    private static final Logger LOG = LoggerFactory.getLogger(Verticles.class);

    private final Vertx vertx;
    private final Map<Part, List<String>> deployments = new EnumMap<>(Part.class);

    Verticles() {
        this(Vertx.vertx(options()));
    }

    Verticles(Vertx fresh) {
        vertx = Envelope.install(fresh);
    }

    static VertxOptions options() {
        // Migrating and loading a large fleet take as long as they take.
        return new VertxOptions()
                .setEventLoopPoolSize(EVENT_LOOPS)
                .setMaxWorkerExecuteTime(10)
                .setMaxWorkerExecuteTimeUnit(TimeUnit.MINUTES);
    }

    Vertx vertx() {
        return vertx;
    }

    @Override
    public void close() {
        deployments.forEach((part, ids) -> ids.forEach(id -> stop(part.name(), vertx.undeploy(id))));
        stop("Vert.x", vertx.close());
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

    void listen(Part part, Deployable verticle, String protocol, HostPort address) throws InterruptedException {
        listen(part, verticle, protocol, "--" + protocol.toLowerCase(Locale.ROOT) + " ", address);
    }

    /** @param option what goes before another address on the command line */
    void listen(Part part, Deployable verticle, String whom, String option, HostPort address)
            throws InterruptedException {
        try {
            deploy(part, verticle);
        } catch (StartFailure failure) {
            if (!(failure.getCause() instanceof IOException cause)) throw failure;
            throw new StartFailure(
                    "Cannot listen for %s at %s: %s. Name a free address of this machine with %sHOST:PORT."
                            .formatted(whom, address, cause.getMessage(), option),
                    cause);
        }
    }

    void deploy(Part part, Deployable verticle) throws InterruptedException {
        deployments.computeIfAbsent(part, none -> new ArrayList<>()).add(await(vertx.deployVerticle(verticle)));
    }

    static <T> T await(Future<T> future) throws InterruptedException {
        return StartFailure.await(future.toCompletionStage().toCompletableFuture());
    }
}
