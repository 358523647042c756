package dev.muster.format;

import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.taken;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.CloudLogins;
import dev.muster.model.Confidential;
import dev.muster.model.Manifest;
import dev.muster.model.Problem;
import dev.muster.model.ProviderConfig;
import java.util.List;
import org.junit.jupiter.api.Test;

class CreationDialectTest {
    private static final String REQUEST = """
      {"name": "edge_lab", "description": "Für Tests", "provider_client_config_uuid": "c-1", "num_hosts": "4", "NUM_MASTERS": 3, "type": 2,
       "infra": {"master_flavor": "xl", "worker_flavor": "s", "ssh_key_name": "ops", "project_id": "p9", "datastore_name": "",
                 "spec": {"template": "debian", "ssh_user": "admin", "external_network": "ext", "internal_network": "int", "labels": %s}}}
      """;

    @Test
    void aRequestBecomesAClusterToProvisionWithLabelsInAnyOfTheirShapes() {
        for (String labels : List.of(
                "[{\"net\": \"10.1.0.0/24\"}, {\"vlan\": 7}]",
                "[{\"key\": \"net\", \"value\": \"10.1.0.0/24\"}, {\"Key\": \"vlan\", \"Value\": \"7\"}]",
                "{\"net\": \"10.1.0.0/24\", \"vlan\": 7}")) {
            Manifest read = one(REQUEST.formatted(labels));
            assertThat(read.warnings()).isEmpty();
            assertThat(read.resource()).isEqualTo(one("""
          {apiVersion: muster/v1, kind: Cluster, metadata: {name: edge_lab}, spec: {provider: kubernetes, description: Für Tests, provision: {
           providerConfig: c-1, masters: 3, workers: 4, masterFlavor: xl, workerFlavor: s, sshKeyName: ops, projectId: p9, template: debian,
           sshUser: admin, externalNetwork: ext, internalNetwork: int, labels: {net: 10.1.0.0/24, vlan: 7}}}}""").resource());
        }
    }

    @Test
    void theKeysOfAProviderConfigDecideItsCloudWhateverItsTypeSays() {
        var openstack = (ProviderConfig)
                one("{uuid: a, type: 1, config: {auth_url: 'https://keystone.example:5000/v3', username: u, password: p}}")
                        .resource();
        var vsphere = (ProviderConfig)
                one("{uuid: b, type: 1, config: {ip: '::1', port: 8443, username: u, password: p, datacenter: dc, host_system: h, pool: ''}}")
                        .resource();
        assertThat(openstack.spec().secrets()).containsExactly("openstack.password");
        assertThat(vsphere.spec().vsphere())
                .isEqualTo(new CloudLogins.Vsphere(
                        "https://[::1]:8443/sdk", "u", new Confidential("p"), "dc", "h", null, null, false));
    }

    @Test
    void errorsNameTheFieldAsItWasWritten() {
        assertThat(error(REQUEST.formatted("[]").replace("\"admin\"", "\"a b\"")))
                .contains("infra.spec.ssh_user must be the name of a Linux user");
        assertThat(error(REQUEST.formatted("[]").replace("\"4\"", "-1"))).contains("num_hosts must be from 0");
        assertThat(error(REQUEST.formatted("[{\"a\": 1}, {\"a\": 2}]"))).contains("twice");
        assertThat(error("{uuid: a, config: {username: u, password: hunter2}}"))
                .contains("either auth_url")
                .doesNotContain("hunter2");
        assertThat(error("{uuid: a, config: {auth_url: keystone, username: u, password: p}}"))
                .contains("config.auth_url must be a URL");
    }

    private static Manifest one(String text) {
        return taken(read(text)).manifests().get(0);
    }

    private static String error(String text) {
        return read(text).fold(documents -> "no error", Problem::detail);
    }
}
