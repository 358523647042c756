package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.header;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Orka's API on the packaged server. No other class uses the default namespace. */
@Tag("backends")
class OrkaIT {
    private static final String HOME = "/api/v1/namespaces/default/";
    private static final String WORKLOADS = "/v0/workloads";
    private static final String INSTANCES = "/v0/instances";

    @RegisterExtension
    final SharedServer api = new SharedServer();

    @Test
    void aWorkloadIsATemplateWhoseInstancesAreAskedForSingly() {
        Api.Answer created = api.send("POST", WORKLOADS, """
                {'version': 1, 'workload': {'kind': 'Container', 'name': 'shop', 'image': 'acme/shop', 'registry': 'ghcr',
                 'port': 80, 'environment': ['MODE=live', {'TIER': 'web'}], 'network': ['front']}}""");
        assertThat(created.status()).isEqualTo(201);
        assertThat(created.json().get("id").asText()).isEqualTo("shop");
        assertThat(header(created, "Warning")).contains("network");
        assertThat(api.get(WORKLOADS + "/shop").ok()).isEqualTo(created.json());
        assertThat(api.get(WORKLOADS).ok()).contains(created.json());
        assertThat(replicas("shop")).isZero();

        api.send("PATCH", HOME + "workloads/shop", "{'spec': {'placement': {'where': {'cluster': ['orka']}}}}")
                .ok();
        assertThat(error(api.send("POST", INSTANCES, "{'workload-id': 'shop'}"), 400))
                .contains("cluster");
        assertThat(replicas("shop")).isZero();
        assertThat(instances()).isEmpty();

        api.send(
                        "PUT",
                        HOME + "clusters/orka",
                        "{'spec': {'provider': 'fake', 'fake': {'nodes': 3}, 'capacity': {'cpu': 6}}}")
                .ok();
        api.await(HOME + "clusters/orka", "/status/phase", "Ready");
        String[] once = {"Idempotency-Key", UUID.randomUUID().toString()};
        String first = started("{'workload-id': 'shop'}", once);
        assertThat(started("{'workload-id': 'shop'}", once)).isEqualTo(first);
        String second = started("{'workload_id': 'shop'}");
        String third = started("{'workload_id': 'shop'}");
        assertThat(instances()).containsExactlyInAnyOrder(first, second, third);
        JsonNode running = api.await(INSTANCES + "/" + first, "/ready", "true");
        assertThat(running.get("status").asText()).isEqualTo("Running");
        assertThat(running.get("workload_id").asText()).isEqualTo("shop");
        assertThat(running.get("port").asInt()).isEqualTo(80);
        assertThat(running.get("IP").asText()).isNotEmpty();

        assertThat(api.send("DELETE", INSTANCES + "/" + first, null).status()).isEqualTo(204);
        assertThat(api.send("DELETE", INSTANCES + "/" + third + "/force", null).status())
                .isEqualTo(204);
        eventually(() -> assertThat(instances()).containsExactly(second));
        assertThat(replicas("shop")).isEqualTo(1);

        assertThat(api.send("DELETE", WORKLOADS + "/shop", null).status()).isEqualTo(204);
        error(api.get(WORKLOADS + "/shop"), 404);
        assertThat(api.get(WORKLOADS).ok().findValuesAsText("id")).doesNotContain("shop");
        eventually(() -> assertThat(instances()).isEmpty());
        api.send("DELETE", HOME + "clusters/orka", null);
    }

    @Test
    void aWorkloadThatWaitsForRoomAnswersWithItself() {
        api.send("POST", WORKLOADS, container("patient")).ok();
        api.send(
                        "PATCH",
                        HOME + "workloads/patient",
                        "{'spec': {'placement': {'whenFull': 'wait', 'where': {'region': ['moon']}}}}")
                .ok();

        Api.Answer waiting = api.send("POST", INSTANCES, "{'workload-id': 'patient'}");
        assertThat(waiting.status()).isEqualTo(202);
        assertThat(waiting.json().get("id").asText()).isEqualTo("patient");
        assertThat(replicas("patient")).isEqualTo(1);
    }

    @Test
    void aWorkloadThatRunsNoContainerIsNeitherShownNorChanged() {
        api.send("PUT", HOME + "workloads/native", SharedServer.workload("native", 0))
                .ok();

        assertThat(api.get(WORKLOADS).ok().findValuesAsText("id")).doesNotContain("native");
        assertThat(error(api.get(WORKLOADS + "/native"), 404)).contains("no container");
        assertThat(error(api.send("DELETE", WORKLOADS + "/native", null), 404)).contains("no container");
        assertThat(error(api.send("POST", INSTANCES, "{'workload-id': 'native'}"), 400))
                .contains("no container");
        api.get(HOME + "workloads/native").ok();
    }

    @Test
    void everyErrorHasAStatusAndAMessage() {
        assertThat(error(api.send("POST", WORKLOADS, "{'workload': {'kind': 'container', 'name': 'a'}}"), 400))
                .contains("image");
        assertThat(error(api.send("POST", WORKLOADS, "{'workload': {'kind': 'network', 'name': 'a'}}"), 400))
                .contains("network");
        error(api.send("POST", WORKLOADS, "{'workload': "), 400);
        api.send("POST", WORKLOADS + "?dryRun=true", container("twice")).ok();
        api.send("POST", WORKLOADS, container("twice")).ok();
        assertThat(error(api.send("POST", WORKLOADS, container("twice")), 409)).contains("twice");
        assertThat(error(api.send("POST", INSTANCES, "{}"), 400)).contains("workload_id");
        assertThat(error(api.send("POST", INSTANCES, "{'workload-id': 'nothing'}"), 400))
                .contains("nothing");
        for (String missing : List.of(WORKLOADS + "/nothing", INSTANCES + "/nothing")) {
            error(api.get(missing), 404);
            error(api.send("DELETE", missing, null), 404);
        }
        error(api.get(INSTANCES + "/a%20b"), 400);
        error(api.get("/v0/networks"), 404);
        assertThat(header(api.send("PUT", WORKLOADS, "{}"), "Allow")).isEqualTo("GET, POST");
        error(new Api(api.process().url(), "wrong").get(WORKLOADS), 401);
    }

    private static String container(String name) {
        return "{'version': '1', 'workload': {'kind': 'container', 'name': '" + name + "', 'image': 'nginx'}}";
    }

    private String started(String body, String... headers) {
        Api.Answer answer = api.send("POST", INSTANCES, body, headers);
        assertThat(answer.status()).as(answer.body()).isEqualTo(201);
        return answer.json().get("id").asText();
    }

    private List<String> instances() {
        var ids = new ArrayList<String>();
        api.get(INSTANCES).ok().forEach(id -> ids.add(id.asText()));
        return ids;
    }

    private int replicas(String workload) {
        return api.get(HOME + "workloads/" + workload).ok().at("/spec/replicas").asInt(-1);
    }

    private static String error(Api.Answer answer, int status) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.json().get("status").asInt()).isEqualTo(status);
        return answer.json().get("message").asText();
    }
}
