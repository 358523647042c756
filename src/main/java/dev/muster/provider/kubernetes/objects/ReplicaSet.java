package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Berth;
import dev.muster.model.Expose;
import dev.muster.model.Key;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Spelling;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ReplicaSet that keeps one instance's pod running. Stopped, it stays for a while with no replicas: its name is then what
 * refuses a late start. That of a job never has replicas, and stands for its Job.
 *
 * @param uid its own, not the instance's
 * @param mark null when Muster did not create it
 * @param berth the instance, and the node on which Muster reserved its room
 * @param heeded whether Kubernetes' controller has acted on its present spec, so that it creates no pod under an earlier one
 * @param failure why its pod cannot be created
 * @param volume the {@link Claims#label} of its data, or empty
 * @param preparing whether its parts and claims are still being made, and nothing runs
 * @param jobUid of the Job with which it was launched
 */
public record ReplicaSet(
        String name,
        String uid,
        String version,
        Instant createdAt,
        @Nullable Mark mark,
        Berth berth,
        Resources requests,
        List<Run.Port> ports,
        int replicas,
        @Nullable Instant stoppedAt,
        boolean heeded,
        @Nullable String failure,
        Parts parts,
        String volume,
        boolean preparing,
        @Nullable String jobUid,
        @Nullable JobResult result) {

    static final String NAME = Mark.PREFIX + "instance-name";
    static final String NAMESPACE = Mark.PREFIX + "instance-namespace";
    static final String UID = Mark.PREFIX + "instance-uid";
    static final String NODE = Mark.PREFIX + "node";
    static final String PORTS = Mark.PREFIX + "ports";
    static final String STOPPED = Mark.PREFIX + "stopped-at";
    static final String PREPARING = Mark.PREFIX + "preparing";
    static final String JOB_UID = Mark.PREFIX + "job-uid";

    private static final Pattern PORT =
            Pattern.compile("\\b([A-Za-z][A-Za-z0-9_-]{0,62})=([1-9][0-9]{0,4})\\b(:none|:public)?");

    public static ReplicaSet of(JsonNode set) {
        JsonNode metadata = set.path("metadata");
        JsonNode notes = metadata.path("annotations");
        String name = metadata.path("name").asText();
        Mark mark = Mark.of(set);
        var instance = new Ref(
                notes.path(NAMESPACE).asText(Key.DEFAULT_NAMESPACE),
                notes.path(NAME).asText(name),
                notes.path(UID).asText(mark == null ? name : mark.instance()));
        int replicas = set.at("/spec/replicas").asInt();
        long generation = metadata.path("generation").asLong();
        return new ReplicaSet(
                name,
                metadata.path("uid").asText(),
                metadata.path("resourceVersion").asText(),
                InstancePod.time(metadata.path("creationTimestamp")),
                mark,
                new Berth(instance, notes.path(NODE).asText(null)),
                Amounts.requestedBy(set.at("/spec/template/spec")),
                PORT.matcher(notes.path(PORTS).asText())
                        .results()
                        .filter(port -> Integer.parseInt(port.group(2)) <= 65_535)
                        .map(port ->
                                new Run.Port(port.group(1), Integer.valueOf(port.group(2)), exposure(port.group(3))))
                        .toList(),
                replicas,
                notes.has(STOPPED) ? InstancePod.time(notes.path(STOPPED)) : null,
                generation == 1 || set.at("/status/observedGeneration").asLong() >= generation,
                Conditions.message(set, "ReplicaFailure", "True"),
                Parts.read(notes),
                metadata.path("labels").path(Mark.VOLUME).asText(),
                notes.has(PREPARING),
                notes.path(JOB_UID).asText(null),
                JobResult.read(notes));
    }

    public boolean isStopped() {
        return stoppedAt != null && replicas == 0;
    }

    /** For the annotation {@link #PORTS}. */
    static String spell(Run.Port port, int number) {
        return port.name() + "=" + number + (port.expose() == Expose.CLUSTER ? "" : ":" + Spelling.of(port.expose()));
    }

    private static Expose exposure(@Nullable String suffix) {
        if (suffix == null) return Expose.CLUSTER;
        return suffix.equals(":none") ? Expose.NONE : Expose.PUBLIC;
    }
}
