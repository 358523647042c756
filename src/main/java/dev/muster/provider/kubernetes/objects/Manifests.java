package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Ref;
import dev.muster.provider.PortNumbers;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Collectors;

/** The objects that Muster writes for the instances of one installation, on one cluster. */
public record Manifests(String installation, Ref cluster, KubernetesSpec settings) {
    public static final String CONTAINER = "main";

    private static final int LONGEST_STEM = 40;

    /** The same at every call, so that the API server refuses a second copy. */
    public String nameOf(Berth berth) {
        return stem(berth.instance().name()) + "-" + Mark.digest(installation + "/" + berth.uid());
    }

    /** Whether this installation created that set, for that instance. */
    public boolean owns(ReplicaSet set, Berth berth) {
        return set.mark() != null && set.mark().selector().equals(mark(berth).selector());
    }

    /** The assignment must be of a container. One that needs other objects gets no replica until {@link Patches#launching}. */
    public JsonObject running(Assignment assignment, Parts parts, Snapshot snapshot) {
        var numbers = new PortNumbers(assignment.run().ports());
        String ports = assignment.run().ports().stream()
                .map(port -> ReplicaSet.spell(port, numbers.of(port.name())))
                .collect(Collectors.joining(","));
        JsonObject notes =
                notes(assignment.berth()).put(ReplicaSet.PORTS, ports).mergeIn(parts.notes());
        boolean alone = parts.isEmpty() && assignment.run().volumes().isEmpty();
        if (!alone) notes.put(ReplicaSet.PREPARING, "true");
        return set(assignment.berth(), labels(assignment), notes, alone ? 1 : 0, pod(assignment, parts, snapshot));
    }

    /** Takes the name of an instance that was never started. */
    public JsonObject stopped(Berth berth, Instant now) {
        JsonObject pod =
                JsonObject.of("containers", JsonArray.of(JsonObject.of("name", CONTAINER, "image", "never-started")));
        return set(berth, mark(berth).labels(), notes(berth).put(ReplicaSet.STOPPED, now.toString()), 0, pod);
    }

    /** A merge patch. With the uid in it, it cannot change another object of that name. */
    public JsonObject stopping(ReplicaSet set, Instant now) {
        return JsonObject.of(
                "metadata",
                JsonObject.of(
                        "uid", set.uid(),
                        "labels", mark(set.berth()).labels(),
                        "annotations",
                                JsonObject.of(ReplicaSet.STOPPED, now.toString())
                                        .putNull(ReplicaSet.PREPARING)),
                "spec",
                JsonObject.of("replicas", 0));
    }

    /** The metadata of an object that belongs to no instance. */
    public static JsonObject metadata(String name) {
        return JsonObject.of("name", name, "labels", JsonObject.of(Mark.MANAGER, "muster"));
    }

    public String leaseName() {
        return "muster-" + Mark.digest(installation);
    }

    /** As much of a name of Muster's as any Kubernetes object can begin with. */
    static String stem(String name) {
        String stem = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        stem = stem.substring(0, Math.min(stem.length(), LONGEST_STEM)).replaceAll("^-|-$", "");
        return stem.isEmpty() ? "instance" : stem;
    }

    JsonObject pod(Assignment assignment, Parts parts, Snapshot snapshot) {
        return new PodTemplate(this, assignment, parts, snapshot.nodes()).spec();
    }

    JsonObject labels(Assignment assignment) {
        JsonObject labels = mark(assignment.berth())
                .labels()
                .put(
                        Mark.PREFIX + "namespace",
                        Mark.label(assignment.berth().instance().namespace()))
                .put(Mark.PREFIX + "workload", Mark.label(assignment.workload()));
        Claims.of(installation, assignment).ifPresent(claims -> labels.put(Mark.VOLUME, claims.label()));
        return labels;
    }

    private JsonObject set(Berth berth, JsonObject labels, JsonObject notes, int replicas, JsonObject pod) {
        return JsonObject.of(
                "apiVersion",
                "apps/v1",
                "kind",
                "ReplicaSet",
                "metadata",
                JsonObject.of("name", nameOf(berth), "labels", labels, "annotations", notes),
                "spec",
                JsonObject.of(
                        "replicas", replicas,
                        "selector", JsonObject.of("matchLabels", mark(berth).selector()),
                        "template", JsonObject.of("metadata", JsonObject.of("labels", labels), "spec", pod)));
    }

    Mark mark(Berth berth) {
        return new Mark(Mark.label(installation), Mark.label(cluster.uid()), Mark.label(berth.uid()));
    }

    private static JsonObject notes(Berth berth) {
        Ref instance = berth.instance();
        JsonObject notes = JsonObject.of(
                ReplicaSet.NAMESPACE,
                instance.namespace(),
                ReplicaSet.NAME,
                instance.name(),
                ReplicaSet.UID,
                instance.uid());
        return berth.node() == null ? notes : notes.put(ReplicaSet.NODE, berth.node());
    }
}
