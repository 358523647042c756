package dev.muster.service.bridge;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.Envelope;
import dev.muster.bus.Gate;
import dev.muster.bus.StoreBus;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.HostPort;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** A bridge on a real socket, before a feed of numbered events that a test can grow, prune and take away. */
final class Bench implements AutoCloseable {
    static final Duration NEVER = Duration.ofHours(1);
    static final Duration SOON = Duration.ofMillis(50);

    final Vertx vertx = Envelope.install(Vertx.vertx());
    final AtomicInteger pagesRead = new AtomicInteger();
    volatile long oldest = 1;
    volatile long latest;
    volatile boolean away;
    volatile String message = "It changed.";

    private final List<Client> clients = new ArrayList<>();
    private int port;

    void start() {
        start(new Limits(16, 1000, 1 << 20, 100, NEVER, NEVER, NEVER));
    }

    void start(Limits limits) {
        await(StoreBus.EVENTS.serve(vertx.eventBus(), this::page));
        var bridge = new BridgeVerticle(new HostPort("127.0.0.1", 0), null, new Gate("secret"), limits, 1_000_000);
        await(vertx.deployVerticle(bridge));
        port = bridge.port();
    }

    Client connect() throws IOException {
        var client = new Client(port, "secret");
        clients.add(client);
        return client;
    }

    void commit(long revision) {
        latest = revision;
        StoreBus.COMMITTED.publish(vertx.eventBus(), revision);
    }

    /** Even revisions are about the name "even", and the others about "odd". */
    private Future<Outcome<StoreBus.EventPage>> page(StoreBus.EventQuery query) {
        pagesRead.incrementAndGet();
        if (away) return Future.failedFuture("the database is away");
        long head = latest;
        long after = query.after() == null ? Math.max(0, head - query.limit()) : query.after();
        if (after + 1 < oldest || after > head)
            return Future.succeededFuture(
                    new Outcome.Refused<>(new Problem(ErrorCode.REVISION_GONE, "It is gone.", "List again.")));
        long through = Math.min(head, after + query.limit());
        List<Event> events = LongStream.rangeClosed(after + 1, through)
                .mapToObj(revision -> new Event(
                        revision,
                        Instant.EPOCH,
                        EventType.WORKLOAD_CHANGED,
                        Kind.WORKLOAD,
                        "default",
                        revision % 2 == 0 ? "even" : "odd",
                        "uid",
                        Event.MUSTER,
                        message,
                        Event.Data.NONE))
                .filter(event -> query.name() == null || query.name().equals(event.name()))
                .toList();
        return Future.succeededFuture(new Outcome.Ok<>(new StoreBus.EventPage(events, through, head)));
    }

    @Override
    public void close() throws IOException {
        for (Client client : clients) client.close();
        await(vertx.close());
    }
}
