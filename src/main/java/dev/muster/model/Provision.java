package dev.muster.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes cluster for Muster to build. The fields from {@code projectId} on are those of a {@link CloudSpec}.
 *
 * @param providerConfig the cloud's credentials; left out, the cluster's own
 * @param template the image of every machine
 * @param sshKey a public key that may sign in as {@code sshUser}
 * @param labels for network plug-ins, on every node
 * @param endpoint where the API server will be reached; without it, a public address is reserved
 * @param podNetwork the range of pods' addresses
 * @param networkPlugin the URL of a manifest that the first master applies
 */
public record Provision(
        @Nullable String providerConfig,
        @Default("1") int masters,
        @Default("1") int workers,
        String masterFlavor,
        @Nullable String workerFlavor,
        String template,
        @Nullable String sshUser,
        @Nullable String sshKey,
        Map<String, String> labels,
        @Nullable HostPort endpoint,
        @Default(Provision.USUAL_VERSION) String kubernetesVersion,
        @Default(Provision.USUAL_POD_NETWORK) String podNetwork,
        @Nullable String networkPlugin,
        @Nullable String projectId,
        @Nullable String internalNetwork,
        @Nullable String externalNetwork,
        @Nullable String sshKeyName,
        @Nullable String datastore,
        @Nullable String zone,
        List<String> securityGroups,
        Map<String, Resources> flavors) {
    public static final int API_PORT = 6443;
    public static final int MOST_MASTERS = 9;
    public static final int MOST_WORKERS = 500;
    public static final String USUAL_VERSION = "1.34";
    public static final String USUAL_POD_NETWORK = "10.244.0.0/16";

    public Provision {
        if (providerConfig != null) Require.name("providerConfig", providerConfig);
        Require.between("masters", masters, 1, MOST_MASTERS);
        Require.between("workers", workers, 0, MOST_WORKERS);
        Require.notBlank("masterFlavor", masterFlavor);
        if (workerFlavor != null) Require.notBlank("workerFlavor", workerFlavor);
        Require.notBlank("template", template);
        Require.that(
                sshUser == null || sshUser.matches("[a-z_][a-z0-9_.-]{0,31}"),
                "sshUser",
                "must be the name of a Linux user, such as ubuntu");
        if (sshKey != null) {
            sshKey = sshKey.strip();
            Require.that(
                    sshKey.matches("(ssh|ecdsa|sk)-[!-~]+ [A-Za-z0-9+/=]{16,4096}( \\P{Cntrl}{0,200})?"),
                    "sshKey",
                    "must be one public key, as in the file id_ed25519.pub");
        }
        Require.labels("labels", labels);
        Require.that(
                endpoint == null || (endpoint.port() != 0 && endpoint.host().matches("[A-Za-z0-9.:-]{1,253}")),
                "endpoint",
                "must be a host's name or address and a port, such as k8s.example.com:6443");
        Require.that(
                kubernetesVersion.matches("1\\.(3[1-9]|[4-9][0-9])(\\.[0-9]{1,3})?"),
                "kubernetesVersion",
                "must be 1.31 or later, written as 1.34 or 1.34.3");
        Require.that(
                podNetwork.matches("((25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])\\.){3}0/([89]|1[0-9]|2[0-3])"),
                "podNetwork",
                "must be a range from /8 to /23, such as 10.244.0.0/16");
        Require.that(
                networkPlugin == null || networkPlugin.matches("https?://[!-~]{1,1000}"),
                "networkPlugin",
                "must be the URL of a manifest");
        var checked = new CloudSpec(
                projectId, internalNetwork, externalNetwork, sshKeyName, datastore, zone, securityGroups, flavors);
        securityGroups = checked.securityGroups();
        flavors = checked.flavors();
        labels = Map.copyOf(labels);
    }

    public CloudSpec cloud() {
        return new CloudSpec(
                projectId, internalNetwork, externalNetwork, sshKeyName, datastore, zone, securityGroups, flavors);
    }

    public String flavorOf(boolean master) {
        return master || workerFlavor == null ? masterFlavor : workerFlavor;
    }
}
