package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.header;
import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.service.rest.SharedServer.workload;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The routes of the API, on the packaged server. */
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

        assertThat(api.send("DELETE", "clusters/ams", null, "Content-Type", "application/json")
                        .status())
                .isEqualTo(204);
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
        assertThat(api.names("/api/v1/workloads?selector=app%3Dshop&phase=Ready"))
                .containsExactly("web");
        assertThat(api.names("workloads?phase=Degraded")).isEmpty();

        List<String> running = api.names("instances?workload=web&cluster=sim&phase=Running");
        assertThat(running).hasSize(3);
        assertThat(api.names("/api/v1/instances?cluster=sim")).containsAll(running);
        for (String filter : List.of("workload=other", "cluster=other", "phase=Lost"))
            assertThat(api.names("instances?" + filter)).isEmpty();
        Api.Answer logs = api.get("instances/" + running.get(0) + "/logs?lines=1");
        assertThat(logs.status()).isEqualTo(200);
        assertThat(logs.body()).hasLineCount(1);
        assertThat(api.get("/api/v1/summary").ok().at("/instances/Running").asInt())
                .isGreaterThanOrEqualTo(3);

        assertThat(api.send("DELETE", "instances/" + running.get(0), null).status())
                .isEqualTo(202);
        eventually(() ->
                assertThat(api.names("instances?phase=Running")).hasSize(3).doesNotContain(running.get(0)));
        Api.Answer deleting = api.send("DELETE", "workloads/web", null);
        assertThat(deleting.status()).isEqualTo(202);
        assertThat(deleting.json().at("/status/phase").asText()).isEqualTo("Deleting");
        eventually(() -> refused(api.get(header(deleting, "Location")), 404, "NotFound"));
    }

    @Test
    void anExternalClustersInstanceIsReportedLabelledAndForcedAway() {
        api.readyCluster("site", "external");
        api.send("PUT", "workloads/job", workload("job", 1)).ok();
        String instance = "instances/" + api.names("instances").get(0);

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
        String instance = "instances/" + api.names("instances").get(0);
        api.send("PATCH", "clusters/far", "{'spec': {'fake': {'state': 'unreachable'}}}")
                .ok();
        api.await(instance, "/status/outOfContact", "true");

        refused(api.get(instance + "/logs"), 502, "ClusterNotAnswering");
        assertThat(api.send("POST", instance + "/release", null)
                        .ok()
                        .at("/status/released")
                        .asBoolean())
                .isTrue();
        assertThat(api.send("POST", "/api/v1/failover/resume", "{}", "Content-Type", "application/json")
                        .status())
                .isEqualTo(204);
    }

    @Test
    void listsArePagedAndSelected() {
        String documents = IntStream.range(0, 501)
                .mapToObj(i -> api.clusterDocument("c%03d".formatted(i), "{third: n" + i % 3 + "}"))
                .collect(Collectors.joining("---\n"));
        api.send("POST", APPLY, documents).ok();

        JsonNode first = api.get("clusters").ok();
        assertThat(first.get("items")).hasSize(500);
        JsonNode last = api.get("clusters?cursor=" + first.get("next").asText()).ok();
        assertThat(last.findValuesAsText("name")).containsExactly("c500");
        assertThat(last.has("next")).isFalse();
        assertThat(api.names("clusters?limit=3&selector=third+in+(n0,n2)")).containsExactly("c000", "c002", "c003");
        assertThat(api.names("/api/v1/clusters?limit=2&selector=third,third!%3Dn0"))
                .containsExactly("c001", "c002");
        assertThat(api.names("clusters?phase=Down")).isEmpty();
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
}
