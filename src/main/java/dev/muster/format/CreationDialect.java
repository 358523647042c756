package dev.muster.format;

import dev.muster.model.CloudLogins;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.Default;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Manifest;
import dev.muster.model.Metadata;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Provision;
import dev.muster.model.Require;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The request to create a Kubernetes cluster on OpenStack or vSphere, and the provider config that it names. */
final class CreationDialect implements Dialect {
    /** The number in {@code type} means different clouds to different clients, so it is read and not used. */
    record Request(
            String name,
            @Default("") String description,
            String providerClientConfigUuid,
            int numHosts,
            int numMasters,
            @Default("") String type,
            Infra infra) {
        Request {
            Require.name("name", name);
            Require.name("provider_client_config_uuid", providerClientConfigUuid);
            Require.between("num_hosts", numHosts, 0, Provision.MOST_WORKERS);
            Require.between("num_masters", numMasters, 1, Provision.MOST_MASTERS);
        }
    }

    record Infra(
            String masterFlavor,
            @Default("") String workerFlavor,
            @Default("") String sshKeyName,
            @Default("") String projectId,
            @Default("") String datastoreName,
            Spec spec) {}

    record Spec(
            String template,
            @Default("") String sshUser,
            @Default("") String externalNetwork,
            @Default("") String internalNetwork,
            @Nullable Node labels) {}

    record Account(String uuid, @Default("") String type, Config config) {
        Account {
            Require.name("uuid", uuid);
        }
    }

    record Config(
            @Default("") String authUrl,
            String username,
            Confidential password,
            @Default("") String ip,
            @Default("") String port,
            @Default("") String datacenter,
            @Default("") String hostSystem,
            @Default("") String pool) {
        Config {
            Require.that(
                    authUrl.isEmpty() != ip.isEmpty(),
                    "",
                    "must have either auth_url, for OpenStack, or ip, for vSphere");
            Require.that(port.matches("[0-9]{0,5}"), "port", "must be a port's number");
        }
    }

    @Override
    public boolean recognizes(Node.Fields document) {
        return document.find("apiversion") == null
                && (isRequest(document) || (document.find("uuid") != null && document.find("config") != null));
    }

    @Override
    public List<Manifest> read(Node.Fields document, String namespace, Findings findings) {
        try {
            return Dialect.one(
                    isRequest(document)
                            ? cluster(document, namespace, findings)
                            : config(document, namespace, findings),
                    findings);
        } catch (InvalidField wrong) {
            String field = Wording.snakeCase(wrong.field());
            String path = isRequest(document)
                    ? (field.endsWith("flavor") ? "infra." : "infra.spec.") + field
                    : "config." + (field.equals("url") ? "ip" : field);
            findings.error(document.placeOf(path), path, String.valueOf(wrong.getMessage()));
            return List.of();
        }
    }

    private static boolean isRequest(Node.Fields document) {
        return document.find("providerclientconfiguuid") != null || document.find("infra") != null;
    }

    private static @Nullable Cluster cluster(Node.Fields document, String namespace, Findings findings) {
        Request request = Codecs.read(document, Request.class, Codec.Author.FOREIGN, findings);
        if (request == null) return null;
        Infra infra = request.infra();
        Spec spec = infra.spec();
        int errors = findings.errorCount();
        Map<String, String> labels = labels(spec.labels(), findings);
        if (findings.errorCount() > errors) return null;
        var provision = new Provision(
                request.providerClientConfigUuid(),
                request.numMasters(),
                request.numHosts(),
                infra.masterFlavor(),
                given(infra.workerFlavor()),
                spec.template(),
                given(spec.sshUser()),
                null,
                labels,
                null,
                Provision.USUAL_VERSION,
                Provision.USUAL_POD_NETWORK,
                null,
                given(infra.projectId()),
                given(spec.internalNetwork()),
                given(spec.externalNetwork()),
                given(infra.sshKeyName()),
                given(infra.datastoreName()),
                null,
                List.of(),
                Map.of());
        return new Cluster(
                Metadata.of(new Key(namespace, request.name()), Map.of()),
                ClusterSpec.of(KubernetesSpec.PROVIDER).toBuild(provision, given(request.description())),
                ClusterStatus.NEW);
    }

    private static @Nullable ProviderConfig config(Node.Fields document, String namespace, Findings findings) {
        Account account = Codecs.read(document, Account.class, Codec.Author.FOREIGN, findings);
        if (account == null) return null;
        Config config = account.config();
        return new ProviderConfig(
                Metadata.of(new Key(namespace, account.uuid()), Map.of()),
                config.ip().isEmpty() ? Credentials.of(openStack(config)) : Credentials.of(vsphere(config)),
                new ProviderConfig.Status(List.of()));
    }

    private static CloudLogins.OpenStack openStack(Config config) {
        return new CloudLogins.OpenStack(
                config.authUrl(),
                config.username(),
                null,
                config.password(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                CloudLogins.OpenStack.Interface.PUBLIC,
                null,
                false);
    }

    private static CloudLogins.Vsphere vsphere(Config config) {
        String host = config.ip().contains(":") && !config.ip().startsWith("[") ? "[" + config.ip() + "]" : config.ip();
        return new CloudLogins.Vsphere(
                "https://" + host + (config.port().matches("0*") ? "" : ":" + config.port()) + "/sdk",
                config.username(),
                config.password(),
                given(config.datacenter()),
                given(config.hostSystem()),
                given(config.pool()),
                null,
                false);
    }

    /** A list of {@code {key: K, value: V}} or of {@code {K: V}}, or one such mapping. */
    private static Map<String, String> labels(@Nullable Node written, Findings findings) {
        var labels = new HashMap<String, String>();
        for (Node item : written instanceof Node.Items list
                ? list.items()
                : Stream.ofNullable(written).toList()) {
            if (!(item instanceof Node.Fields fields))
                findings.error(item.place(), "infra.spec.labels", "must hold mappings, such as {\"key\": \"value\"}");
            else if (fields.entries().size() == 2
                    && fields.find("key") instanceof Node.Text key
                    && fields.find("value") instanceof Node.Text value) add(labels, key.text(), value, findings);
            else fields.entries().forEach((key, entry) -> add(labels, key, entry.value(), findings));
        }
        return labels;
    }

    private static void add(Map<String, String> labels, String key, Node value, Findings findings) {
        if (!(value instanceof Node.Text text))
            findings.error(value.place(), "infra.spec.labels", "must have a single value for " + Wording.quoted(key));
        else if (labels.put(key, text.text()) != null)
            findings.error(value.place(), "infra.spec.labels", "has " + Wording.quoted(key) + " twice; remove one");
    }

    /** Clients send the other cloud's fields as empty text. */
    private static @Nullable String given(String text) {
        return text.isBlank() ? null : text;
    }
}
