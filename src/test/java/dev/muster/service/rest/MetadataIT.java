package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The metadata service, called with just what a real process was given. Every reply is held to the contract. */
@Tag("backends")
class MetadataIT {
    private static final String SPEC = """
            {'spec': {'payload': {'stage': 'live'}, 'dependencies': {'startupOrders': [{'aliases': ['db', 'api']}]},
             'components': [
              {'alias': 'db', 'exports': ['password'], 'max': 3, 'autoscale': {'requestsInFlight': 10}, 'placement': {'where': {'provider': ['fake']}},
               'run': {'container': {'image': 'db'}, 'ports': [{'name': 'sql'}], 'stop': {'delay': '0s'}}},
              {'alias': 'api', 'placement': {'where': {'provider': ['nodes']}}, 'run': {'stop': {'delay': '0s'}, 'process': {'command':
               ['sh', '-c', 'echo $MUSTER_METADATA_URL/$MUSTER_APPLICATION_ID $MUSTER_ALIAS $MUSTER_APPLICATION_KEY; exec sleep 600']}}}]}}""";

    @RegisterExtension
    final SharedServer server = new SharedServer();

    @TempDir
    Path temporary;

    private record Given(String path, String key) {}

    @Test
    void aKeyOpensItsOwnApplicationUntilItIsRotatedOrTheApplicationIsGone() throws IOException {
        server.readyCluster("east", "fake");
        server.send("PUT", "clusters/host", "{'spec': {'provider': 'nodes'}}").ok();
        try (var agent = server.process().agent("host", temporary, "--namespace", server.namespace())) {
            server.await("clusters/host", "/status/phase", "Ready");
            try {
                server.send("PUT", "applications/shop", SPEC).ok();
                server.send("PUT", "applications/blog", SPEC).ok();
                Given shop = given("shop");
                readsPublishesAndWaits(shop);
                aRepeatedPublicationUndoesNoLaterOne(shop);
                strangersLearnNothing(shop, given("blog"));
                pushedMetricsScaleAPart(shop);
                endsWithTheApplication(rotated(shop));
                assertThat(server.process().api().events()
                                + server.process().output()
                                + agent.output()
                                + server.get("secrets").body()
                                + server.get("workloads").body())
                        .doesNotContain(shop.key(), "hunter2");
            } finally {
                for (String name : List.of("shop", "blog")) server.send("DELETE", "applications/" + name, null);
                eventually(() -> assertThat(server.names("instances")).isEmpty());
            }
        }
    }

    private void readsPublishesAndWaits(Given shop) throws IOException {
        JsonNode first = call(shop, "GET", "/api", null).ok();
        assertThat(first.at("/payload/stage").asText()).isEqualTo("live");
        assertThat(first.at("/dependencies/db/addresses/0/cluster").asText()).isEqualTo("east");
        String after = "/api?after=" + first.get("version").asText();
        assertThat(call(shop, "GET", after + "&wait=1", null).ok()).isEqualTo(first);
        refused(call(shop, "GET", after + "&wait=301", null), 400, "Invalid");
        refused(call(shop, "GET", "/nobody", null), 404, "NotFound");
        refused(call(shop, "PUT", "/db/values", "{'values': {'other': 'hunter2'}}"), 400, "Invalid");
        assertThat(call(shop, "PUT", "/db/values", "{'values': {'password': ['hunter2']}}")
                        .body())
                .contains("Invalid")
                .doesNotContain("hunter2");

        try (Wire waiting = waitingFor(shop, "api")) {
            assertThat(call(shop, "PUT", "/db/values", "{'values': {'password': 'hunter2'}}")
                            .status())
                    .isEqualTo(204);
            assertThat(waiting.reply()).contains(" 200 ", "\"password\":\"hunter2\"");
        }
        assertThat(call(shop, "GET", after, null)
                        .ok()
                        .at("/dependencies/db/values/password")
                        .asText())
                .isEqualTo("hunter2");
    }

    private void aRepeatedPublicationUndoesNoLaterOne(Given shop) {
        Supplier<Integer> first = () -> server.send(
                        "PUT",
                        shop.path() + "/db/values",
                        "{'values': {'password': 'older'}}",
                        "Authorization",
                        "Bearer " + shop.key(),
                        "Idempotency-Key",
                        "once")
                .status();
        assertThat(first.get()).isEqualTo(204);
        assertThat(call(shop, "PUT", "/db/values", "{'values': {'password': 'hunter2'}}")
                        .status())
                .isEqualTo(204);
        assertThat(first.get()).isEqualTo(204);
        assertThat(call(shop, "GET", "/db", null).ok().at("/values/password").asText())
                .isEqualTo("hunter2");
    }

    private void strangersLearnNothing(Given shop, Given blog) {
        JsonNode refusal = refused(
                call(new Given("/metadata/v1/unknown", shop.key()), "GET", "/api", null), 401, "Unauthenticated");
        for (String key : List.of("wrong", blog.key(), server.process().token())) {
            var stranger = new Given(shop.path(), key);
            assertThat(List.of(
                            call(stranger, "GET", "/api?after=x&wait=300", null),
                            call(stranger, "GET", "/nobody", null),
                            call(stranger, "PUT", "/db/values", "{'values': {'password': 'other'}}"),
                            call(stranger, "POST", "/db/metrics", "{")))
                    .allSatisfy(answer -> assertThat(answer.json()).isEqualTo(refusal));
        }
        refused(
                server.send("GET", "applications", null, "Authorization", "Bearer " + shop.key()),
                401,
                "Unauthenticated");
        assertThat(call(blog, "GET", "/api", null).ok().at("/dependencies/db/values"))
                .isEmpty();
    }

    private void pushedMetricsScaleAPart(Given shop) {
        String push = "{'instance': '%s', 'metrics': {'requestsInFlight': 25}}";
        refused(call(shop, "POST", "/db/metrics", "{'metrics': {'requestsInFlight': 25}}"), 400, "Invalid");
        refused(call(shop, "POST", "/db/metrics", push.formatted(instanceOf("blog.db"))), 404, "NotFound");
        assertThat(call(shop, "POST", "/db/metrics", push.formatted(instanceOf("shop.db")))
                        .status())
                .isEqualTo(204);
        server.await("workloads/shop.db", "/status/ready", "3");
        assertThat(call(shop, "GET", "/api", null).ok().at("/dependencies/db/addresses"))
                .hasSize(3);
    }

    private Given rotated(Given old) throws IOException {
        try (Wire waiting = waitingFor(old, "db")) {
            server.send("POST", "applications/shop/rotate-key", null).ok();
            assertThat(waiting.reply()).contains(" 401 ");
        }
        Given renewed = given("shop");
        assertThat(renewed.key()).isNotEqualTo(old.key());
        refused(call(old, "GET", "/api", null), 401, "Unauthenticated");
        assertThat(call(renewed, "GET", "/db", null).ok().at("/values/password").asText())
                .isEqualTo("hunter2");
        return renewed;
    }

    private void endsWithTheApplication(Given shop) throws IOException {
        try (Wire waiting = waitingFor(shop, "db")) {
            assertThat(server.send("DELETE", "applications/shop", null).status())
                    .isEqualTo(202);
            assertThat(waiting.reply()).contains(" 401 ");
        }
        refused(call(shop, "GET", "/api", null), 401, "Unauthenticated");
        refused(server.get("applications/shop"), 404, "NotFound");
    }

    /** What the application's process printed. */
    private Given given(String application) {
        eventually(() -> assertThat(server.get("applications/" + application)
                        .ok()
                        .get("status")
                        .toString())
                .contains("\"phase\":\"Active\"")
                .doesNotContain("\"updating\":true", "Starting", "Waiting"));
        return eventuallyGet(() -> {
            String[] words = server.get("instances/" + instanceOf(application + ".api") + "/logs")
                    .body()
                    .strip()
                    .split(" ", -1);
            assertThat(words).hasSize(3).contains("api");
            assertThat(words[0]).startsWith(server.process().url() + "/metadata/v1/");
            return new Given(URI.create(words[0]).getPath(), words[2]);
        });
    }

    private String instanceOf(String workload) {
        List<String> names = server.names("instances?workload=" + workload);
        assertThat(names).hasSize(1);
        return names.get(0);
    }

    /** The wire gives up long before the wait would end, so an answer means that the reader was woken. */
    private Wire waitingFor(Given given, String alias) throws IOException {
        String version =
                call(given, "GET", "/" + alias, null).ok().get("version").asText();
        Wire wire = server.wire()
                .head(
                        "GET " + given.path() + "/" + alias + "?wait=300&after=" + version,
                        "Authorization: Bearer " + given.key());
        // This goes the same way behind it, so by its answer the reader is waiting.
        call(given, "GET", "/" + alias, null).ok();
        return wire;
    }

    private Api.Answer call(Given given, String method, String rest, String body) {
        return server.send(method, given.path() + rest, body, "Authorization", "Bearer " + given.key());
    }
}
