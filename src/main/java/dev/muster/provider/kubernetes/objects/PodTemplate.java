package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.GivenFile;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Mount;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.provider.PortNumbers;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spec of an instance's pod. The container sees what it would see on a plain host. */
final class PodTemplate {
    private static final String NODE_VARIABLE = "MUSTER_NODE";
    private static final String FILES = "files";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^()$]+)\\)");
    private static final Pattern PORT_NAME = Pattern.compile("(?=.{1,15}$)[a-z][a-z0-9]*(-[a-z0-9]+)*");

    private final Assignment assignment;
    private final KubernetesSpec settings;
    private final Map<String, Node> nodes;
    private final SecretLayout secrets;
    private final @Nullable Claims claims;
    private final PortNumbers ports;
    /** With each {@code $} doubled, because Kubernetes expands values, and hosts do not. */
    private final Map<String, String> variables = new LinkedHashMap<>();

    PodTemplate(Manifests manifests, Assignment assignment, Parts parts, Map<String, Node> nodes) {
        this.assignment = assignment;
        this.nodes = nodes;
        settings = manifests.settings();
        Run run = assignment.run();
        secrets = new SecretLayout(run, parts);
        claims = Claims.of(manifests.installation(), assignment).orElse(null);
        for (Run.Variable variable : run.env()) {
            if (variable.secret() == null)
                variables.put(variable.name(), variable.value().replace("$", "$$"));
        }
        run.volumes()
                .forEach(mount ->
                        variables.put(mount.variable(), rooted(mount.path()).replace("$", "$$")));
        ports = new PortNumbers(run.ports());
        run.ports().forEach(port -> variables.put(port.variable(), Integer.toString(ports.of(port.name()))));
        Ref instance = assignment.berth().instance();
        variables.put("MUSTER_NAMESPACE", instance.namespace());
        variables.put("MUSTER_CLUSTER", manifests.cluster().name());
        variables.put("MUSTER_WORKLOAD", assignment.workload());
        variables.put("MUSTER_INSTANCE", instance.name());
        variables.put("MUSTER_INDEX", Integer.toString(assignment.index()));
        variables.put("MUSTER_INSTANCE_UID", instance.uid());
        variables.remove(NODE_VARIABLE);
    }

    JsonObject spec() {
        JsonObject spec = JsonObject.of("containers", JsonArray.of(container()), "enableServiceLinks", false);
        if (settings.serviceAccount() == null) spec.put("automountServiceAccountToken", false);
        else spec.put("serviceAccountName", settings.serviceAccount());
        secrets.pullSecret().ifPresent(name -> spec.put("imagePullSecrets", JsonArray.of(JsonObject.of("name", name))));
        Duration grace = assignment.run().stop().grace();
        // With none at all, Kubernetes would forget the pod before its container has ended.
        if (grace != null) spec.put("terminationGracePeriodSeconds", Math.max(1, seconds(grace)));
        var affinity = new JsonObject();
        String node = assignment.berth().node();
        if (node != null) affinity.put("nodeAffinity", drawnTo(node));
        if (claims != null) affinity.put("podAntiAffinity", claims.exclusion());
        return spec.put("affinity", affinity).put("volumes", volumes());
    }

    /** Unless the instance is bound to the node it is a preference and no more, or Kubernetes could not drain the node. */
    private JsonObject drawnTo(String node) {
        JsonObject named = JsonObject.of("key", "metadata.name", "operator", "In", "values", JsonArray.of(node));
        JsonObject term = JsonObject.of("matchFields", JsonArray.of(named));
        return assignment.nodeBound()
                ? JsonObject.of(
                        "requiredDuringSchedulingIgnoredDuringExecution",
                        JsonObject.of("nodeSelectorTerms", JsonArray.of(term)))
                : JsonObject.of(
                        "preferredDuringSchedulingIgnoredDuringExecution",
                        JsonArray.of(JsonObject.of("weight", 100, "preference", term)));
    }

    private JsonArray volumes() {
        var volumes = new JsonArray();
        if (!assignment.run().files().isEmpty())
            volumes.add(JsonObject.of("name", FILES, "projected", secrets.projection()));
        for (Mount mount : assignment.run().volumes())
            volumes.add(JsonObject.of(
                    "name",
                    volumeOf(mount),
                    "persistentVolumeClaim",
                    JsonObject.of("claimName", Objects.requireNonNull(claims).nameOf(mount))));
        return volumes;
    }

    /** Each file is mounted by itself, so that the image's other files in its folder stay. */
    private JsonArray mounts() {
        var mounts = new JsonArray();
        List<GivenFile> files = assignment.run().files();
        for (int index = 0; index < files.size(); index++)
            mounts.add(JsonObject.of(
                    "name",
                    FILES,
                    "subPath",
                    Integer.toString(index),
                    "mountPath",
                    rooted(files.get(index).path()),
                    "readOnly",
                    true));
        for (Mount mount : assignment.run().volumes())
            mounts.add(JsonObject.of("name", volumeOf(mount), "mountPath", rooted(mount.path())));
        return mounts;
    }

    private static String volumeOf(Mount mount) {
        return "volume-" + mount.name();
    }

    private static String rooted(String path) {
        return path.startsWith("/") ? path : "/" + path;
    }

    private JsonObject container() {
        Run.Container wanted = Objects.requireNonNull(assignment.run().container());
        JsonObject container = JsonObject.of(
                "name",
                Manifests.CONTAINER,
                "image",
                wanted.image(),
                "command",
                new JsonArray(wanted.command()),
                "args",
                new JsonArray(wanted.args()),
                "env",
                environment(),
                "ports",
                containerPorts(),
                "resources",
                resources(),
                "volumeMounts",
                mounts());
        // The last output goes into messages and events, where a secret that the program has printed must not.
        if (!secrets.showsValues()) container.put("terminationMessagePolicy", "FallbackToLogsOnError");
        Readiness readiness = assignment.run().readiness();
        return readiness == null ? container : container.put("readinessProbe", probe(readiness));
    }

    private JsonArray environment() {
        var environment = new JsonArray();
        variables.forEach((name, value) -> environment.add(JsonObject.of("name", name, "value", value)));
        for (Run.Variable variable : assignment.run().env()) {
            boolean overridden =
                    variables.containsKey(variable.name()) || variable.name().equals(NODE_VARIABLE);
            if (variable.secret() != null && !overridden)
                environment.add(
                        JsonObject.of("name", variable.name(), "valueFrom", secrets.reference(variable.secret())));
        }
        return environment.add(JsonObject.of(
                "name",
                NODE_VARIABLE,
                "valueFrom",
                JsonObject.of("fieldRef", JsonObject.of("fieldPath", "spec.nodeName"))));
    }

    /** Kubernetes allows fewer names than Muster, and needs none. */
    private JsonArray containerPorts() {
        var declared = new JsonArray();
        for (Run.Port port : assignment.run().ports()) {
            JsonObject entry = JsonObject.of("containerPort", ports.of(port.name()));
            declared.add(PORT_NAME.matcher(port.name()).matches() ? entry.put("name", port.name()) : entry);
        }
        return declared;
    }

    private JsonObject resources() {
        var limits = new JsonObject();
        Resources reserved = assignment.resources().withoutZeros();
        if (reserved.has(Resources.CPU)) limits.put("cpu", reserved.get(Resources.CPU) + "m");
        if (reserved.has(Resources.MEMORY)) limits.put("memory", new Bytes(reserved.get(Resources.MEMORY)).toString());
        reserved.asMap()
                .forEach((counter, amount) -> deviceOf(counter).ifPresent(name -> limits.put(name, amount.toString())));
        JsonObject requests = limits.copy();
        if (reserved.has(Amounts.DISK))
            requests.put(Amounts.EPHEMERAL_STORAGE, new Bytes(reserved.get(Amounts.DISK)).toString());
        return JsonObject.of("requests", requests, "limits", limits);
    }

    /** Vendors name a device differently, so the instance's own node is asked first. */
    private Optional<String> deviceOf(String counter) {
        if (!counter.startsWith(Resources.DEVICE)) return Optional.empty();
        return Stream.concat(Stream.ofNullable(assignment.berth().node()).map(nodes::get), nodes.values().stream())
                .filter(Objects::nonNull)
                .map(node -> node.devices().get(counter))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private JsonObject probe(Readiness readiness) {
        JsonObject probe = JsonObject.of(
                "periodSeconds", seconds(readiness.interval()),
                "timeoutSeconds", seconds(readiness.timeout()),
                "failureThreshold", 3);
        if (readiness.http() != null)
            return probe.put(
                    "httpGet",
                    JsonObject.of(
                            "port",
                            ports.of(readiness.http().port()),
                            "path",
                            readiness.http().path()));
        if (readiness.tcp() != null)
            return probe.put(
                    "tcpSocket", JsonObject.of("port", ports.of(readiness.tcp().port())));
        return probe.put(
                "exec",
                JsonObject.of(
                        "command",
                        new JsonArray(
                                readiness.command().stream().map(this::filledIn).toList())));
    }

    /** In a probe, the kubelet would put a value in with its doubled {@code $} as it is. Put in here, it is read once more. */
    private String filledIn(String word) {
        return REFERENCE
                .matcher(word)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null
                                ? found.group()
                                : variables.getOrDefault(found.group(1), found.group())));
    }

    private static long seconds(Duration time) {
        return time.plusMillis(999).toSeconds();
    }
}
