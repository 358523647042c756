package dev.muster.provider.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.cloud.CloudScenarios;
import dev.muster.testing.MusterProcess;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against Keystone, Nova, Placement, Glance and Neutron themselves, as a plain member of one project. */
@Tag("backends")
class OpenStackIT extends CloudScenarios {
    private Operator operator;

    @Override
    protected void startBackEnd() throws Exception {
        operator = Operator.start();
    }

    @Override
    protected void stopBackEnd() throws Exception {
        Operator.stop();
    }

    @Override
    protected String provider() {
        return "openstack";
    }

    /** As little as the creation request gives: no project, no domain and no version. */
    @Override
    protected String credentials() {
        return "authUrl: \"%s\", username: %s, password: %s"
                .formatted(
                        operator.fact("OS_AUTH_URL").replace("/v3", ""),
                        operator.fact("OS_USERNAME"),
                        operator.fact("OS_PASSWORD"));
    }

    @Override
    protected String cloudFields() {
        return "internalNetwork: private, externalNetwork: \"%s\""
                .formatted(operator.fact("OPENSTACK_EXTERNAL_NETWORK_ID"));
    }

    @Override
    protected String image() {
        return "blank";
    }

    @Override
    protected String flavor() {
        return "m1.medium";
    }

    @Override
    protected boolean hasPublicAddresses() {
        return true;
    }

    @Override
    protected List<Seen> machines() {
        return operator.nova("GET", "/servers?all_tenants=1", null)
                .get("servers")
                .valueStream()
                .map(server ->
                        new Seen(server.get("id").asText(), server.get("name").asText()))
                .toList();
    }

    @Override
    protected List<String> addresses() {
        List<String> floating = operator.neutron("GET", "/floatingips", null).findValuesAsText("id");
        List<String> owners = Stream.concat(
                        floating.stream(), machines().stream().map(Seen::id))
                .toList();
        Stream<JsonNode> strayPorts = operator.neutron("GET", "/ports", null)
                .get("ports")
                .valueStream()
                .filter(port -> !port.get("device_owner").asText().startsWith("network:router")
                        && !owners.contains(port.get("device_id").asText()));
        return Stream.concat(
                        floating.stream(), strayPorts.map(port -> port.get("id").asText()))
                .toList();
    }

    @Override
    protected String userData(Seen machine) {
        return new String(
                Base64.getDecoder()
                        .decode(details(machine)
                                .get("OS-EXT-SRV-ATTR:user_data")
                                .asText()),
                StandardCharsets.UTF_8);
    }

    @Override
    protected void destroy(Seen machine) {
        operator.nova("DELETE", "/servers/" + machine.id(), null);
    }

    @Test
    void aVmGoesToAnotherClusterWhenTheQuotaIsUsedUp() throws Exception {
        String quota = "/os-quota-sets/" + operator.fact("OS_PROJECT_ID");
        operator.nova("PUT", quota, "{'quota_set': {'instances': 1}}");
        try {
            registerCheapCloudAndDearSpare("tight");
            // One after the other, as Nova may refuse both of two orders that cross its quota together.
            api.apply(cheapest("spill", 1, "cpu: 1, memory: 512Mi")).ok();
            await(() -> assertThat(runningOn("spill")).containsExactly("tight"));
            api.post(WORKLOADS + "spill/scale", "{\"replicas\": 2}").ok();
            await(() -> assertThat(runningOn("spill")).containsExactlyInAnyOrder("tight", "spare"));
            assertThat(machines()).hasSize(1);
        } finally {
            remove("spill", "tight", "spare");
            operator.nova("DELETE", quota, null);
        }
    }

    /** The quota allows it, so only Nova's scheduler can tell, after it has taken the order. */
    @Test
    void aVmGoesToAnotherClusterWhenNoHostHasRoom() throws Exception {
        operator.nova(
                "POST",
                "/flavors",
                "{'flavor': {'id': 'vast', 'name': 'vast', 'vcpus': 6, 'ram': 1024, 'disk': 100000}}");
        try {
            registerCheapCloudAndDearSpare("crowded");
            api.apply(cheapest("large", 1, "cpu: 6, memory: 1Gi")).ok();
            await(() -> assertThat(runningOn("large")).containsExactly("spare"));
            assertThat(api.events().stream().map(event -> event.path("message").asText()))
                    .anyMatch(message -> message.contains("No valid host was found"));
            await(this::assertNothingIsLeft);
        } finally {
            remove("large", "crowded", "spare");
            operator.nova("DELETE", "/flavors/vast", null);
        }
    }

    @Test
    void aCloudJoinsWithAnApplicationCredentialAndItsVmIsKeptRunning(@TempDir Path folder) throws Exception {
        JsonNode credential = operator.applicationCredential("muster");
        Path clouds = Files.writeString(folder.resolve("clouds.yaml"), """
                clouds:
                  lab:
                    auth_type: v3applicationcredential
                    auth: {auth_url: "%s", application_credential_id: "%s"}
                    region_name: RegionOne
                    interface: internal
                """.formatted(
                        operator.fact("OS_AUTH_URL"), credential.get("id").asText()));
        Path secure = Files.writeString(
                folder.resolve("secure.yaml"), "clouds: {lab: {auth: {application_credential_secret: wrong}}}");
        try {
            assertThat(join(clouds, 1)).contains("Keystone refuses the credentials");
            Files.writeString(
                    secure,
                    "clouds: {lab: {auth: {application_credential_secret: %s}}}".formatted(credential.get("secret")));
            assertThat(join(clouds, 0, "--network", "private", "--security-group", "default", "--zone", "nova"))
                    .contains("cluster/lab is Ready");

            api.apply(vms("kept", 1, "", "")).ok();
            await(() -> assertThat(runningOn("kept")).containsExactly("lab"));
            Seen machine = machines().get(0);
            String instance = api.list("instances?workload=kept")
                    .get(0)
                    .at("/metadata/name")
                    .asText();
            assertThat(api.get("namespaces/default/instances/" + instance + "/logs")
                            .body())
                    .contains("FAKE CONSOLE OUTPUT");

            operator.nova("POST", "/servers/" + machine.id() + "/action", "{'os-stop': null}");
            await(() -> assertThat(operator.nova("GET", "/servers/" + machine.id() + "/os-instance-actions", null)
                            .findValuesAsText("action"))
                    .contains("start"));
            await(() -> assertThat(details(machine).get("status").asText()).isEqualTo("ACTIVE"));
        } finally {
            remove("kept", "lab");
            api.delete("namespaces/default/providerconfigs/lab");
        }
    }

    private String join(Path clouds, int status, String... options) {
        String[] arguments = Stream.concat(Stream.of("join", "--clouds", clouds.toString()), Stream.of(options))
                .toArray(String[]::new);
        try (var join =
                MusterProcess.start(Map.of("MUSTER_SERVER", server.url(), "MUSTER_TOKEN", server.token()), arguments)) {
            assertThat(join.awaitExit()).as(join::output).isEqualTo(status);
            return join.output();
        }
    }

    private void registerCheapCloudAndDearSpare(String name) {
        registerCloud(name);
        api.patch(CLUSTERS + name, "{\"spec\": {\"price\": 1}}").ok();
        api.apply(
                        "{apiVersion: muster/v1, kind: Cluster, metadata: {name: spare}, spec: {provider: fake, price: 9, capacity: {cpu: 64, memory: 64Gi}}}")
                .ok();
        await(() -> assertThat(cluster("spare").at("/status/phase").asText()).isEqualTo("Ready"));
    }

    private String cheapest(String name, int replicas, String resources) {
        return "{apiVersion: muster/v1, kind: Workload, metadata: {name: %s}, spec: {replicas: %d, resources: {%s}, placement: {prefer: {price: 1}, pack: true}, run: {vm: {image: \"%s\"}}}}"
                .formatted(name, replicas, resources, operator.fact("OPENSTACK_IMAGE_ID"));
    }

    private List<String> runningOn(String workload) {
        return api.list("instances?workload=" + workload).stream()
                .filter(instance -> instance.at("/status/phase").asText().equals("Running"))
                .map(instance -> instance.at("/spec/cluster").asText())
                .toList();
    }

    private void remove(String workload, String... clusters) throws Exception {
        api.delete(WORKLOADS + workload);
        awaitGone(WORKLOADS + workload);
        for (String cluster : clusters) {
            api.delete(CLUSTERS + cluster);
            awaitGone(CLUSTERS + cluster);
        }
        assertNothingIsLeft();
    }

    private JsonNode details(Seen machine) {
        return operator.nova("GET", "/servers/" + machine.id(), null).get("server");
    }
}
