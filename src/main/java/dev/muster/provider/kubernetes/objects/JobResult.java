package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.InstancePhase;
import dev.muster.model.Sighting;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a job ended. It is noted on the ReplicaSet, since Kubernetes and its operators clear finished pods and Jobs away. */
public record JobResult(boolean succeeded, @Nullable Integer exitCode, int restarts, int crashes, String message) {
    private static final String RESULT = Mark.PREFIX + "result";
    private static final String EXIT_CODE = Mark.PREFIX + "exit-code";
    private static final String RESTARTS = Mark.PREFIX + "restarts";
    private static final String CRASHES = Mark.PREFIX + "crashes";
    private static final String MESSAGE = Mark.PREFIX + "message";

    /** Of a Job that has finished or is gone (null). Empty while one of its pods may still run. */
    public static Optional<JobResult> of(@Nullable JobState job, List<InstancePod> pods) {
        if (!pods.stream().allMatch(InstancePod::finished)) return Optional.empty();
        InstancePod last = InstancePod.latest(pods).orElse(null);
        int counted = job == null ? 0 : job.failed() + (job.succeeded() ? 1 : 0);
        int tries = Math.max(1, Math.max(pods.size(), counted));
        InstancePod.End end = last == null || last.container() == null
                ? null
                : last.container().lastEnd();
        if ((job != null && job.succeeded()) || (end != null && end.exitCode() == 0))
            return Optional.of(new JobResult(true, 0, tries - 1, 0, ""));
        // The kubelet makes an exit code up for a container that it has lost.
        if (end != null && !end.reason().equals("ContainerStatusUnknown"))
            return Optional.of(new JobResult(false, end.exitCode(), tries - 1, tries, end.describe()));
        String words = last == null || last.verdict().isEmpty() ? "" : " " + last.verdict();
        if (job != null
                && pods.size() == tries
                && pods.stream()
                        .allMatch(
                                pod -> pod.container() == null && pod.verdict().startsWith("Pod was rejected")))
            return Optional.of(new JobResult(false, null, 0, 0, "Its node did not take its pod." + words));
        String lost = job == null
                ? "Its Job was deleted"
                : last == null ? "Its pod was deleted" : "Its node lost its container";
        return Optional.of(
                new JobResult(false, null, tries - 1, tries, lost + ", and how it ended is not known." + words));
    }

    static @Nullable JobResult read(JsonNode notes) {
        if (!notes.has(RESULT)) return null;
        return new JobResult(
                notes.path(RESULT).asText().equals("Succeeded"),
                notes.has(EXIT_CODE) ? notes.path(EXIT_CODE).asInt() : null,
                Math.max(0, notes.path(RESTARTS).asInt()),
                Math.max(0, notes.path(CRASHES).asInt()),
                notes.path(MESSAGE).asText());
    }

    JsonObject notes() {
        JsonObject notes = JsonObject.of(
                RESULT,
                succeeded ? "Succeeded" : "Failed",
                RESTARTS,
                Integer.toString(restarts),
                CRASHES,
                Integer.toString(crashes),
                MESSAGE,
                message);
        return exitCode == null ? notes : notes.put(EXIT_CODE, exitCode.toString());
    }

    Sighting sighting(String uid) {
        return new Sighting(
                uid,
                succeeded ? InstancePhase.SUCCEEDED : InstancePhase.FAILED,
                false,
                List.of(),
                exitCode,
                restarts,
                crashes,
                message);
    }
}
