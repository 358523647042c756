package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.service.rest.SharedServer.workload;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cordons, drains, moves, rollouts and reports, on the packaged server. */
@Tag("backends")
class ApiActionsIT {
    @RegisterExtension
    final SharedServer api = new SharedServer();

    @Test
    void aDrainThatCannotFinishIsRefusedAndOneThatCanEmptiesTheCluster() {
        runWebOn("ams");
        assertThat(refused(api.send("POST", "clusters/ams/drain", null), 409, "NoRoom")
                        .get("detail")
                        .asText())
                .contains("web");
        assertThat(api.get("clusters/ams").ok().at("/status/cordons")).isEmpty();

        JsonNode forced =
                api.send("POST", "clusters/ams/drain", "{'force': true}").ok();
        assertThat(forced.at("/status/drain/remaining").asInt()).isEqualTo(1);
        JsonNode cancelled =
                api.send("POST", "clusters/ams/drain", "{'cancel': true}").ok();
        assertThat(cancelled.at("/status/drain").isMissingNode()).isTrue();
        assertThat(cancelled.at("/status/cordons")).hasSize(1);

        api.readyCluster("fra", "fake");
        api.send("POST", "clusters/ams/drain?dryRun=true", "{}").ok();
        assertThat(api.get("clusters/ams").ok().at("/status/drain").isMissingNode())
                .isTrue();
        api.send("POST", "clusters/ams/drain", null).ok();
        api.await("clusters/ams", "/status/drain/remaining", "0");
        awaitWebOn("fra");
        assertThat(api.send("POST", "clusters/ams/uncordon", null).ok().at("/status/cordons"))
                .isEmpty();
    }

    @Test
    void anExternalClusterReportsItsNodesWhichAreCordonedSingly() {
        api.send("PUT", "clusters/site", "{'spec': {'provider': 'external'}}").ok();
        JsonNode reported = api.send(
                        "POST",
                        "clusters/site/report",
                        "{'health': 'Ready', 'room': {'nodes': [{'name': 'n1', 'ready': true, 'total': {'cpu': 2}}]}}")
                .ok();
        assertThat(reported.at("/status/room/total/cpu").asText()).isEqualTo("2");
        api.await("clusters/site", "/status/phase", "Ready");

        assertThat(api.send("POST", "clusters/site/cordon", "node: n1")
                        .ok()
                        .at("/status/cordons/0/node")
                        .asText())
                .isEqualTo("n1");
        refused(api.send("POST", "workloads", workload("web", 1)), 409, "NoRoom");
        api.send("POST", "clusters/site/uncordon", "{'node': 'n1'}").ok();
        api.send("POST", "workloads", workload("web", 1)).ok();

        invalid("clusters/site/cordon", "{'node': 'n2'}", "node");
        invalid("clusters/site/report", "{'health': 'Unknown'}", "health");
        refused(api.send("POST", "clusters/site/cordon", null, "If-Match", "\"other\""), 412, "PreconditionFailed");
        api.send("PUT", "clusters/polled", "{'spec': {'provider': 'fake'}}").ok();
        refused(api.send("POST", "clusters/polled/report", "{'health': 'Down'}"), 409, "Conflict");
    }

    @Test
    void anInstanceIsMovedToTheClusterThatIsNamed() {
        runWebOn("ams");
        String move = "instances/" + api.names("instances").get(0) + "/move";
        refused(api.send("POST", move, null), 409, "NoRoom");
        api.readyCluster("fra", "fake");
        invalid(move, "{'to': 'nowhere'}", "to");
        invalid(move, "{'to': 'fra', 'toNamespace': 'elsewhere'}", "to");
        api.send("POST", move, "{'cancel': true}").ok();

        api.send("POST", move, "{'to': 'fra'}").ok();
        awaitWebOn("fra");
    }

    @Test
    void aRolloutIsPausedResumedAndUndone() {
        runWebOn("ams");
        refused(api.send("POST", "workloads/web/undo", null), 409, "Conflict");
        assertThat(api.send("POST", "workloads/web/pause", null)
                        .ok()
                        .at("/status/rollout/paused")
                        .asBoolean())
                .isTrue();
        api.send(
                        "PATCH",
                        "workloads/web",
                        "{'spec': {'run': {'process': {'command': ['next']}}, 'rollout': {'maxSurge': '25%'}}}")
                .ok();
        assertThat(api.await("workloads/web", "/status/code", "Paused")
                        .at("/status/updated")
                        .asInt())
                .isZero();

        api.send("POST", "workloads/web/resume", null).ok();
        api.await("workloads/web", "/status/stableVersion", "2");
        refused(api.send("POST", "workloads/web/undo", "{'version': 7}"), 409, "Conflict");
        JsonNode undone =
                api.send("POST", "workloads/web/undo", "{'version': 1}").ok();
        assertThat(undone.at("/spec/run/process/command/0").asText()).isEqualTo("serve");
    }

    @Test
    void aBadBodyNamesItsFieldAndAMissingSubjectIsNotFound() {
        invalid("clusters/a/cordon", "{'node': ''}", "node");
        invalid("clusters/a/uncordon", "{'force': true}", "force");
        invalid("clusters/a/drain", "{'force': true, 'cancel': true}", "force");
        invalid("clusters/a/drain", "{'dryRun': true}", "dryRun");
        invalid("instances/a/move", "{'toNamespace': 'b'}", "to");
        invalid("instances/a/move", "{'to': 'b', 'cancel': true}", "to");
        invalid("workloads/a/undo", "{'version': 0}", "version");
        refused(api.send("POST", "workloads/a/pause", "{'paused': false}"), 400, "Invalid");
        for (String action : List.of(
                "clusters/a/cordon",
                "clusters/a/uncordon",
                "clusters/a/drain",
                "clusters/a/report",
                "instances/a/move",
                "workloads/a/pause",
                "workloads/a/resume",
                "workloads/a/undo")) {
            refused(api.send("POST", action, null), 404, "NotFound");
        }
    }

    private void runWebOn(String cluster) {
        api.readyCluster(cluster, "fake");
        api.send("POST", "workloads", workload("web", 1)).ok();
        api.await("workloads/web", "/status/phase", "Ready");
    }

    private void awaitWebOn(String cluster) {
        eventually(() -> assertThat(api.get("instances").ok().findValuesAsText("cluster"))
                .containsExactly(cluster));
    }

    private void invalid(String action, String body, String field) {
        assertThat(refused(api.send("POST", action, body), 400, "Invalid").findValuesAsText("path"))
                .containsExactly(field);
    }
}
