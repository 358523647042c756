package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.multipart;
import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.service.rest.SharedServer.workload;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every route and convention of the API, on the packaged server. */
class ApiIT {
    private static final String EXTERNAL = "{'metadata': {'name': 'ams'}, 'spec': {'provider': 'external'}}";
    private static final String APPLY = "/api/v1/apply";

    @RegisterExtension
    final SharedServer api = new SharedServer();

    @Test
    void aClusterIsCreatedReplacedPatchedAndDeleted() {
        Api.Answer created = api.send("POST", "clusters", EXTERNAL, "Content-Type", "application/json");
        assertThat(created.status()).isEqualTo(201);
        assertThat(header(created, "Location")).isEqualTo(api.path("clusters/ams"));
        refused(api.send("POST", "clusters", EXTERNAL), 409, "AlreadyExists");

        JsonNode ready = api.await("clusters/ams", "/status/phase", "Ready");
        Api.Answer same = api.send("PUT", "clusters/ams", ready.toString());
        assertThat(same.status()).isEqualTo(200);
        assertThat(same.json().at("/metadata")).isEqualTo(ready.at("/metadata"));

        api.send(
                        "PUT",
                        "clusters/ams",
                        "spec: {provider: external, region: eu, operator: acme}",
                        "Content-Type",
                        "application/yaml")
                .ok();
        JsonNode patched = api.send(
                        "PATCH",
                        "clusters/ams",
                        "{'spec': {'operator': null, 'price': 2}}",
                        "Content-Type",
                        "application/merge-patch+json")
                .ok();
        assertThat(patched.get("spec").toString())
                .isEqualTo("{\"provider\":\"external\",\"region\":\"eu\",\"price\":2}");
        assertThat(patched.at("/metadata/generation").asInt()).isEqualTo(3);

        assertThat(api.send("DELETE", "clusters/ams", null).status()).isEqualTo(204);
        refused(api.get("clusters/ams"), 404, "NotFound");
        refused(api.send("DELETE", "clusters/ams", null), 404, "NotFound");
        refused(api.send("PATCH", "clusters/ams", "{}"), 404, "NotFound");
        assertThat(api.send("PUT", "clusters/ams", EXTERNAL).status()).isEqualTo(201);
    }

    @Test
    void aWorkloadRunsScalesShowsItsLogsAndIsDeleted() {
        api.readyCluster("sim", "fake");
        refused(api.send("POST", "workloads", workload("web", 9)), 409, "NoRoom");
        refused(api.get("workloads/web"), 404, "NotFound");
        assertThat(api.send("POST", "workloads", workload("web", 2)).status()).isEqualTo(201);
        assertThat(api.send("POST", "workloads/web/scale", "{'replicas': 3}")
                        .ok()
                        .at("/spec/replicas")
                        .asInt())
                .isEqualTo(3);
        api.await("workloads/web", "/status/ready", "3");
        assertThat(api.send("PUT", "workloads/web", workload("web", 3)).status())
                .isEqualTo(200);
        api.send("PATCH", "workloads/web", "{'metadata': {'labels': {'app': 'shop'}}}")
                .ok();
        assertThat(names("/api/v1/workloads?selector=app%3Dshop&phase=Ready")).containsExactly("web");
        assertThat(names("workloads?phase=Degraded")).isEmpty();

        List<String> running = names("instances?workload=web&cluster=sim&phase=Running");
        assertThat(running).hasSize(3);
        assertThat(names("/api/v1/instances?cluster=sim")).containsAll(running);
        for (String filter : List.of("workload=other", "cluster=other", "phase=Lost"))
            assertThat(names("instances?" + filter)).isEmpty();
        Api.Answer logs = api.get("instances/" + running.get(0) + "/logs?lines=1");
        assertThat(logs.status()).isEqualTo(200);
        assertThat(logs.body()).hasLineCount(1);
        assertThat(api.get("/api/v1/summary").ok().at("/instances/Running").asInt())
                .isGreaterThanOrEqualTo(3);

        assertThat(api.send("DELETE", "instances/" + running.get(0), null).status())
                .isEqualTo(202);
        eventually(() -> assertThat(names("instances?phase=Running")).hasSize(3).doesNotContain(running.get(0)));
        Api.Answer deleting = api.send("DELETE", "workloads/web", null);
        assertThat(deleting.status()).isEqualTo(202);
        assertThat(deleting.json().at("/status/phase").asText()).isEqualTo("Deleting");
        eventually(() -> refused(api.get(header(deleting, "Location")), 404, "NotFound"));
    }

    @Test
    void anExternalClustersInstanceIsReportedLabelledAndForcedAway() {
        api.readyCluster("site", "external");
        api.send("PUT", "workloads/job", workload("job", 1)).ok();
        String instance = "instances/" + names("instances").get(0);

        JsonNode reported = api.send(
                        "POST",
                        instance + "/report",
                        "{'phase': 'Running', 'ready': true, 'endpoints': [{'name': 'http', 'host': 'a.example', 'port': 80}]}")
                .ok();
        assertThat(reported.at("/status/ready").asBoolean()).isTrue();
        JsonNode labelled = api.send("PATCH", instance, "{'metadata': {'labels': {'seen': 'once'}}}")
                .ok();
        api.send("PUT", instance, labelled.toString().replace("once", "twice")).ok();
        assertThat(api.get(instance).ok().at("/metadata/labels/seen").asText()).isEqualTo("twice");
        refused(api.send("PATCH", instance, "{'spec': {'cluster': 'other'}}"), 400, "Invalid");
        refused(api.send("POST", instance + "/release", null), 409, "Conflict");

        assertThat(api.send("DELETE", "workloads/job", null).status()).isEqualTo(202);
        assertThat(api.send("DELETE", "workloads/job?force=true", null).status())
                .isEqualTo(204);
        refused(api.get("workloads/job"), 404, "NotFound");
    }

    @Test
    void anInstanceThatIsOutOfContactIsReleased() {
        api.readyCluster("far", "fake");
        api.send(
                        "PUT",
                        "workloads/one",
                        "{'spec': {'run': {'process': {'command': ['serve']}}, 'failover': {'mode': 'atMostOne'}}}")
                .ok();
        api.await("workloads/one", "/status/ready", "1");
        String instance = "instances/" + names("instances").get(0);
        api.send("PATCH", "clusters/far", "{'spec': {'fake': {'state': 'unreachable'}}}")
                .ok();
        api.await(instance, "/status/outOfContact", "true");

        refused(api.get(instance + "/logs"), 502, "ClusterNotAnswering");
        assertThat(api.send("POST", instance + "/release", null)
                        .ok()
                        .at("/status/released")
                        .asBoolean())
                .isTrue();
        assertThat(api.send("POST", "/api/v1/failover/resume", null).status()).isEqualTo(204);
    }

    @Test
    void listsArePagedAndSelected() {
        String documents = IntStream.range(0, 501)
                .mapToObj(i -> cluster("c%03d".formatted(i), "{third: n" + i % 3 + "}"))
                .collect(Collectors.joining("---\n"));
        api.send("POST", APPLY, documents).ok();

        JsonNode first = api.get("clusters").ok();
        assertThat(first.get("items")).hasSize(500);
        JsonNode last = api.get("clusters?cursor=" + first.get("next").asText()).ok();
        assertThat(last.findValuesAsText("name")).containsExactly("c500");
        assertThat(last.has("next")).isFalse();
        assertThat(names("clusters?limit=3&selector=third+in+(n0,n2)")).containsExactly("c000", "c002", "c003");
        assertThat(names("/api/v1/clusters?limit=2&selector=third,third!%3Dn0")).containsExactly("c001", "c002");
        assertThat(names("clusters?phase=Down")).isEmpty();
    }

    @Test
    void ifMatchFollowsUidAndGeneration() {
        String first = header(api.send("PUT", "clusters/ams", EXTERNAL), "ETag");
        api.await("clusters/ams", "/status/phase", "Ready");
        assertThat(header(api.get("clusters/ams"), "ETag")).isEqualTo(first);
        String second =
                header(api.send("PATCH", "clusters/ams", "{'spec': {'region': 'eu'}}", "If-Match", first), "ETag");

        for (String stale : List.of(first, "W/" + second, "\"other\"")) {
            refused(api.send("PUT", "clusters/ams", EXTERNAL, "If-Match", stale), 412, "PreconditionFailed");
        }
        refused(api.send("DELETE", "clusters/ams", null, "If-Match", first), 412, "PreconditionFailed");
        assertThat(api.send("DELETE", "clusters/ams", null, "If-Match", first + ", " + second)
                        .status())
                .isEqualTo(204);
        refused(api.send("PUT", "clusters/ams", EXTERNAL, "If-Match", "*"), 412, "PreconditionFailed");
        api.send("PUT", "clusters/ams", EXTERNAL).ok();
        refused(api.send("PATCH", "clusters/ams", "{}", "If-Match", first), 412, "PreconditionFailed");
        api.send("PATCH", "clusters/ams", "{}", "If-Match", "*").ok();
    }

    @Test
    void aDryRunAnswersAsUsualAndStoresNothing() {
        api.send("PUT", "workloads/idle", workload("idle", 0)).ok();
        JsonNode before = api.get("workloads/idle").ok();

        assertThat(api.send("POST", "clusters?dryRun=true", EXTERNAL).status()).isEqualTo(201);
        assertThat(api.send("PUT", "clusters/ams?dryRun", EXTERNAL).status()).isEqualTo(201);
        assertThat(api.send("POST", APPLY + "?dryRun=true", cluster("dry", "{}"))
                        .ok()
                        .findValuesAsText("result"))
                .containsExactly("created");
        assertThat(api.send("PATCH", "workloads/idle?dryRun=true", "{'metadata': {'labels': {'a': 'b'}}}")
                        .ok()
                        .at("/metadata/labels/a")
                        .asText())
                .isEqualTo("b");
        refused(api.send("POST", "workloads/idle/scale?dryRun=true", "{'replicas': 1}"), 409, "NoRoom");
        assertThat(api.send("DELETE", "workloads/idle?dryRun=true", null).status())
                .isEqualTo(204);

        assertThat(names("clusters")).isEmpty();
        assertThat(api.get("workloads/idle").ok()).isEqualTo(before);
    }

    @Test
    void aWriteRepeatedWithItsKeyTakesEffectOnce() {
        String[] key = {"Idempotency-Key", UUID.randomUUID().toString()};
        Api.Answer first = api.send("POST", "clusters", EXTERNAL, key);
        api.send("DELETE", "clusters/ams", null);
        Api.Answer repeat = api.send("POST", "clusters", EXTERNAL, key);

        assertThat(repeat.status()).isEqualTo(201);
        assertThat(repeat.json().at("/metadata/uid")).isEqualTo(first.json().at("/metadata/uid"));
        assertThat(names("clusters")).isEmpty();
        refused(api.send("POST", "clusters", EXTERNAL.replace("ams", "fra"), key), 422, "IdempotencyKeyReused");
        refused(api.send("PUT", "clusters/ams", EXTERNAL, key), 422, "IdempotencyKeyReused");
    }

    @Test
    void aMultipartApplyIsTheSameRequestUnderAnotherBoundary() {
        String key = UUID.randomUUID().toString();
        for (String boundary : List.of("first", "second")) {
            JsonNode applied = api.send(
                            "POST",
                            APPLY,
                            multipart(
                                    boundary,
                                    "a.yaml",
                                    cluster("a", "{}"),
                                    "b.yaml",
                                    cluster("b", "{}"),
                                    "empty.yaml",
                                    ""),
                            "Content-Type",
                            "multipart/form-data; boundary=" + boundary,
                            "Idempotency-Key",
                            key)
                    .ok();
            assertThat(applied.findValuesAsText("result")).containsExactly("created", "created");
            assertThat(applied.get("warnings").toString()).contains("empty.yaml");
        }
    }

    @Test
    void applyGoesInDependencyOrderAndAnswersForEachDocument() {
        String workloads = """
                {apiVersion: muster/v1, kind: Workload, metadata: {name: %s, namespace: %s},
                 spec: {run: {process: {command: [serve]}}, resources: {cpu: %d}}}
                ---
                """;
        String fits = workloads.formatted("fits", api.namespace(), 1) + cluster("c", "{}");
        assertThat(api.send("POST", APPLY, fits, "Content-Type", "application/x-www-form-urlencoded")
                        .ok()
                        .findValuesAsText("result"))
                .containsExactly("created", "created");

        Api.Answer partly = api.send(
                "POST",
                APPLY,
                workloads.formatted("huge", api.namespace(), 99) + fits.replace("labels: {}", "labels: {a: b}"));
        assertThat(partly.status()).isEqualTo(409);
        assertThat(partly.json().findValuesAsText("result")).containsExactly("refused", "unchanged", "changed");
        assertThat(partly.json().at("/items/0/problem/code").asText()).isEqualTo("NoRoom");
    }

    @Test
    void warningsComeAsHeaders() {
        Api.Answer answer =
                api.send("PUT", "clusters/pinned", "{'spec': {'provider': 'external', 'homeScheduler': 'nowhere'}}");
        assertThat(answer.status()).isEqualTo(201);
        assertThat(header(answer, "Warning")).startsWith("299 - \"").contains("nowhere");
    }

    @Test
    void eventsAreReadFromHistoryFollowedLiveAndResumed() throws IOException {
        String filter = "kind=Workload&namespace=" + api.namespace();
        long start = api.get("workloads").ok().get("revision").asLong();
        long first;
        try (Wire live = api.wire().head("GET /api/v1/events/stream?" + filter, api.authorization())) {
            live.until(": after");
            api.send("PUT", "clusters/ams", EXTERNAL).ok();
            api.send("PUT", "workloads/a", workload("a", 0)).ok();
            JsonObject event = nextEvent(live);
            assertThat(event.getMap())
                    .containsEntry("type", "WorkloadCreated")
                    .containsEntry("name", "a")
                    .containsEntry("actor", "admin");
            first = event.getLong("revision");
        }
        api.send("PUT", "workloads/b", workload("b", 0)).ok();

        try (Wire resumed = api.wire()
                .head(
                        "GET /api/v1/events/stream?after=0&name=b&limit=1&" + filter,
                        api.authorization(),
                        "Last-Event-ID: " + first,
                        "Connection: close")) {
            assertThat(resumed.until("\n\n")).contains(": after " + first);
            assertThat(nextEvent(resumed).getString("name")).isEqualTo("b");
            assertThat(resumed.rest()).doesNotContain("data:");
        }
        JsonNode page =
                api.get("/api/v1/events?limit=1&after=" + start + "&" + filter).ok();
        assertThat(page.get("through").asLong()).isEqualTo(first);
        assertThat(api.get("/api/v1/events?after=" + first + "&" + filter).ok().findValuesAsText("name"))
                .contains("b");
        assertThat(api.get("/api/v1/events?name=a&" + filter).ok().findValuesAsText("name"))
                .containsOnly("a");
        refused(api.get("/api/v1/events?after=999999999"), 410, "RevisionGone");
        refused(api.get("/api/v1/events/stream?after=999999999"), 410, "RevisionGone");
    }

    @Test
    void probesAndDocumentsNeedNoTokenAndMetricsCountRequestsAndPhases() throws IOException {
        Map<String, String> pages = Map.of(
                "/healthz",
                "ok",
                "/readyz",
                "ok",
                "/openapi.yaml",
                "openapi: 3.0",
                "/docs",
                "default-src 'self'",
                "/docs/start.js",
                "validatorUrl: null",
                "/docs/swagger-ui-bundle.js",
                "SwaggerUIBundle",
                "/docs/swagger-ui.css",
                "text/css");
        try (Wire wire = api.wire()) {
            for (var page : pages.entrySet())
                assertThat(wire.head("GET " + page.getKey()).reply())
                        .startsWith("HTTP/1.1 200")
                        .contains(page.getValue());
        }
        api.readyCluster("counted", "external");
        assertThat(api.get("/metrics").body())
                .contains(
                        "jvm_memory_used_bytes{",
                        "muster_http_requests_seconds_count{operation=\"putCluster\",status=\"201\"}")
                .containsPattern("muster_resources\\{kind=\"Cluster\",phase=\"Ready\"} [1-9]");
    }

    private static JsonObject nextEvent(Wire stream) throws IOException {
        stream.until("id: ");
        long id = Long.parseLong(stream.until("\n").strip());
        var event = new JsonObject(stream.until("\n\n").substring("data: ".length()));
        assertThat(event.getLong("revision")).isEqualTo(id);
        assertThat(Schemas.errors(Schemas.all().getJsonObject("Event"), event)).isEmpty();
        return event;
    }

    private String cluster(String name, String labels) {
        return "apiVersion: muster/v1\nkind: Cluster\nmetadata: {name: %s, namespace: %s, labels: %s}\nspec: {provider: external, capacity: {cpu: 4}}\n"
                .formatted(name, api.namespace(), labels);
    }

    private List<String> names(String list) {
        var names = new ArrayList<String>();
        api.get(list)
                .ok()
                .get("items")
                .forEach(item -> names.add(item.at("/metadata/name").asText()));
        return names;
    }

    private static String header(Api.Answer answer, String name) {
        return answer.headers().firstValue(name).orElseThrow(() -> new AssertionError("No " + name + " in " + answer));
    }
}
