package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Resources;
import org.jspecify.annotations.Nullable;

/**
 * Anybody's pod. A cluster has many, so only the room is kept of those that Muster did not create.
 *
 * @param node empty until it is scheduled
 */
public record Pod(String node, Resources requests, @Nullable InstancePod ours) {
    /** Selects those that hold room, or will. */
    public static final String UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed";

    public static Pod of(JsonNode pod) {
        Mark mark = Mark.of(pod);
        return new Pod(
                pod.at("/spec/nodeName").asText(),
                Amounts.requestedBy(pod.path("spec")),
                mark == null ? null : InstancePod.of(mark, pod));
    }
}
