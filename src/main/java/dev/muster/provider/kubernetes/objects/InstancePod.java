package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The pod of an instance. Text that Kubernetes has not filled in yet is empty.
 *
 * @param leaving whether it is being deleted
 * @param finished whether its node has ended it for good, as after an eviction
 * @param verdict why its node has ended it, or did not take it
 * @param unschedulable why the scheduler finds no node for it
 * @param container null until its node has taken it up
 */
public record InstancePod(
        Mark mark,
        String namespace,
        String name,
        String node,
        String address,
        boolean ready,
        boolean leaving,
        boolean finished,
        String verdict,
        Instant createdAt,
        @Nullable String unschedulable,
        @Nullable Container container) {

    /**
     * The instance's own container; a cluster may add others.
     *
     * @param waiting the reason why it does not run, such as {@code ImagePullBackOff}, which the detail explains
     * @param runningSince null unless it runs
     * @param lastEnd of its latest run that is over
     */
    public record Container(
            int restarts,
            String waiting,
            String detail,
            @Nullable Instant runningSince,
            @Nullable End lastEnd) {}

    public record End(int exitCode, String reason, String output, Duration lasted) {
        String describe() {
            String last = output.strip();
            return "Its container exited with code " + exitCode
                    + (List.of("", "Error", "Completed").contains(reason) ? "." : " (" + reason + ").")
                    + (last.isEmpty() ? "" : " Its last output: " + last.substring(last.lastIndexOf('\n') + 1));
        }
    }

    /** Those of these pods that Muster created. */
    public static List<InstancePod> among(List<JsonNode> pods) {
        return pods.stream()
                .map(pod -> Pod.of(pod).ours())
                .filter(Objects::nonNull)
                .toList();
    }

    static InstancePod of(Mark mark, JsonNode pod) {
        return new InstancePod(
                mark,
                pod.at("/metadata/namespace").asText(),
                pod.at("/metadata/name").asText(),
                pod.at("/spec/nodeName").asText(),
                pod.at("/status/podIP").asText(),
                Conditions.has(pod, "Ready", "True"),
                pod.path("metadata").hasNonNull("deletionTimestamp"),
                List.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText()),
                pod.at("/status/message").asText(),
                time(pod.at("/metadata/creationTimestamp")),
                Conditions.message(pod, "PodScheduled", "False"),
                pod.at("/status/containerStatuses")
                        .valueStream()
                        .filter(status -> status.path("name").asText().equals(Manifests.CONTAINER))
                        .findFirst()
                        .map(InstancePod::container)
                        .orElse(null));
    }

    /** The one that stands for an instance, while Kubernetes replaces one pod with another. */
    public static Optional<InstancePod> best(Collection<InstancePod> pods) {
        return pods.stream()
                .min(Comparator.comparing(InstancePod::leaving)
                        .thenComparing(pod -> !pod.ready())
                        .thenComparing(InstancePod::name));
    }

    /** Of a job, the last try. */
    public static Optional<InstancePod> latest(Collection<InstancePod> pods) {
        return pods.stream().max(Comparator.comparing(InstancePod::createdAt).thenComparing(InstancePod::name));
    }

    private static Container container(JsonNode status) {
        JsonNode state = status.path("state");
        JsonNode end = state.has("terminated") ? state.path("terminated") : status.at("/lastState/terminated");
        return new Container(
                status.path("restartCount").asInt(),
                state.at("/waiting/reason").asText(),
                state.at("/waiting/message").asText(),
                state.has("running") ? time(state.at("/running/startedAt")) : null,
                end.isObject() ? end(end) : null);
    }

    private static End end(JsonNode end) {
        Instant started = time(end.path("startedAt"));
        return new End(
                end.path("exitCode").asInt(),
                end.path("reason").asText(),
                end.path("message").asText(),
                // A container that could not be started has no such time.
                started.isAfter(Instant.EPOCH)
                        ? Duration.between(started, time(end.path("finishedAt")))
                        : Duration.ZERO);
    }

    /** The epoch where there is none. */
    static Instant time(JsonNode text) {
        try {
            return Instant.parse(text.asText());
        } catch (DateTimeParseException none) {
            return Instant.EPOCH;
        }
    }
}
