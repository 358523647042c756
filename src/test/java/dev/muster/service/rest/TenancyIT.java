package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The administrators of single namespaces, with real tokens. */
@Tag("backends")
class TenancyIT {
    private static final String EXEC = "{\"kubernetes\": {\"exec\": {\"command\": \"no-such-program\"}}}";

    @RegisterExtension
    final SharedServer server = new SharedServer();

    @Test
    void noRouteLetsThemSetAProgramForTheServer() {
        Api tenant = administratorOf(server.namespace());
        String login = server.path("providerconfigs/login");
        String metadata = "{\"name\": \"login\", \"namespace\": \"%s\"}".formatted(server.namespace());
        String json = "{\"apiVersion\": \"muster/v1\", \"kind\": \"ProviderConfig\", \"metadata\": %s, \"spec\": %s}"
                .formatted(metadata, EXEC);
        refused(tenant.post(server.path("providerconfigs"), json), 403, "Forbidden");
        tenant.put(login, "{\"spec\": {\"kubernetes\": {\"token\": \"plain\"}}}")
                .ok();

        assertThat(List.of(
                        tenant.put(login, json),
                        tenant.put(login + "?dryRun=true", json),
                        tenant.patch(login, "{\"spec\": " + EXEC + "}"),
                        tenant.post("plan", json),
                        tenant.post("apply", json),
                        tenant.apply(server.clusterDocument("first", "{}") + "---\n" + json)))
                .allSatisfy(answer -> assertThat(
                                refused(answer, 403, "Forbidden").get("detail").asText())
                        .contains("spec.kubernetes.exec"));
        assertThat(server.get("providerconfigs/login").body()).doesNotContain("exec");
        assertThat(server.names("clusters")).isEmpty();

        server.process().api().put(login, json).ok();
        tenant.patch(login, "{\"spec\": {\"description\": \"ours\"}}").ok();
        refused(
                tenant.patch(login, "{\"spec\": {\"kubernetes\": {\"exec\": {\"args\": [\"more\"]}}}}"),
                403,
                "Forbidden");
    }

    @Test
    void anOwnerGrantsAndWithdrawsHostAccessAndNeverReadsItsGuestsName() {
        String visiting = server.namespace() + "-guest";
        Api owner = administratorOf(server.namespace());
        Api guest = administratorOf(visiting);
        String cluster = server.path("clusters/east");
        String workload = "namespaces/" + visiting + "/workloads/xyzzy";
        String process = SharedServer.workload("xyzzy", 1).replace('\'', '"');
        String closed =
                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: east, namespace: %s}, spec: {provider: fake, sharedWith: [%s]}}"
                        .formatted(server.namespace(), visiting);

        server.readyCluster("east", "fake");
        assertThat(refused(guest.put(workload, process), 409, "NoRoom").toString())
                .contains("No cluster is registered")
                .doesNotContain("east");
        refused(owner.apply(closed), 403, "Forbidden");
        refused(owner.patch(cluster, "{\"spec\": {\"sharedWith\": [\"*\"]}}"), 403, "Forbidden");
        server.process().api().apply(closed).ok();
        eventually(() -> assertThat(refused(guest.put(workload, process), 409, "NoRoom")
                        .get("detail")
                        .asText())
                .contains("hostAccess"));
        owner.patch(cluster, "{\"spec\": {\"hostAccess\": [\"" + visiting + "\"]}}")
                .ok();
        guest.put(workload, process).ok();
        eventually(() ->
                assertThat(guest.get(workload).ok().at("/status/ready").asInt()).isEqualTo(1));

        String told =
                refused(owner.post(cluster + "/drain", "{}"), 409, "Conflict").toString()
                        + owner.send("POST", "plan", closed, "Content-Type", "application/yaml")
                                .ok()
                        + owner.apply(closed).ok();
        eventually(() ->
                assertThat(guest.list("namespaces/" + visiting + "/instances")).isEmpty());

        assertThat(told
                        + owner.get("events").ok()
                        + owner.get("instances").ok()
                        + owner.get(cluster).ok())
                .contains("work of another namespace", "Stopping 1 instance")
                .doesNotContain("xyzzy");
        assertThat(guest.get("events").body())
                .contains("hostAccess")
                .doesNotContain("admin-of-" + server.namespace() + "\"");
        guest.delete(workload);
    }

    private Api administratorOf(String namespace) {
        String token = "{'metadata': {'name': 'admin-of-%s'}, 'spec': {'role': 'admin', 'namespaces': ['%1$s']}}"
                .formatted(namespace);
        return new Api(
                server.process().url(),
                server.send("POST", "/api/v1/tokens", token).ok().get("secret").asText());
    }
}
