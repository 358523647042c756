package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.header;
import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.service.rest.SharedServer.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Schedulers, quotas, plans and explanations, on the packaged server. */
@Tag("backends")
class ApiSchedulingIT {
    private static final String SCHEDULERS = "/api/v1/schedulers";
    private static final String NAMESPACES = "/api/v1/namespaces";
    private static final String PLAN = "/api/v1/plan";

    @RegisterExtension
    final SharedServer api = new SharedServer();

    @Test
    void aSchedulerIsInNoNamespace() {
        String extra = SCHEDULERS + "/extra";
        Api.Answer created = api.send("POST", SCHEDULERS, "{'metadata': {'name': 'extra'}}");
        assertThat(header(created, "Location")).isEqualTo(extra);
        assertThat(created.json().get("metadata").has("namespace")).isFalse();
        refused(api.send("POST", SCHEDULERS, "{'metadata': {'name': 'extra'}}"), 409, "AlreadyExists");
        api.send("PATCH", extra, "{'metadata': {'labels': {'spare': 'yes'}}}").ok();
        JsonNode read = api.get(extra).ok();
        assertThat(api.send("PUT", extra, read.toString())
                        .ok()
                        .at("/metadata/generation")
                        .asInt())
                .isEqualTo(1);
        assertThat(api.names(SCHEDULERS + "?phase=Ready&selector=spare")).containsExactly("extra");
        assertThat(api.names(SCHEDULERS + "?phase=Unreachable")).isEmpty();
        String next = api.get(SCHEDULERS + "?limit=1").ok().get("next").asText();
        assertThat(api.names(SCHEDULERS + "?cursor=" + next)).containsExactly("scheduler-1");

        refused(api.send("PUT", extra, "{'metadata': {'namespace': 'team'}}"), 400, "Invalid");
        refused(api.send("PATCH", extra, "{'spec': {'address': 'no-port'}}"), 400, "Invalid");
        refused(api.get(SCHEDULERS + "?phase=Down"), 400, "Invalid");
        assertThat(api.send("DELETE", extra, null).status()).isEqualTo(204);
        refused(api.get(extra), 404, "NotFound");
        refused(api.send("DELETE", SCHEDULERS + "/scheduler-1", null), 409, "Conflict");
        JsonNode events = api.get("/api/v1/events?kind=Scheduler&name=extra").ok();
        assertThat(events.findValuesAsText("type"))
                .containsExactly("SchedulerCreated", "SchedulerChanged", "SchedulerDeleted");
        assertThat(events.findValues("namespace")).isEmpty();
    }

    @Test
    void aNamespaceLimitsWhatIsInItUntilItIsDeleted() {
        String own = NAMESPACES + "/" + api.namespace();
        api.readyCluster("ams", "fake");
        refused(api.send("PUT", own, "{'spec': {'quota': {'instances': -1}}}"), 400, "Invalid");
        assertThat(header(api.send("PUT", own, "{'spec': {'quota': {'cpu': 1}}}"), "Location"))
                .isEqualTo(own);
        refused(
                api.send("POST", NAMESPACES, "{'metadata': {'name': '" + api.namespace() + "'}}"),
                409,
                "AlreadyExists");
        refused(api.send("POST", "workloads", workload("web", 2)), 409, "QuotaExceeded");

        api.send("PATCH", own, "{'spec': {'quota': {'cpu': 2}}}").ok();
        api.send("POST", "workloads", workload("web", 2)).ok();
        api.await(own, "/status/used/cpu", "2");
        assertThat(api.names(NAMESPACES + "?phase=Active")).contains(api.namespace());
        assertThat(api.get("/api/v1/events?kind=Namespace&name=" + api.namespace())
                        .ok()
                        .findValuesAsText("type"))
                .containsExactly("NamespaceCreated", "NamespaceChanged");

        assertThat(api.send("DELETE", own, null).status()).isEqualTo(204);
        api.send("POST", "workloads/web/scale", "{'replicas': 3}").ok();
    }

    @Test
    void aPlanShowsDifferencesPlacesAndRefusalsAndChangesNothing() {
        api.send("PUT", "workloads/web", workload("web", 0)).ok();
        JsonNode before = api.get("workloads/web").ok();
        String documents = api.clusterDocument("ams", "{}") + document("web", 2) + document("huge", 99)
                + "---\n{apiVersion: muster/v1, kind: Namespace, metadata: {name: planned}}";

        JsonNode plan = api.send("POST", PLAN, documents).ok();
        assertThat(plan.findValuesAsText("result")).containsExactly("created", "changed", "refused", "created");
        assertThat(plan.at("/items/1/differences/0/path").asText()).isEqualTo("spec.replicas");
        assertThat(plan.at("/items/2/problem/code").asText()).isEqualTo("NoRoom");
        assertThat(plan.at("/starts/0/cluster").asText()).isEqualTo("ams");
        assertThat(plan.at("/starts/0/count").asInt()).isEqualTo(2);
        assertThat(api.send("POST", "/api/v1/apply?dryRun=true", documents)
                        .json()
                        .findValuesAsText("result"))
                .isEqualTo(plan.findValuesAsText("result"));

        assertThat(api.names("clusters")).isEmpty();
        assertThat(api.names("workloads")).containsExactly("web");
        assertThat(api.get("workloads/web").ok()).isEqualTo(before);
        refused(api.get(NAMESPACES + "/planned"), 404, "NotFound");
        JsonNode idle = api.send("POST", PLAN, document("web", 0)).ok();
        assertThat(List.of("starts", "stops", "waiting"))
                .map(list -> String.valueOf(idle.get(list)))
                .containsOnly("[]");
        refused(api.send("POST", PLAN, document("web", -1)), 400, "Invalid");
        refused(api.send("POST", PLAN, ""), 400, "Invalid");
    }

    @Test
    void anExplanationHasScoresOrTheNearestMiss() {
        api.readyCluster("ams", "fake");
        api.send("POST", "workloads", workload("web", 1)).ok();
        JsonNode placed = api.get("instances/" + api.names("instances").get(0) + "/explain")
                .ok();
        assertThat(placed.at("/candidates/0/cluster").asText()).isEqualTo("ams");
        assertThat(placed.at("/candidates/0/current").asBoolean()).isTrue();

        api.send("PUT", "workloads/big", """
                {'spec': {'run': {'process': {'command': ['serve']}}, 'resources': {'memory': '10Gi'}, 'placement': {'whenFull': 'wait'}}}""").ok();
        JsonNode waiting = api.get("workloads/big/explain").ok();
        assertThat(waiting.get("nearestMiss").asText()).contains("ams", "2Gi");
        assertThat(waiting.get("ruledOut")).isNotEmpty();
        assertThat(waiting.get("candidates")).hasToString("[]");
        refused(api.get("workloads/nothing/explain"), 404, "NotFound");
        refused(api.get("instances/nothing/explain"), 404, "NotFound");
    }

    private String document(String name, int replicas) {
        return """
                ---
                {apiVersion: muster/v1, kind: Workload, metadata: {name: %s, namespace: %s},
                 spec: {replicas: %d, run: {process: {command: [serve]}}, resources: {cpu: 1}}}
                """.formatted(name, api.namespace(), replicas);
    }
}
