package dev.muster.provider.cloud.kubeadm;

import static dev.muster.provider.cloud.Quoting.yaml;

import dev.muster.model.HostPort;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import org.jspecify.annotations.Nullable;

/** The file for {@code kubeadm init} or {@code kubeadm join}. It advertises no address, so kubeadm takes that of the machine's own interface. */
record KubeadmConfig(Provision spec, ProvisionStatus.Node node, NodeSecrets secrets) {
    /**
     * The boot script puts in the version that is installed, and appends a missing endpoint. The version here is a full one all
     * the same, because kubeadm would look any other up.
     */
    String founding(@Nullable HostPort endpoint) {
        String version = spec.kubernetesVersion();
        String config = """
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: InitConfiguration
                bootstrapTokens: [{token: %s, ttl: 0s}]
                localAPIEndpoint: {bindPort: %s}
                %s---
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: ClusterConfiguration
                kubernetesVersion: v%s
                encryptionAlgorithm: ECDSA-P256
                certificateValidityPeriod: 87600h
                networking: {podSubnet: %s}
                apiServer:
                  extraArgs: [{name: token-auth-file, value: /etc/kubernetes/pki/%s}]
                """.formatted(
                        yaml(secrets.joinToken().text()),
                        endpoint == null ? Provision.API_PORT : endpoint.port(),
                        registration(),
                        version.matches("\\d+\\.\\d+") ? version + ".0" : version,
                        yaml(spec.podNetwork()),
                        NodeSecrets.TOKEN_FILE);
        return endpoint == null
                ? config
                : config
                        + "  certSANs: [%s]\ncontrolPlaneEndpoint: %s\n"
                                .formatted(yaml(endpoint.host()), yaml(endpoint.toString()));
    }

    String joining(HostPort endpoint) {
        String config = """
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: JoinConfiguration
                discovery:
                  bootstrapToken:
                    apiServerEndpoint: %s
                    token: %s
                    caCertHashes: [%s]
                """.formatted(
                        yaml(endpoint.toString()), yaml(secrets.joinToken().text()), yaml(secrets.pin()))
                + registration();
        return node.master()
                ? config + "controlPlane: {localAPIEndpoint: {bindPort: " + endpoint.port() + "}}\n"
                : config;
    }

    private String registration() {
        String labels = NodeLabels.forKubelet(spec.labels());
        return "nodeRegistration:\n  name: " + yaml(node.name())
                + "\n  criSocket: unix:///run/containerd/containerd.sock\n"
                + (labels.isEmpty() ? "" : "  kubeletExtraArgs: [{name: node-labels, value: " + yaml(labels) + "}]\n")
                + (spec.workers() == 0 ? "  taints: []\n" : "");
    }
}
