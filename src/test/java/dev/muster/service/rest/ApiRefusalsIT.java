package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.multipart;
import static dev.muster.service.rest.SharedServer.refused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input gets a problem document that names the cause, and stores nothing. */
@Tag("backends")
class ApiRefusalsIT {
    private static final String CLUSTER = "{'spec': {'provider': 'external'}}";
    private static final String APPLY = "/api/v1/apply";

    @RegisterExtension
    final SharedServer api = new SharedServer();

    @AfterEach
    void nothingWasStored() {
        assertThat(api.get("/api/v1/events?namespace=" + api.namespace()).ok().get("items"))
                .isEmpty();
    }

    @Test
    void everyRouteButTheOpenOnesWantsAToken() {
        JsonObject paths = Contract.document().getJsonObject("paths");
        for (String path : paths.fieldNames()) {
            if (!path.startsWith("/api/") && !path.equals("/metrics")) continue;
            for (String method : paths.getJsonObject(path).fieldNames()) {
                if (method.equals("parameters")) continue;
                Api.Answer answer = api.send(
                        method.toUpperCase(Locale.ROOT),
                        path.replaceAll("\\{\\w+}", "x"),
                        null,
                        "Authorization",
                        "Bearer wrong");
                refused(answer, 401, "Unauthenticated");
                assertThat(answer.headers().firstValue("WWW-Authenticate").orElse(""))
                        .startsWith("Bearer");
            }
        }
    }

    @Test
    void theTokenAndTheSizeAreCheckedBeforeABodyIsSent() throws IOException {
        assertThat(exchange("POST " + APPLY, "Content-Length: 1000")).contains(" 401 ", "no bearer token");
        try (Wire wire = api.wire().head("POST " + APPLY, "Content-Length: 1000", "Expect: 100-continue")) {
            assertThat(wire.rest()).startsWith("HTTP/1.1 401");
        }
        assertThat(exchange("POST " + APPLY, api.authorization(), "Content-Length: " + (Limits.APPLY_BYTES + 1)))
                .contains(" 413 ", "64 MiB");
    }

    @Test
    void anOversizeBodyIsRefusedWithOrWithoutALengthAndTheConnectionStaysUsable() throws IOException {
        String large = " ".repeat(Limits.RESOURCE_BYTES + 1);
        refused(api.send("PUT", "clusters/a", large), 413, "TooLarge");
        try (Wire wire =
                api.wire().head("PUT " + api.path("clusters/a"), api.authorization(), "Transfer-Encoding: chunked")) {
            wire.send(Integer.toHexString(large.length()) + "\r\n" + large + "\r\n0\r\n\r\n");
            assertThat(wire.reply()).contains(" 413 ", "1 MiB");
            assertThat(wire.head("GET /healthz").reply()).contains(" 200 ");
        }
        assertThat(api.send("POST", APPLY + "?dryRun", document("a", "external") + large)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aPathLeadsToItsRouteHoweverItIsSpelled() {
        for (String path : List.of(
                "/api/v1/summary/",
                "/api//v1/summary",
                "/api/v1/./summary",
                "/api/v1/a/../summary",
                "/api/v1/a/%2e%2e/summary",
                "/api/v1/%73ummary"))
            assertThat(api.process().api().get(path).ok().has("clusters"))
                    .as(path)
                    .isTrue();
    }

    @Test
    void unknownRoutesAndMethodsAreProblems() {
        for (String path :
                List.of("/index", "/api/v1/nodes", "/api/v2/clusters", "clusters/a/explode", "/docs/other.js"))
            refused(api.get(path), 404, "NotFound");
        Map.of(
                        "instances",
                        "GET",
                        "/api/v1/clusters",
                        "GET",
                        "clusters/a",
                        "DELETE, GET, PATCH, PUT",
                        "/healthz/",
                        "GET")
                .forEach((path, allowed) -> {
                    Api.Answer answer = api.send("POST", path, "{}");
                    refused(answer, 405, "MethodNotAllowed");
                    assertThat(answer.headers().firstValue("Allow")).contains(allowed);
                });
        refused(api.get("instances/none/logs"), 404, "NotFound");
        refused(api.send("POST", "workloads/none/scale", "{'replicas': 1}"), 404, "NotFound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clusters?limit=0                                | limit
            clusters?limit=5001                             | limit
            clusters?limit=99999999999999999999             | limit
            clusters?limit=1&limit=2                        | limit
            clusters?limt=1                                 | limt
            clusters?workload=web                           | workload
            clusters?phase=Running                          | phase
            clusters?cursor=%25%ff                          | cursor
            clusters?cursor=a%00                            | cursor
            clusters?selector=a+in+(                        | selector
            instances?cluster=a%20b                         | cluster
            instances/a/logs?lines=-1                       | lines
            clusters/a%00b                                  | name
            clusters/a%2Fb                                  | name
            /api/v1/namespaces/%ff/clusters                 | namespace
            /api/v1/events?after=soon                       | after
            /api/v1/events/stream?kind=Pod                  | kind
            """)
    void aBadParameterIsNamed(String target, String parameter) {
        assertThat(invalid(api.get(target))).isEqualTo(parameter);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PUT    | clusters/a             | {'spec': {}}                                          | spec.provider
            PUT    | clusters/a             | {'spec': {'provider': 'nowhere'}}                     | spec.provider
            PUT    | clusters/a             | {'spec': {'provider': 'fake', 'regoin': 'eu'}}        | spec.regoin
            PUT    | clusters/a             | spec: {provider: fake, capacity: {cpu: lots}}         | spec.capacity.cpu
            PUT    | clusters/a             | {metadata: {name: b}, spec: {provider: fake}}         | metadata.name
            POST   | workloads              | {metadata: {name: a}, spec: {run: {}}}                | spec.run
            POST   | workloads/a/scale      | {'replicas': -1}                                      | replicas
            POST   | workloads/a/scale      | {}                                                    | replicas
            POST   | instances/a/report     | {'phase': 'Lost'}                                     | phase
            PUT    | clusters/a?dryRun=nope | {'spec': {'provider': 'fake'}}                        | dryRun
            PUT    | clusters/a?dryrun=true | {'spec': {'provider': 'fake'}}                        | dryrun
            DELETE | clusters/a?force=1     |                                                       | force
            """)
    void aBadFieldIsNamed(String method, String target, String body, String path) {
        assertThat(invalid(api.send(method, target, body))).isEqualTo(path);
    }

    @Test
    void badHeadersAreNamed() {
        Map.of("If-Match", "unquoted", "If-None-Match", "*", "Idempotency-Key", "k".repeat(256))
                .forEach((header, value) -> assertThat(invalid(api.send("PUT", "clusters/a", CLUSTER, header, value)))
                        .isEqualTo(header));
        assertThat(invalid(api.send("POST", APPLY, document("a", "external"), "If-Match", "*")))
                .isEqualTo("If-Match");
        assertThat(invalid(api.send("GET", "/api/v1/events/stream", null, "Last-Event-ID", "x")))
                .isEqualTo("Last-Event-ID");
        for (String type :
                List.of("application/xml", "multipart/form-data; boundary=b", "application/json; charset=utf-16")) {
            refused(api.send("PUT", "clusters/a", CLUSTER, "Content-Type", type), 415, "UnsupportedMediaType");
        }
        refused(api.send("PUT", "clusters/a", CLUSTER, "Content-Encoding", "gzip"), 415, "UnsupportedMediaType");
        refused(
                api.send("PATCH", "clusters/a", "[]", "Content-Type", "application/json-patch+json"),
                415,
                "UnsupportedMediaType");
    }

    @Test
    void bodiesThatAreNoDocumentsAreInvalid() throws IOException {
        for (String body : List.of("", "{", "[]", "null", "\0", "[".repeat(50_000), "a: &a [*a]")) {
            refused(api.send("PUT", "clusters/a", body), 400, "Invalid");
            refused(api.send("POST", APPLY, body), 400, "Invalid");
        }
        refused(api.send("DELETE", "clusters/a", "{'dryRun': true}"), 400, "Invalid");
        for (String method : List.of("PUT ", "PATCH ")) {
            try (Wire wire =
                    api.wire().head(method + api.path("clusters/a"), api.authorization(), "Content-Length: 4")) {
                assertThat(wire.send("a: \u00c3").reply()).contains(" 400 ", "UTF-8");
            }
        }
    }

    @Test
    void oneInvalidFileStopsAWholeApplyAndIsNamed() {
        String[] type = {"Content-Type", "multipart/form-data; boundary=\"b\""};
        String body =
                multipart("b", "good.yaml", document("a", "external"), "sites/köln; a=b.yaml", document("b", "[]"));
        JsonNode error =
                refused(api.send("POST", APPLY, body, type), 400, "Invalid").at("/errors/0");
        assertThat(error.get("file").asText()).isEqualTo("sites/köln; a=b.yaml");
        assertThat(error.get("line").asInt()).isEqualTo(4);

        String good = multipart("b", "good.yaml", document("a", "external"));
        for (String broken : List.of(
                "",
                "--b--",
                good.replace("--b--", ""),
                good.replace("name='file'", "name='f'"),
                good.replace("\r\n\r\n", "\r\n"))) {
            assertThat(refused(api.send("POST", APPLY, broken, type), 400, "Invalid")
                            .get("detail")
                            .asText())
                    .contains("multipart");
        }
        refused(api.send("POST", APPLY, good, "Content-Type", "multipart/form-data"), 400, "Invalid");
    }

    @Test
    void brokenHttpGetsAProblemToo() throws IOException {
        for (String target : List.of(api.path("clusters/%zz"), api.path("clusters?selector=100%"), "/%")) {
            assertThat(exchange("GET " + target, api.authorization()))
                    .contains(" 400 ", "application/problem+json", "%25");
        }
        assertThat(exchange("GET /" + "a".repeat(Reception.LONGEST_HEAD)))
                .contains(" 413 ", "application/problem+json");
        assertThat(exchange("OPTIONS *")).contains(" 404 ", "application/problem+json");
        assertThat(exchange("PUT " + api.path("clusters/a"), api.authorization(), "Content-Length: many"))
                .contains(" 400 ", "application/problem+json");
        for (String request : List.of(
                "Hello\r\n\r\n", "GET /healthz HTTP/1.1\r\n\r\n", "GET /healthz HTTP/1.1\r\nHost: a b:c\r\n\r\n")) {
            try (Wire wire = api.wire()) {
                assertThat(wire.send(request).reply()).contains(" 400 ", "application/problem+json");
            }
        }
    }

    private String exchange(String methodAndTarget, String... headers) throws IOException {
        try (Wire wire = api.wire()) {
            return wire.head(methodAndTarget, headers).reply();
        }
    }

    private String document(String name, String provider) {
        return "apiVersion: muster/v1\nkind: Cluster\nmetadata: {name: %s, namespace: %s}\nspec: {provider: %s}\n"
                .formatted(name, api.namespace(), provider);
    }

    private static String invalid(Api.Answer answer) {
        return refused(answer, 400, "Invalid").at("/errors/0/path").asText();
    }
}
