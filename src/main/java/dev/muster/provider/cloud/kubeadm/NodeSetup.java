package dev.muster.provider.cloud.kubeadm;

import static dev.muster.provider.cloud.Quoting.shell;
import static dev.muster.provider.cloud.Quoting.yaml;

import dev.muster.model.Credentials;
import dev.muster.model.HostPort;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import dev.muster.provider.cloud.Gzip;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node does at its first boot. The scripts are resources of this package, and take all that varies from a file of settings. */
public final class NodeSetup {
    private static final String HOME = "/etc/muster/";
    private static final String PROGRAMS = "/usr/local/sbin/";
    /** Read once, so that later calls do not block. */
    private static final Map<String, String> PACKED = Stream.of(
                    "muster-boot", "muster-install", "muster-forget-master", "muster-boot.service")
            .collect(Collectors.toUnmodifiableMap(name -> name, NodeSetup::pack));

    private NodeSetup() {}

    /** For cloud-init. The endpoint is absent only for a founder whose own address is to be it. */
    public static String userData(
            Provision spec, ProvisionStatus.Node node, @Nullable HostPort endpoint, Credentials keys) {
        // kubeadm refuses capitals in a host's name.
        HostPort api =
                endpoint == null ? null : new HostPort(endpoint.host().toLowerCase(Locale.ROOT), endpoint.port());
        NodeSecrets secrets = NodeSecrets.of(keys);
        var config = new KubeadmConfig(spec, node, secrets);
        var text = new StringBuilder("#cloud-config\n")
                .append(identity(spec, node))
                .append("write_files:\n")
                .append(file(
                        HOME + "kubeadm.yaml",
                        "0600",
                        node.founder()
                                ? config.founding(api)
                                : config.joining(Objects.requireNonNull(api, "Only the founder needs no endpoint."))))
                .append(file(HOME + "node", "0600", settings(spec, node, api)))
                .append(file(HOME + "labels", "0644", NodeLabels.file(spec.labels())));
        if (node.master())
            secrets.ofMaster().forEach((path, pem) -> text.append(file(HOME + "pki/" + path, "0600", pem.text())));
        if (node.master() && !node.founder()) text.append(resource(PROGRAMS, "muster-forget-master", "0755"));
        return text.append(resource(PROGRAMS, "muster-install", "0755"))
                .append(resource(PROGRAMS, "muster-boot", "0755"))
                .append(resource("/etc/systemd/system/", "muster-boot.service", "0644"))
                .append("runcmd:\n- [systemctl, enable, --now, --no-block, muster-boot.service]\n")
                .toString();
    }

    /** {@code user} renames the template's default user, who is the one that gets the cloud's own key pair. */
    private static String identity(Provision spec, ProvisionStatus.Node node) {
        return "hostname: " + yaml(node.name())
                + "\npreserve_hostname: false\nprefer_fqdn_over_hostname: false\nmanage_etc_hosts: localhost\n"
                + (spec.sshUser() == null ? "" : "user: {name: " + yaml(spec.sshUser()) + "}\n")
                + ("root".equals(spec.sshUser()) ? "disable_root: false\n" : "")
                + (spec.sshKey() == null ? "" : "ssh_authorized_keys: [" + yaml(spec.sshKey()) + "]\n");
    }

    private static String settings(Provision spec, ProvisionStatus.Node node, @Nullable HostPort endpoint) {
        return "ROLE=%s\nNAME=%s\nENDPOINT=%s\nVERSION=%s\nPOD_NETWORK=%s\nNETWORK_PLUGIN=%s\n"
                .formatted(
                        node.founder() ? "founder" : node.master() ? "master" : "worker",
                        shell(node.name()),
                        shell(Objects.toString(endpoint, "")),
                        shell(spec.kubernetesVersion()),
                        shell(spec.podNetwork()),
                        shell(node.founder() ? Objects.toString(spec.networkPlugin(), "") : ""));
    }

    private static String file(String path, String mode, String content) {
        return "- path: %s\n  permissions: \"%s\"\n  content: %s\n".formatted(yaml(path), mode, yaml(content));
    }

    private static String resource(String folder, String name, String mode) {
        return file(folder + name, mode, Objects.requireNonNull(PACKED.get(name))) + "  encoding: gz+b64\n";
    }

    /** EC2 takes 16 KB of user data. */
    private static String pack(String name) {
        try (InputStream in = Objects.requireNonNull(NodeSetup.class.getResourceAsStream(name), name)) {
            return Gzip.base64(in.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
