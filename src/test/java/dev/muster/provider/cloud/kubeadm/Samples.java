package dev.muster.provider.cloud.kubeadm;

import dev.muster.model.Credentials;
import dev.muster.model.HostPort;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import dev.muster.provider.cloud.UserData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One cluster's keys, and the user data of its nodes. */
final class Samples {
    static final Credentials KEYS = ClusterKeys.generate();
    static final HostPort ENDPOINT = new HostPort("LocalHost", 8443);
    static final String SSH_KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMq \"it's\": #{a} \\ $(id) \u00e9\u2028\ud83d\ude00";
    static final String PLUGIN = "https://localhost/a'b\"$(id)`id`;[1-2].yaml";
    static final Map<String, String> LABELS =
            Map.of("tier", "edge", "subnet", "10.0.2.0/24", "node-role.kubernetes.io/edge", "true");

    private Samples() {}

    enum Role {
        FOUNDER,
        MASTER,
        WORKER;

        ProvisionStatus.Node node() {
            return new ProvisionStatus.Node(
                    "uuid",
                    "edge-" + name().toLowerCase(Locale.ROOT),
                    1,
                    this != WORKER,
                    this == FOUNDER,
                    ProvisionStatus.NodePhase.CREATING,
                    null,
                    null,
                    null,
                    null);
        }
    }

    static Provision spec(int workers, String sshKey, Map<String, String> labels, String plugin) {
        return new Provision(
                null,
                3,
                workers,
                "large",
                null,
                "debian",
                "no",
                sshKey,
                labels,
                null,
                "1.34",
                "10.32.0.0/16",
                plugin,
                null,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                Map.of());
    }

    static UserData userData(Role role, HostPort endpoint) {
        return userData(role, endpoint, spec(2, SSH_KEY, LABELS, PLUGIN));
    }

    static UserData userData(Role role, HostPort endpoint, Provision spec) {
        return new UserData(NodeSetup.userData(spec, role.node(), endpoint, KEYS));
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
