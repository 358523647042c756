package dev.muster.provider.cloud.kubeadm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.provider.cloud.UserData;
import dev.muster.provider.cloud.kubeadm.Samples.Role;
import dev.muster.provider.kubernetes.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the boot script in a folder. Its path has nothing that could change the machine or dial: only stand-ins that note their calls. */
@Tag("backends")
class BootScriptTest {
    private static final String STAND_IN = """
            #!/bin/bash
            name=${0##*/}
            echo "$name $*" >>"$ROOT/calls"
            [[ ! -e "$ROOT/fail $name $1" ]] || exit 1
            case "$name $1 $2" in
              "kubeadm version "*) echo v1.34.9 ;;
              "ip -4 route") echo "default via 10.0.0.1 dev ens3 proto dhcp metric 100" ;;
              "ip -4 -o") echo "2: ens3    inet 10.0.0.7/24 brd 10.0.0.255 scope global ens3" ;;
              curl*) echo "Network: 10.244.0.0/16" ;;
            esac
            """;

    @TempDir
    Path root;

    @Test
    void aFounderWithoutAnEndpointTakesItsOwnAddressAndFlannel() throws IOException {
        prepare(Samples.userData(Role.FOUNDER, null, Samples.spec(1, null, Map.of(), null)));

        assertThat(boot())
                .anyMatch(call -> call.startsWith("kubeadm init --config"))
                .anyMatch(call -> call.endsWith("kube-flannel.yml"));
        assertThat(root.resolve("etc/muster/kubeadm.yaml"))
                .content()
                .contains("\nkubernetesVersion: v1.34.9\n")
                .endsWith("\ncontrolPlaneEndpoint: 10.0.0.7:6443\n");
        assertThat(root.resolve("etc/muster/network.yaml")).hasContent("Network: 10.32.0.0/16");
        assertThat(root.resolve("etc/kubernetes/pki/tokens.csv")).exists();
        assertThat(root.resolve("etc/muster/done")).exists();
    }

    @Test
    void aPlugInThatCannotBeFetchedIsTriedAgainWithoutAReset() throws IOException {
        prepare(Samples.userData(Role.FOUNDER, Samples.ENDPOINT));
        failOnce("curl -fsSLg");

        assertThat(boot())
                .noneMatch(call -> call.matches("kubeadm (reset|init --config).*"))
                .anyMatch(call -> call.endsWith("--url " + Samples.PLUGIN))
                .last()
                .asString()
                .startsWith("kubectl ");
    }

    @Test
    void aMasterWhoseJoinFailedResetsAndForgetsItsNamesakeBeforeTheNext() throws IOException {
        prepare(Samples.userData(Role.MASTER, Samples.ENDPOINT));
        failOnce("kubeadm join");

        assertThat(boot())
                .containsExactly(
                        "muster-install 1.34",
                        "kubeadm reset --force --cri-socket unix:///run/containerd/containerd.sock",
                        "muster-forget-master edge-master localhost:8443 pki",
                        "kubeadm join --config kubeadm.yaml");
    }

    @Test
    void aWorkerOnlyJoins() throws IOException {
        prepare(Samples.userData(Role.WORKER, Samples.ENDPOINT));

        assertThat(boot()).containsExactly("muster-install 1.34", "kubeadm join --config kubeadm.yaml");
    }

    private void prepare(UserData userData) throws IOException {
        userData.writeUnder(root);
        Path bin = Files.createDirectory(root.resolve("bin"));
        for (String name : List.of("kubeadm", "kubectl", "curl", "ip", "muster-install", "muster-forget-master"))
            Files.setPosixFilePermissions(
                    Files.writeString(bin.resolve(name), STAND_IN), PosixFilePermissions.fromString("rwx------"));
        for (String name : List.of("sed", "grep", "cp", "mkdir", "touch"))
            Files.copy(Path.of("/bin", name), bin.resolve(name));
    }

    private void failOnce(String call) throws IOException {
        Path order = Files.createFile(root.resolve("fail " + call));
        assertThatThrownBy(this::boot).isInstanceOf(AssertionError.class);
        assertThat(root.resolve("etc/muster/done")).doesNotExist();
        Files.delete(order);
    }

    /** The calls of one try. */
    private List<String> boot() throws IOException {
        Files.deleteIfExists(root.resolve("calls"));
        Programs.run(
                Map.of("PATH", root + "/bin", "ROOT", root.toString()),
                "",
                "/bin/bash",
                root + "/usr/local/sbin/muster-boot",
                root + "/etc/muster",
                root + "/etc/kubernetes");
        return Files.readAllLines(root.resolve("calls"));
    }
}
