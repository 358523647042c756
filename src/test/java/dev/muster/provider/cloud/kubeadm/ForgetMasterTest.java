package dev.muster.provider.cloud.kubeadm;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.HostPort;
import dev.muster.provider.cloud.BootedMaster;
import dev.muster.provider.cloud.kubeadm.Samples.Role;
import dev.muster.provider.kubernetes.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real etcd of three members, one of which dies. */
@Tag("backends")
class ForgetMasterTest {
    private final List<Process> members = new ArrayList<>();
    private final Path programs = BootedMaster.programs();

    @TempDir
    Path founder;

    @TempDir
    Path replacement;

    private HostPort endpoint;
    private BootedMaster master;

    @BeforeEach
    void boot() throws IOException {
        endpoint = new HostPort("127.0.0.1", Samples.freePort());
        master = BootedMaster.from(Samples.userData(Role.FOUNDER, endpoint).text(), endpoint.port(), founder);
        Samples.userData(Role.MASTER, endpoint).writeUnder(replacement);
    }

    @AfterEach
    void stop() {
        members.forEach(member -> member.destroyForcibly().onExit().join());
        if (master != null) master.close();
    }

    @Test
    void aReplacementRemovesTheMemberAndTheNodeOfItsNameAndNoOthers() throws IOException {
        assertThatThrownBy(this::forget).hasMessageContaining("none is up yet");
        announce("edge-founder");
        addMember("edge-master-10");
        Process vanishing = addMember("edge-master");
        master.register("edge-master");
        master.register("edge-master-10");
        vanishing.destroyForcibly().onExit().join();

        eventually(this::forget);

        assertThat(memberNames()).containsExactlyInAnyOrder("played", "edge-master-10");
        assertThat(master.nodes()).containsExactly("edge-master-10");
        forget();
        assertThat(memberNames()).hasSize(2);
    }

    private void forget() {
        Programs.run(
                Map.of(),
                "",
                "bash",
                replacement + "/usr/local/sbin/muster-forget-master",
                "edge-master",
                endpoint.toString(),
                replacement + "/etc/muster/pki");
    }

    /** As the kubelet mirrors kubeadm's static pod. */
    private void announce(String node) {
        master.call("POST", "/api/v1/namespaces/kube-system/pods", """
            {"metadata": {"name": "etcd-%1$s", "labels": {"component": "etcd"},
              "annotations": {"kubeadm.kubernetes.io/etcd.advertise-client-urls": "%2$s"}},
             "spec": {"nodeName": "%1$s", "containers": [{"name": "etcd", "image": "etcd"}]}}
            """.formatted(node, master.etcdUrl()))
                .ok();
    }

    private Process addMember(String name) throws IOException {
        String peer = "http://127.0.0.1:" + Samples.freePort();
        String client = "http://127.0.0.1:" + Samples.freePort();
        // etcd takes no member until the others have been connected for some seconds.
        String cluster = eventuallyGet(() -> etcdctl("add", name, "--peer-urls=" + peer))
                .replaceFirst("(?s).*ETCD_INITIAL_CLUSTER=\"([^\"]*)\".*", "$1");
        var builder = new ProcessBuilder(
                        programs + "/etcd",
                        "--name=" + name,
                        "--data-dir=" + founder.resolve(name),
                        "--listen-client-urls=" + client,
                        "--advertise-client-urls=" + client,
                        "--listen-peer-urls=" + peer,
                        "--initial-advertise-peer-urls=" + peer,
                        "--initial-cluster=" + cluster,
                        "--initial-cluster-state=existing")
                .redirectErrorStream(true)
                .redirectOutput(founder.resolve(name + ".log").toFile());
        builder.environment().clear();
        Process member = builder.start();
        members.add(member);
        eventually(() -> assertThat(memberNames()).contains(name));
        return member;
    }

    private List<String> memberNames() {
        return etcdctl("list").lines().map(line -> line.split(", ", -1)[2]).toList();
    }

    private String etcdctl(String... words) {
        Path pki = founder.resolve("etc/muster/pki/etcd");
        var command = new ArrayList<>(List.of(
                programs + "/etcdctl",
                "--endpoints=" + master.etcdUrl(),
                "--cacert=" + pki + "/ca.crt",
                "--cert=" + pki + "/healthcheck-client.crt",
                "--key=" + pki + "/healthcheck-client.key",
                "member"));
        command.addAll(List.of(words));
        return Programs.run(Map.of(), "", command.toArray(String[]::new));
    }
}
