package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Berth;
import dev.muster.model.Key;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ReplicaSet that keeps one instance's pod running. Stopped, it stays for a while with no replicas: its name is then what
 * refuses a late start.
 *
 * @param uid its own, not the instance's
 * @param mark null when Muster did not create it
 * @param berth the instance, and the node on which Muster reserved its room
 * @param heeded whether Kubernetes' controller has acted on its present spec, so that it creates no pod under an earlier one
 * @param failure why its pod cannot be created
 */
public record ReplicaSet(
        String name,
        String uid,
        @Nullable Mark mark,
        Berth berth,
        Resources requests,
        List<Run.Port> ports,
        int replicas,
        @Nullable Instant stoppedAt,
        boolean heeded,
        @Nullable String failure) {

    static final String NAME = Mark.PREFIX + "instance-name";
    static final String NAMESPACE = Mark.PREFIX + "instance-namespace";
    static final String UID = Mark.PREFIX + "instance-uid";
    static final String NODE = Mark.PREFIX + "node";
    static final String PORTS = Mark.PREFIX + "ports";
    static final String STOPPED = Mark.PREFIX + "stopped-at";

    private static final Pattern PORT = Pattern.compile("\\b([A-Za-z][A-Za-z0-9_-]{0,62})=([1-9][0-9]{0,4})\\b");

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
                mark,
                new Berth(instance, notes.path(NODE).asText(null)),
                Amounts.requestedBy(set.at("/spec/template/spec")),
                PORT.matcher(notes.path(PORTS).asText())
                        .results()
                        .filter(port -> Integer.parseInt(port.group(2)) <= 65_535)
                        .map(port -> new Run.Port(port.group(1), Integer.valueOf(port.group(2))))
                        .toList(),
                replicas,
                notes.has(STOPPED) ? InstancePod.time(notes.path(STOPPED)) : null,
                generation == 1 || set.at("/status/observedGeneration").asLong() >= generation,
                Conditions.message(set, "ReplicaFailure", "True"));
    }

    public boolean isStopped() {
        return stoppedAt != null && replicas == 0;
    }
}
