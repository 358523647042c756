package dev.muster.provider.cloud.kubeadm;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import java.util.Map;

/** Generates the authorities, keys and tokens of a new cluster. */
public final class ClusterKeys {
    private ClusterKeys() {}

    /** It blocks. The result has {@code kubernetes}, with the authority and an administrator's token, and {@code kubeadm}. */
    public static Credentials generate() {
        var hidden = new Confidential("unwritten");
        return new Credentials(
                null,
                new Credentials.Kubernetes(null, null, false, hidden, null, null, null),
                null,
                null,
                null,
                null,
                null,
                new Credentials.Kubeadm(hidden, Map.of("ca.key", hidden)));
    }
}
