package dev.muster.service.bridge;

import static dev.muster.service.bridge.Bench.NEVER;
import static dev.muster.service.bridge.Bench.SOON;
import static dev.muster.service.bridge.Client.ok;
import static dev.muster.service.bridge.Client.refused;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.bus.ControllerBus;
import dev.muster.core.Reply;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Malformed frames, parts that fail or hang, and limits that are reached. */
class BridgeLimitsTest {
    private final Bench bench = new Bench();

    @AfterEach
    void stop() throws IOException {
        bench.close();
    }

    @Test
    void aMalformedFrameIsToldWhatIsWrongAndTheConnectionGoesOn() throws IOException {
        bench.start();
        Client client = bench.connect();
        String signed = "\"headers\": {\"authorization\": \"Bearer secret\"}";
        Map<String, String> details = Map.ofEntries(
                Map.entry("", "not a JSON object"),
                Map.entry("[1]", "not a JSON object"),
                Map.entry("{\"type\": secret}", "not valid JSON, at line 1"),
                Map.entry("{\"type\": \"ping\", \"body\": {", "not valid JSON"),
                Map.entry("{\"type\": \"ping\"} {}", "goes on after"),
                Map.entry("{}", "type is required"),
                Map.entry("{\"type\": {\"a\": 1}}", "type must be a string"),
                Map.entry("{\"type\": \"ping\", \"type\": \"send\"}", "type is given twice"),
                Map.entry("{\"type\": \"send\", \"dryRun\": true}", "options go in headers"),
                Map.entry("{\"type\": \"send\", \"headers\": [1]}", "headers must be a JSON object"),
                Map.entry("{\"type\": \"send\", \"headers\": {\"name\": [1]}}", "headers.name must be a string"),
                Map.entry("{\"type\": \"send\", \"headers\": {\"a\": 1, \"a\": 2}}", "headers.a is given twice"),
                Map.entry("{\"type\": \"send\", \"body\": \"\\ud800\"}", "surrogate"),
                Map.entry("{\"type\": \"send\", \"address\": \"" + "a".repeat(256) + "\"}", "at most 255"),
                Map.entry("{\"type\": \"send\", \"body\": " + "[".repeat(100_000), "nested too deeply"),
                Map.entry("{\"type\": \"shout\", " + signed + "}", "type must be one of"),
                Map.entry("{\"type\": \"send\", " + signed + "}", "address is required"));
        for (var each : details.entrySet()) {
            client.write(Client.framed(each.getKey().getBytes(UTF_8)));
            assertThat(refused(client.next(), "Invalid").getString("detail"))
                    .contains(each.getValue())
                    .doesNotContain("secret");
        }
        client.write(Client.framed(new byte[] {'{', (byte) 0xFF, '}'}));
        assertThat(refused(client.next(), "Invalid").getString("detail")).contains("UTF-8");
        assertThat(client.ask("getWorkload", null, "name", List.of()).getString("address"))
                .isEqualTo("reply");
        client.hearsOnlyAPong();
    }

    @Test
    void everyDamagedFrameGetsExactlyOneAnswerAndNoneIsABug() throws IOException {
        bench.start();
        Client client = bench.connect();
        byte[] sound = client.frame(
                        "send", "muster.scaleWorkload", JsonObject.of("replicas", 3), "name", "web", "ifMatch", "*")
                .encode()
                .getBytes(UTF_8);
        byte[] marks = "{}[]\":,\\0 -e\0".getBytes(UTF_8);
        var random = new Random(9);
        for (int i = 0; i < 2000; i++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] = marks[random.nextInt(marks.length)];
            client.write(Client.framed(damaged));
            assertThat(client.next().getJsonObject("body").getString("code"))
                    .isIn("Invalid", "Unauthenticated", "NotFound", "Unavailable");
        }
        client.hearsOnlyAPong();
    }

    @Test
    void aBodyArrivesAsWrittenHoweverItsFrameIsCutAndWhereverItLies() throws IOException {
        bench.start();
        var patches = new CopyOnWriteArrayList<String>();
        await(ControllerBus.PATCH.serve(bench.vertx.eventBus(), patch -> {
            patches.add(patch.json());
            return Future.succeededFuture(new Outcome.Ok<>(new Reply(Reply.Effect.CHANGED, null, List.of())));
        }));
        Client client = bench.connect();
        for (int size : new int[] {1, 50_000}) {
            String body = "{ \"a\": 1.10, \"b\": [\"" + "é😀}".repeat(size) + "\"] }";
            byte[] frame = Client.framed(("{\"replyAddress\": \"é😀\", \"body\": " + body
                            + ", \"type\": \"send\", \"send\": true, \"address\": \"muster.patchWorkload\", \"headers\": {\"Authorization\": \"Bearer secret\", \"name\": \"web\"}}")
                    .getBytes(UTF_8));
            for (int i = 0; i < 40; i++) client.write(new byte[] {frame[i]});
            client.write(Arrays.copyOfRange(frame, 40, frame.length));
            assertThat(client.next().getString("address")).isEqualTo("é😀");
            assertThat(patches).last().isEqualTo(body);
        }
    }

    @Test
    void aLengthBeyondTheLimitEndsOnlyItsOwnConnection() throws IOException {
        bench.start();
        Client other = bench.connect();
        other.write(Client.framed(("{\"type\": \"ping\"}" + " ".repeat(Limits.FRAME_BYTES - 16)).getBytes(UTF_8)));
        assertThat(other.next().getString("type")).isEqualTo("pong");
        var clients = new ArrayList<Client>();
        for (byte[] start : List.of(
                Client.framed(new byte[Limits.FRAME_BYTES + 1]),
                new byte[] {-1, -1, -1, -1},
                "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8))) {
            Client client = bench.connect();
            client.write(start);
            refused(client.next(), "TooLarge");
            clients.add(client);
        }
        for (Client client : clients) assertThat(client.next()).isNull();
        other.hearsOnlyAPong();
    }

    @Test
    void aConnectionThatShowsNoValidTokenInTimeIsDismissed() throws IOException {
        bench.start(new Limits(16, 100, 1 << 20, 16, Duration.ofSeconds(2), NEVER, NEVER));
        Client known = bench.connect();
        assertThat(known.exchange(known.frame("ping", null, null)).getString("type"))
                .isEqualTo("pong");
        Client stranger = bench.connect();
        stranger.hearsOnlyAPong();
        refused(stranger.ask("listEvents", null, "authorization", "Bearer wrong"), "Unauthenticated");

        assertThat(refused(stranger.next(), "Unauthenticated").getString("detail"))
                .contains("within 2s");
        assertThat(stranger.next()).isNull();
        known.hearsOnlyAPong();
    }

    @Test
    void connectionsAreBoundedAndStrangersCannotHoldThem() throws Exception {
        bench.start(new Limits(1, 100, 1 << 20, 16, NEVER, NEVER, NEVER));
        Client first = bench.connect();
        ok(first.ask("listEvents", null));
        Client stranger = bench.connect();
        stranger.hearsOnlyAPong();

        Client surplus = bench.connect();
        refused(stranger.next(), "Overloaded");
        assertThat(stranger.next()).isNull();

        assertThat(refused(surplus.ask("listEvents", null), "Overloaded").getString("detail"))
                .contains("connections of this token");
        assertThat(surplus.next()).isNull();
        first.close();
        eventually(() -> assertThat(bench.connect().ask("listEvents", null).getString("type"))
                .isEqualTo("message"));
    }

    @Test
    void requestsInFlightAreBoundedForEachConnectionAndForAll() throws IOException {
        bench.start(new Limits(16, Limits.REQUESTS_OF_ONE + 2, 30_000, 16, NEVER, NEVER, NEVER));
        Promise<Outcome<Reply>> commit = Promise.promise();
        await(ControllerBus.PATCH.serve(bench.vertx.eventBus(), patch -> commit.future()));
        Client eager = bench.connect();
        JsonObject small = eager.frame("send", "muster.patchWorkload", "{}", "name", "web");
        JsonObject large = small.copy().put("body", " ".repeat(20_000) + "{}");
        for (int i = 0; i < Limits.REQUESTS_OF_ONE; i++) eager.send(small);
        assertThat(refused(eager.exchange(small), "Overloaded").getString("detail"))
                .contains("of this connection");

        Client other = bench.connect();
        other.send(large);
        assertThat(refused(other.exchange(large), "Overloaded").getString("detail"))
                .contains("large requests");
        other.send(small);
        assertThat(refused(other.exchange(small), "Overloaded").getString("detail"))
                .contains("66 requests");

        commit.complete(new Outcome.Ok<>(new Reply(Reply.Effect.CHANGED, null, List.of())));
        for (int i = 0; i < Limits.REQUESTS_OF_ONE; i++) ok(eager.next());
        ok(other.next());
        ok(other.next());
        assertThat(ok(eager.exchange(large)).getString("effect")).isEqualTo("changed");
    }

    @Test
    void aClientThatSendsAndNeverReadsIsHeldBackAndThenDropped() throws IOException {
        bench.start(new Limits(16, 100, 1 << 20, 16, NEVER, SOON.multipliedBy(4), SOON));
        Client deaf = bench.connect();
        byte[] emptyFrames = new byte[64 << 10];
        assertThatIOException().isThrownBy(() -> {
            for (int i = 0; i < 1000; i++) deaf.write(emptyFrames);
        });
        bench.connect().hearsOnlyAPong();
    }

    @Test
    void aWriteIsUnavailableWhenNobodyListensAndUnknownWhenTheAskFails() throws IOException {
        bench.start();
        Client client = bench.connect();
        refused(client.ask("deleteWorkload", null, "name", "web"), "Unavailable");
        await(ControllerBus.WRITE.serve(bench.vertx.eventBus(), write -> Future.failedFuture("the commit broke off")));
        refused(client.ask("deleteWorkload", null, "name", "web"), "OutcomeUnknown");
    }
}
