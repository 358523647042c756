package dev.muster.provider.cloud.kubeadm;

import dev.muster.model.Credentials;
import dev.muster.model.HostPort;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import org.jspecify.annotations.Nullable;

/** What a node does at its first boot. */
public final class NodeSetup {
    private NodeSetup() {}

    /** For cloud-init. The endpoint is absent only for a founder whose own address is to be it. */
    public static String userData(
            Provision spec, ProvisionStatus.Node node, @Nullable HostPort endpoint, Credentials keys) {
        return "#cloud-config";
    }
}
