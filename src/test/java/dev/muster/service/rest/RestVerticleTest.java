package dev.muster.service.rest;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.bus.BackupBus;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Envelope;
import dev.muster.bus.MetadataBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.Reply;
import dev.muster.model.Briefing;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.testing.Api;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a healthy server cannot show: parts that fail or hang, and limits that are reached. */
class RestVerticleTest {
    private static final String TOKEN = "Authorization: Bearer secret";
    private static final String DELETE = "DELETE /api/v1/namespaces/default/workloads/web";
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofMillis(50);

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final List<Wire> wires = new ArrayList<>();
    private final AtomicInteger pagesRead = new AtomicInteger();
    private volatile long oldest = 1;
    private volatile long latest;
    private volatile String message = "It changed.";
    private int port;

    @AfterEach
    void stop() throws IOException {
        for (Wire wire : wires) wire.close();
        await(vertx.close());
    }

    @Test
    void aWriteIsUnavailableWhenNobodyListensAndUnknownWhenTheAskFails() throws IOException {
        start(Limits.STANDARD);
        assertThat(request(DELETE).reply())
                .contains(" 503 ", "Retry-After: 1", "\"code\":\"Unavailable\"", "Nothing was done");

        await(ControllerBus.WRITE.serve(vertx.eventBus(), write -> Future.failedFuture("the commit broke off")));
        assertThat(request(DELETE).reply())
                .contains(" 503 ", "Retry-After: 1", "\"code\":\"OutcomeUnknown\"", "the commit broke off");
    }

    @Test
    void readinessNeedsTheStoreAndTheControllerButHealthAndMetricsNeedNeither() throws IOException {
        start(Limits.STANDARD);
        assertThat(request("GET /healthz").reply()).contains(" 200 ");
        assertThat(request("GET /api/v1/clusters").reply()).contains(" 503 ", "The store is not available");
        assertThat(request("GET /metrics").reply())
                .contains("muster_store_up 0", "jvm_memory_used_bytes")
                .doesNotContain("muster_resources{");
        assertThat(request("GET /readyz").reply()).contains(" 503 ", "Retry-After", "store");
        serveEvents();
        assertThat(request("GET /readyz").reply()).contains(" 503 ", "controller");
        await(ControllerBus.READY.serve(vertx.eventBus(), empty -> Future.succeededFuture(true)));
        assertThat(request("GET /readyz").reply()).contains(" 200 ");
    }

    @Test
    void aCallerOfTheMetadataServiceHoldsAndLearnsNothingUntilItIsAdmitted() throws Exception {
        start(new Limits(4, 150_000, 1, NEVER, NEVER));
        var checks = new CopyOnWriteArrayList<Promise<Outcome<Empty>>>();
        await(MetadataBus.ADMIT.serve(vertx.eventBus(), caller -> {
            Promise<Outcome<Empty>> verdict = Promise.promise();
            checks.add(verdict);
            return verdict.future();
        }));
        Wire unsent = request("PUT /metadata/v1/id/db/values", "Content-Length: 100000");
        eventually(() -> assertThat(checks).hasSize(1));
        assertThat(request("GET /metadata/v1/id/db").reply()).contains(" 429 ");
        checks.get(0).complete(new Outcome.Refused<>(new Problem(ErrorCode.UNAUTHENTICATED, "No.", "")));
        assertThat(unsent.reply()).contains(" 401 ");

        Wire early = request("GET /metadata/v1/id/db");
        eventually(() -> assertThat(checks).hasSize(2));
        checks.get(1).complete(new Outcome.Refused<>(new Problem(ErrorCode.UNAVAILABLE, "db.internal is away.", "")));
        assertThat(early.reply()).contains(" 503 ").doesNotContain("db.internal");
    }

    @Test
    void aReaderThatHangsUpGivesItsWaitBack() throws Exception {
        start(Limits.STANDARD);
        var reads = new CopyOnWriteArrayList<MetadataBus.Read>();
        var left = new CopyOnWriteArrayList<String>();
        await(MetadataBus.ADMIT.serve(
                vertx.eventBus(), caller -> Future.succeededFuture(new Outcome.Ok<>(Empty.VALUE))));
        await(MetadataBus.READ.serve(vertx.eventBus(), read -> {
            reads.add(read);
            return Promise.<Outcome<Briefing>>promise().future();
        }));
        await(MetadataBus.LEAVE.serve(vertx.eventBus(), ticket -> {
            left.add(ticket);
            return Future.succeededFuture(new Outcome.Ok<>(Empty.VALUE));
        }));
        Wire reader = request("GET /metadata/v1/id/db?after=1");
        eventually(
                () -> assertThat(reads).extracting(MetadataBus.Read::patience).containsExactly(Duration.ofSeconds(30)));
        reader.close();
        eventually(() -> assertThat(left).containsExactly(reads.get(0).ticket()));
    }

    @Test
    void warningsStayTextAndFitInTheHeaders() throws IOException {
        start(Limits.STANDARD);
        var warnings = new ArrayList<>(List.of("100% \"Köln\"\r\nX: y"));
        IntStream.range(0, 1000).forEach(i -> warnings.add("Warning number " + i));
        await(ControllerBus.WRITE.serve(
                vertx.eventBus(),
                write -> Future.succeededFuture(new Outcome.Ok<>(new Reply(Reply.Effect.DELETED, null, warnings)))));

        assertThat(request(DELETE).reply())
                .contains("Warning: 299 - \"100%25 %22K%C3%B6ln%22%0D%0AX: y\"\r\n", "more warnings")
                .hasSizeLessThan(8000);
    }

    @Test
    void requestsAndLargeBodiesBeyondTheLimitsAreRefusedUntilOthersEnd() throws Exception {
        start(new Limits(2, 150_000, 1, NEVER, NEVER));
        var waiting = new CopyOnWriteArrayList<Promise<Outcome<Reply>>>();
        await(ControllerBus.WRITE.serve(vertx.eventBus(), write -> {
            Promise<Outcome<Reply>> answer = Promise.promise();
            waiting.add(answer);
            return answer.future();
        }));
        String large = " ".repeat(100_000);
        Wire first = request(DELETE, "Content-Length: 100000").send(large);
        eventually(() -> assertThat(waiting).hasSize(1));
        assertThat(request(DELETE, "Content-Length: 100000").send(large).reply())
                .contains(" 429 ", "Retry-After: 1", "large requests");
        request(DELETE);
        eventually(() -> assertThat(waiting).hasSize(2));
        assertThat(request(DELETE).reply()).contains(" 429 ", "Retry-After: 1", "2 requests");
        assertThat(request("GET /healthz").reply()).contains(" 200 ");

        waiting.get(0).complete(new Outcome.Ok<>(new Reply(Reply.Effect.DELETED, null, List.of())));
        assertThat(first.reply()).contains(" 204 ");
        request(DELETE, "Content-Length: 100000").send(large);
        eventually(() -> assertThat(waiting).hasSize(3));
    }

    @Test
    void aClientThatLeavesInMidBodyGivesBackItsPlace() throws Exception {
        start(new Limits(1, 150_000, 1, NEVER, NEVER));
        Wire leaving = request(DELETE, "Content-Length: 100000", "Expect: 100-continue");
        assertThat(leaving.reply()).contains(" 100 ");
        leaving.send(" ".repeat(90_000)).close();

        eventually(() -> assertThat(request(DELETE, "Content-Length: 100000")
                        .send(" ".repeat(100_000))
                        .reply())
                .contains(" 503 "));
    }

    @Test
    void aBodyThatStallsIsRefusedAndItsConnectionClosed() throws IOException {
        start(new Limits(1, 150_000, 1, SOON, SOON));
        assertThat(request("POST /api/v1/apply", "Content-Length: 100")
                        .send("kind")
                        .rest())
                .contains(" 400 ", "The body comes too slowly");
    }

    @Test
    void aCommitWakesAStreamAndASlowReaderMissesNothing() throws IOException {
        start(new Limits(10, 0, 1, NEVER, NEVER));
        serveEvents();
        message = "x".repeat(2000);
        Wire stream = request("GET /api/v1/events/stream");
        assertThat(stream.until(": after 0\n\n")).contains("text/event-stream");

        latest = 4000;
        StoreBus.COMMITTED.publish(vertx.eventBus(), latest);
        for (int id = 1; id <= 4000; id++) {
            stream.until("id: ");
            assertThat(stream.until("\n")).isEqualTo(id + "\n");
        }
    }

    @Test
    void theSweepKeepsAStreamAliveFindsUnannouncedEventsAndEndsItWhenTheyAreGone() throws IOException {
        start(new Limits(10, 0, 1, NEVER, SOON));
        serveEvents();
        Wire stream = request("GET /api/v1/events/stream", "Connection: close");
        stream.until(": keep-alive\n\n");
        latest = 1;
        assertThat(stream.until("}\n\n")).contains("id: 1\ndata: {\"revision\":1,");

        oldest = 10;
        assertThat(stream.rest()).doesNotContain("id: ");
        assertThat(request("GET /api/v1/events/stream", "Last-Event-ID: 1").reply())
                .contains(" 410 ");
    }

    @Test
    void streamsAreBoundedAndOneThatClosesMakesRoom() throws Exception {
        start(new Limits(10, 0, 1, NEVER, NEVER));
        serveEvents();
        Wire first = request("GET /api/v1/events/stream");
        first.until(": after 0");
        assertThat(request("GET /api/v1/events/stream").reply()).contains(" 429 ", "Retry-After: 1");

        first.close();
        eventually(
                () -> assertThat(request("GET /api/v1/events/stream").reply()).contains(" 200 "));
    }

    @Test
    void aStuckReaderHoldsFewPagesAndIsDropped() throws Exception {
        start(new Limits(10, 0, 1, SOON, SOON));
        serveEvents();
        message = "x".repeat(2000);
        latest = 1_000_000;
        Wire stuck = request("GET /api/v1/events/stream?after=0");
        stuck.until(": after 0");

        // Blank lines are allowed between requests, and fail only once the server has let go of the connection.
        eventually(() -> assertThatIOException().isThrownBy(() -> stuck.send("\r\n")));
        assertThat(pagesRead).hasValueLessThan(100);
        assertThat(request("GET /metrics").reply()).contains("muster_event_streams 0");
    }

    @Test
    void aBackupEndsWithAClientThatIsStuckOrGoneAndNeverLooksWholeWhenTheStoreFails() throws Exception {
        start(new Limits(10, 0, 1, Duration.ofSeconds(1), NEVER));
        var tickets = new AtomicLong();
        var closed = new CopyOnWriteArrayList<Long>();
        var piece = new BackupBus.Piece(Buffer.buffer("x".repeat(1 << 18)), false);
        await(BackupBus.OPEN.serve(
                vertx.eventBus(), empty -> Future.succeededFuture(new Outcome.Ok<>(tickets.incrementAndGet()))));
        await(BackupBus.READ.serve(
                vertx.eventBus(),
                ticket -> pagesRead.incrementAndGet() > 1 && ticket > 2
                        ? Future.failedFuture("the database is away")
                        : Future.succeededFuture(piece)));
        await(BackupBus.CLOSE.serve(vertx.eventBus(), ticket -> {
            closed.add(ticket);
            return Future.succeededFuture(Empty.VALUE);
        }));

        Wire stuck = request("GET /api/v1/backup");
        eventually(() -> assertThat(closed).containsExactly(1L));
        eventually(() -> assertThatIOException().isThrownBy(() -> stuck.send("\r\n")));
        assertThat(pagesRead).hasValueLessThan(100);

        try (Wire leaving = request("GET /api/v1/backup")) {
            assertThat(leaving.reply()).contains(" 200 ");
        }
        eventually(() -> assertThat(closed).containsExactly(1L, 2L));

        pagesRead.set(0);
        assertThat(request("GET /api/v1/backup").rest()).contains(" 200 ").endsWith("x\r\n");
        assertThat(request("GET /api/v1/backup").reply()).contains(" 503 ", "the database is away");
    }

    @Test
    void orkasListsFollowEveryPageUpToTheirBound() throws IOException {
        start(Limits.STANDARD);
        var stored = new AtomicInteger(4500);
        var spec = new InstanceSpec(
                "web", "w", 0, 1, "ams", "default", "c", null, Resources.NONE, List.of(), null, null, null);
        await(StoreBus.LIST.serve(vertx.eventBus(), query -> {
            int from = query.cursor() == null ? 0 : Integer.parseInt(query.cursor());
            int to = Math.min(stored.get(), from + query.limit());
            List<Resource> items = IntStream.range(from, to)
                    .<Resource>mapToObj(i -> new Instance(
                            Metadata.of(new Key("default", "web-" + i), Map.of()), spec, InstanceStatus.SCHEDULED))
                    .toList();
            return Future.succeededFuture(
                    new Outcome.Ok<>(new Page<>(items, to < stored.get() ? String.valueOf(to) : null, 1)));
        }));
        var api = new Api("http://127.0.0.1:" + port, "secret");
        assertThat(api.get("/v0/instances").ok()).hasSize(4500).doesNotHaveDuplicates();

        stored.set(OrkaRoutes.MOST_LISTED + 1);
        Api.Answer refused = api.get("/v0/instances");
        assertThat(refused.status()).isEqualTo(413);
        assertThat(refused.json().get("message").asText()).contains("/api/v1/namespaces/default/instances");
    }

    private void start(Limits limits) {
        port = LonePort.open(vertx, limits);
    }

    private Wire request(String methodAndTarget, String... headers) throws IOException {
        var wire = new Wire(port);
        wires.add(wire);
        return wire.head(
                methodAndTarget,
                Stream.concat(Stream.of(TOKEN), Stream.of(headers)).toArray(String[]::new));
    }

    private void serveEvents() {
        await(StoreBus.EVENTS.serve(vertx.eventBus(), query -> Future.succeededFuture(page(query))));
    }

    private Outcome<StoreBus.EventPage> page(StoreBus.EventQuery query) {
        pagesRead.incrementAndGet();
        long head = latest;
        long after = query.after() == null ? Math.max(0, head - query.limit()) : query.after();
        if (after + 1 < oldest)
            return new Outcome.Refused<>(new Problem(ErrorCode.REVISION_GONE, "It is gone.", "List again."));
        long through = Math.min(head, after + query.limit());
        List<Event> events = LongStream.rangeClosed(after + 1, through)
                .mapToObj(revision -> new Event(
                        revision,
                        Instant.EPOCH,
                        EventType.FAILOVER_HELD,
                        null,
                        null,
                        null,
                        null,
                        Event.MUSTER,
                        message,
                        Event.Data.NONE))
                .toList();
        return new Outcome.Ok<>(new StoreBus.EventPage(events, through, head));
    }
}
