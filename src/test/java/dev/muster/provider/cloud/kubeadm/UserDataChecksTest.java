package dev.muster.provider.cloud.kubeadm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.provider.cloud.BootedMaster;
import dev.muster.provider.cloud.UserData;
import dev.muster.provider.cloud.kubeadm.Samples.Role;
import dev.muster.provider.kubernetes.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Puts the user data before the programs that will read them. */
@Tag("backends")
class UserDataChecksTest {
    private static final String CLOUD_INIT = "scripts/backends/cloud-init";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void cloudInitAndKubeadmAcceptThem(Role role) throws IOException {
        check(Samples.userData(role, Samples.ENDPOINT));
    }

    @Test
    void theyAcceptALoneFounderWithoutAnEndpointToo() throws IOException {
        check(Samples.userData(Role.FOUNDER, null, Samples.spec(0, null, Map.of(), null)));
    }

    @Test
    void theChecksCanFail() {
        String good = Samples.userData(Role.FOUNDER, Samples.ENDPOINT).text();

        assertThatThrownBy(() -> check(new UserData(good.replace("permissions:", "mode:"))))
                .hasMessageContaining("write_files");
        assertThatThrownBy(() -> check(new UserData(good.replace("podSubnet", "podNet"))))
                .hasMessageContaining("podNet");
    }

    @Test
    void cloudInitReadsTheKeyAsItWasGivenAndMakesItsUserTheDefaultOne() throws IOException {
        String read = Programs.run(
                Map.of(), Samples.userData(Role.WORKER, Samples.ENDPOINT).text(), CLOUD_INIT, "python", "-c", """
                import json, sys, types
                from cloudinit import safeyaml
                from cloudinit.distros import ug_util
                config = safeyaml.load(sys.stdin.read())
                template = types.SimpleNamespace(get_default_user=lambda: {"name": "debian", "sudo": "ALL"})
                users, _ = ug_util.normalize_users_groups({"users": ["default"], **config}, template)
                print(json.dumps([*ug_util.extract_default(users), config["ssh_authorized_keys"][0], config["hostname"]]))
                """);

        JsonNode found = new ObjectMapper().readTree(read);
        assertThat(found.path(0).textValue()).isEqualTo("no");
        assertThat(found.at("/1/sudo").asText()).isEqualTo("ALL");
        assertThat(found.path(2).asText()).isEqualTo(Samples.SSH_KEY);
        assertThat(found.path(3).asText()).isEqualTo("edge-worker");
    }

    @Test
    void shellcheckFindsNothingInTheScripts() {
        List<String> scripts = Samples.userData(Role.MASTER, Samples.ENDPOINT).files().values().stream()
                .filter(text -> text.startsWith("#!"))
                .toList();

        assertThat(scripts)
                .hasSize(3)
                .allSatisfy(script -> assertThat(Programs.run(Map.of(), script, "shellcheck", "-"))
                        .isEmpty());
    }

    @Test
    void thePinIsTheOneThatKubeadmsManualComputes() {
        String key = Programs.run(
                Map.of(),
                Samples.KEYS.kubernetes().certificateAuthority(),
                "sh",
                "-c",
                "openssl x509 -pubkey -noout | openssl pkey -pubin -outform der | sha256sum");

        assertThat(NodeSecrets.of(Samples.KEYS).pin()).isEqualTo("sha256:" + key.substring(0, 64));
    }

    private void check(UserData userData) throws IOException {
        Path file = Files.writeString(folder.resolve("user-data"), userData.text());
        assertThat(Programs.run(Map.of(), "", CLOUD_INIT, "schema", file.toString()))
                .contains("Valid")
                .doesNotContainIgnoringCase("deprecat");
        // kubeadm would look up any version that is not written in full.
        assertThat(userData.kubeadm())
                .allMatch(document -> !document.path("kind").asText().equals("ClusterConfiguration")
                        || document.path("kubernetesVersion").asText().matches("v\\d+\\.\\d+\\.\\d+"));
        userData.writeUnder(folder);
        assertThat(Programs.run(
                        Map.of(),
                        "",
                        BootedMaster.programs().resolve("kubeadm").toString(),
                        "config",
                        "validate",
                        "--config=" + folder.resolve("etc/muster/kubeadm.yaml")))
                .contains("ok");
    }
}
