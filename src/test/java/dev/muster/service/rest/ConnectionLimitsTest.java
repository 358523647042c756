package dev.muster.service.rest;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.StoreBus;
import dev.muster.core.Reply;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Resource;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clients that hold connections, send slowly or do not read. No part answers behind the port, so 503 means let in. */
@Tag("backends")
class ConnectionLimitsTest {
    private static final String TOKEN = "Authorization: Bearer secret";
    private static final String LIST = "GET /api/v1/clusters";

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final List<Wire> wires = new ArrayList<>();
    private int port;

    @AfterEach
    void stop() throws IOException {
        for (Wire wire : wires) wire.close();
        await(vertx.close());
    }

    @Test
    void strangersGiveWayToNewcomersAndATokenHasOnlyItsShare() throws Exception {
        start(Limits.STANDARD, "limits.connections=2", "limits.anonymousTimeout=1h");
        Wire member = connect();
        assertThat(member.head(LIST, TOKEN).reply()).contains(" 503 ");
        Wire oldest = connect();
        assertThat(oldest.head(LIST).reply()).contains(" 401 ");
        assertThat(connect().head(LIST).reply()).contains(" 401 ");

        assertThat(connect().head(LIST, TOKEN).reply()).contains(" 503 ");
        assertThat(oldest.rest()).isEmpty();

        assertThat(connect().head(LIST, TOKEN).reply()).contains(" 429 ", "Retry-After: 1", "limits.connections");
        member.close();
        eventually(() -> assertThat(connect().head(LIST, TOKEN).reply()).contains(" 503 "));
    }

    @Test
    void silentAndTricklingStrangersAreDroppedButNotARequestThatWaits() throws Exception {
        start(Limits.STANDARD, "limits.anonymousTimeout=2s", "limits.idleTimeout=1s");
        Promise<Outcome<Reply>> commit = Promise.promise();
        await(ControllerBus.WRITE.serve(vertx.eventBus(), write -> commit.future()));
        Wire waiting = connect().head("DELETE /api/v1/namespaces/default/workloads/web", TOKEN);
        Wire silent = connect();
        Wire trickling = connect().send("GET /healthz HTTP/1.1\r\nX: ");

        eventually(() -> assertThatIOException().isThrownBy(() -> trickling.send("x")));
        assertThat(silent.rest()).isEmpty();

        commit.complete(new Outcome.Ok<>(new Reply(Reply.Effect.DELETED, null, List.of())));
        assertThat(waiting.rest()).as("answered, and dropped once idle").contains(" 204 ");
    }

    @Test
    void aBodyThatTricklesIsRefusedAndOneWithoutRoomIsNeverAskedFor() throws IOException {
        start(new Limits(10, 150_000, 1, Duration.ofSeconds(2), Duration.ofHours(1)));
        Wire slow = connect().head("POST /api/v1/apply", TOKEN, "Content-Length: 100000", "Expect: 100-continue");
        assertThat(slow.reply()).contains(" 100 ");
        slow.send("kind");

        assertThat(connect()
                        .head("POST /api/v1/apply", TOKEN, "Content-Length: 150001", "Expect: 100-continue")
                        .reply())
                .contains(" 429 ", "Retry-After: 1");
        assertThat(slow.reply()).contains(" 400 ", "too slowly");
    }

    @Test
    void strangersWhoPinMemoryLoseTheirOldestConnections() throws Exception {
        start(Limits.STANDARD, "limits.anonymousTimeout=1h");
        Wire member = connect();
        assertThat(member.head(LIST, TOKEN).reply()).contains(" 503 ");
        String head = "GET /healthz HTTP/1.1\r\n" + "a:b\r\n".repeat(3000);
        Wire first = connect().send(head);
        for (int i = 0; i < 200; i++) connect().send(head);
        assertThat(first.rest()).isEmpty();

        String unread = "GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(20);
        Wire deaf = connect().send(unread);
        deaf.until(" 200 ");
        for (int i = 0; i < 60; i++) connect().send(unread).until(" 200 ");
        eventually(() -> assertThatIOException().isThrownBy(() -> deaf.send("\r\n")));
        assertThat(member.head(LIST, TOKEN).reply()).contains(" 503 ");
    }

    @Test
    void aClientThatReadsItsLargeRepliesIsKept() throws IOException {
        start(Limits.STANDARD);
        Wire reader = connect();
        for (int i = 0; i < 40; i++)
            assertThat(reader.head("GET /docs/swagger-ui-bundle.js").reply()).hasSizeGreaterThan(1_000_000);
    }

    @Test
    void theRateIsForEachCallerAndSparesTheLivenessProbe() throws Exception {
        start(Limits.STANDARD, "limits.requestsPerSecond=1");
        Wire stranger = connect();

        eventually(() -> assertThat(stranger.head("GET /readyz").reply())
                .contains(" 429 ", "Retry-After: 1", "This address sends"));
        assertThat(stranger.head("GET /healthz").reply()).contains(" 200 ");
        Wire member = connect();
        assertThat(member.head(LIST, TOKEN).reply()).contains(" 503 ");
        eventually(() -> assertThat(member.head(LIST, TOKEN).reply()).contains(" 429 ", "This token sends"));
    }

    @Test
    void theListsOfOneTokenReachTheStoreAFewAtATime() throws Exception {
        start(new Limits(6, 0, 1, Duration.ofHours(1), Duration.ofHours(1)));
        Promise<Outcome<Page<Resource>>> page = Promise.promise();
        var asked = new AtomicInteger();
        await(StoreBus.LIST.serve(vertx.eventBus(), query -> {
            asked.incrementAndGet();
            return page.future();
        }));
        for (int i = 0; i < 6; i++) connect().head(LIST, TOKEN);
        List<Wire> listing = List.copyOf(wires);

        eventually(() ->
                assertThat(connect().head("GET /api/v1/whoami", TOKEN).reply()).contains(" 429 "));
        eventually(() -> assertThat(asked).hasValue(4));

        page.complete(new Outcome.Ok<>(new Page<>(List.of(), null, 1)));
        for (Wire wire : listing) assertThat(wire.reply()).contains(" 200 ");
    }

    private void start(Limits limits, String... settings) {
        port = LonePort.open(vertx, limits, settings);
    }

    private Wire connect() throws IOException {
        var wire = new Wire(port);
        wires.add(wire);
        return wire;
    }
}
