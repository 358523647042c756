package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns an instance's ReplicaSet and pods into a sighting. It remembers what Kubernetes does not say: for how long a pod has
 * been stuck, by our clock, and which restarts are of the present run of crashes.
 */
public final class Observer {
    /** As many as make Muster try an instance elsewhere. */
    static final int CRASHES_OF_A_STUCK_POD = 3;
    /** For a pod that only waits its turn, which takes a while when many start at once. */
    static final Duration LONGEST_QUEUE = Duration.ofMinutes(5);

    private static final Duration STAYED_UP = Duration.ofSeconds(10);
    private static final Set<String> PULL_FAILURES = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "ImageInspectError",
            "RegistryUnavailable",
            "SignatureValidationFailed");
    private static final Set<String> CREATE_FAILURES = Set.of("CreateContainerConfigError", "CreateContainerError");

    private final Duration patience;
    private final Map<String, History> histories = new HashMap<>();

    /** Why an instance has no running container. It is queued when nobody has found fault with it. */
    private record Obstacle(String message, boolean queued) {}

    private static final class History {
        @Nullable
        Obstacle obstacle;

        Instant stuckSince = Instant.EPOCH;
        String pod = "";
        /** The restarts before its last run that stayed up. */
        int forgiven;
    }

    /** The patience is how long Kubernetes has to mend a fault by itself. */
    public Observer(Duration patience) {
        this.patience = patience;
    }

    /** One that is stopped is {@code Stopped} here when the snapshot shows nothing of it. */
    public Sighting sighting(Snapshot snapshot, ReplicaSet set, Instant now) {
        String uid = set.berth().uid();
        if (set.isStopped())
            return Sighting.of(uid, snapshot.isOver(set) ? InstancePhase.STOPPED : InstancePhase.STOPPING, false);
        History history = histories.computeIfAbsent(set.uid(), none -> new History());
        InstancePod pod = InstancePod.best(snapshot.podsOf(set))
                .filter(best -> !best.leaving())
                .orElse(null);
        Obstacle obstacle =
                pod == null ? withoutPod(set) : obstacleOf(pod, snapshot.nodes().get(pod.node()));
        if (obstacle != null && (history.obstacle == null || history.obstacle.queued() != obstacle.queued()))
            history.stuckSince = now;
        history.obstacle = obstacle;
        InstancePod.Container container = pod == null ? null : pod.container();
        if (obstacle != null)
            return stuck(
                    uid,
                    obstacle,
                    Duration.between(history.stuckSince, now),
                    container == null ? 0 : container.restarts());
        return started(set, Objects.requireNonNull(pod), Objects.requireNonNull(container), history, now);
    }

    /** Forgets the instances that no longer run. */
    public void keepOnly(Snapshot snapshot) {
        histories
                .keySet()
                .retainAll(snapshot.sets(mark -> true).stream()
                        .filter(set -> !set.isStopped())
                        .map(ReplicaSet::uid)
                        .collect(Collectors.toSet()));
    }

    private static Obstacle withoutPod(ReplicaSet set) {
        if (set.failure() != null) return new Obstacle("Kubernetes cannot create its pod: " + set.failure(), false);
        if (set.replicas() == 0)
            return new Obstacle("Somebody has scaled its ReplicaSet " + set.name() + " to 0.", false);
        return new Obstacle("Kubernetes' controller has not created its pod yet.", true);
    }

    private static @Nullable Obstacle obstacleOf(InstancePod pod, @Nullable Node node) {
        if (pod.node().isEmpty()) {
            return pod.unschedulable() == null
                    ? new Obstacle("Kubernetes' scheduler has not looked at its pod yet.", true)
                    : new Obstacle("Its pod cannot be scheduled: " + pod.unschedulable(), false);
        }
        if (node == null || !node.ready())
            return new Obstacle(
                    "Its pod is on node %s, which is %s.".formatted(pod.node(), node == null ? "gone" : "not ready"),
                    false);
        InstancePod.Container container = pod.container();
        if (container == null) return new Obstacle("Node " + pod.node() + " has not taken up its pod yet.", true);
        String detail = container.detail().isEmpty() ? container.waiting() : container.detail();
        if (PULL_FAILURES.contains(container.waiting()))
            return new Obstacle("Its image cannot be pulled: " + detail, false);
        if (CREATE_FAILURES.contains(container.waiting()))
            return new Obstacle("Its container cannot be created: " + detail, false);
        return null;
    }

    private Sighting stuck(String uid, Obstacle obstacle, Duration time, int restarts) {
        boolean overdue = time.compareTo(patience) >= 0;
        boolean hopeless = overdue && (!obstacle.queued() || time.compareTo(LONGEST_QUEUE) >= 0);
        return new Sighting(
                uid,
                InstancePhase.STARTING,
                false,
                List.of(),
                null,
                restarts,
                hopeless ? CRASHES_OF_A_STUCK_POD : 0,
                overdue || !obstacle.queued() ? obstacle.message() : "");
    }

    private static Sighting started(
            ReplicaSet set, InstancePod pod, InstancePod.Container container, History history, Instant now) {
        boolean running = container.runningSince() != null;
        int crashes = crashes(pod.name(), container, history, now);
        InstancePod.End end = container.lastEnd();
        String message = end != null && crashes > 0 ? describe(end) : "";
        if (message.isEmpty() && running && !pod.ready()) message = "Its pod is not ready.";
        List<Endpoint> endpoints = !running || pod.address().isBlank()
                ? List.of()
                : set.ports().stream()
                        .map(port -> new Endpoint(port.name(), pod.address(), Objects.requireNonNull(port.port())))
                        .toList();
        return new Sighting(
                set.berth().uid(),
                running ? InstancePhase.RUNNING : InstancePhase.STARTING,
                running && pod.ready(),
                endpoints,
                end == null ? null : end.exitCode(),
                container.restarts(),
                crashes,
                message);
    }

    private static int crashes(String pod, InstancePod.Container container, History history, Instant now) {
        if (!pod.equals(history.pod)) history.forgiven = 0;
        history.pod = pod;
        Instant since = container.runningSince();
        InstancePod.End end = container.lastEnd();
        int ends = container.restarts() + (since == null && end != null ? 1 : 0);
        if (since != null && !since.plus(STAYED_UP).isAfter(now)) history.forgiven = ends;
        else if (end != null && end.lasted().compareTo(STAYED_UP) >= 0)
            history.forgiven = Math.max(history.forgiven, ends - 1);
        return Math.max(0, ends - history.forgiven);
    }

    private static String describe(InstancePod.End end) {
        String output = end.output().strip();
        return "Its container exited with code " + end.exitCode()
                + (List.of("", "Error", "Completed").contains(end.reason()) ? "." : " (" + end.reason() + ").")
                + (output.isEmpty() ? "" : " Its last output: " + output.substring(output.lastIndexOf('\n') + 1));
    }
}
