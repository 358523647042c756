package dev.muster.provider.kubernetes.objects;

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

    private static final class History {
        @Nullable
        Obstacle obstacle;

        Instant stuckSince = Instant.EPOCH;
        String pod = "";
        /** The restarts before its last run that stayed up. */
        int forgiven;
        /** Of a job, how many tries had failed when its container was last seen to run. */
        int runningTry = -1;

        /** For how long this obstacle, or others of its sort, have stood. */
        Duration note(@Nullable Obstacle present, Instant now) {
            if (present != null && (obstacle == null || obstacle.queued() != present.queued())) stuckSince = now;
            obstacle = present;
            return Duration.between(stuckSince, now);
        }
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
        if (set.result() != null) return set.result().sighting(uid);
        History history = histories.computeIfAbsent(set.uid(), none -> new History());
        InstancePod pod = InstancePod.best(snapshot.podsOf(set))
                .filter(best -> !best.leaving())
                .orElse(null);
        if (set.parts().job()) return ofJob(snapshot, set, pod, history, now);
        if (pod == null) return stuck(uid, withoutPod(set), history, now, 0);
        Obstacle obstacle = obstacleOf(snapshot, set, pod);
        InstancePod.Container container = pod.container();
        if (obstacle != null) return stuck(uid, obstacle, history, now, container == null ? 0 : container.restarts());
        return started(snapshot, set, pod, Objects.requireNonNull(container), history, now);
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

    /** A job that may have run counts no crashes here: they would have it run again elsewhere. */
    private Sighting ofJob(Snapshot snapshot, ReplicaSet set, @Nullable InstancePod pod, History history, Instant now) {
        String uid = set.berth().uid();
        JobState job = snapshot.jobOf(set).orElse(null);
        int failed = job == null ? 0 : job.failed();
        int restarts = job == null ? 0 : Math.min(failed, job.retries());
        if (pod == null) {
            if (job != null && !job.begun() && snapshot.podsOf(set).isEmpty() && history.runningTry < 0)
                return stuck(
                        uid,
                        new Obstacle(
                                "Kubernetes has not created its pod yet; see the events of Job "
                                        + set.parts().name() + ".",
                                true),
                        history,
                        now,
                        0);
            history.note(null, now);
            if (!snapshot.seesJobs())
                return unready(uid, InstancePhase.STARTING, restarts, "Muster may no longer list and watch Jobs.");
            boolean ending =
                    history.runningTry == failed || (job != null && (job.succeeded() || failed > job.retries()));
            if (ending) return unready(uid, InstancePhase.RUNNING, restarts, "");
            return unready(
                    uid,
                    InstancePhase.STARTING,
                    restarts,
                    failed == 0 ? "" : "Its last try failed, and Kubernetes pauses before the next.");
        }
        Node node = snapshot.nodes().get(pod.node());
        Obstacle obstacle = obstacleOf(snapshot, set, pod);
        if (obstacle != null && (pod.node().isEmpty() || (node != null && node.ready())))
            return stuck(uid, obstacle, history, now, restarts);
        history.note(null, now);
        if (obstacle != null) return unready(uid, InstancePhase.STARTING, restarts, obstacle.message());
        InstancePod.Container container = Objects.requireNonNull(pod.container());
        if (container.runningSince() == null && container.lastEnd() == null)
            return unready(uid, InstancePhase.STARTING, restarts, "");
        history.runningTry = failed;
        if (container.runningSince() == null) return unready(uid, InstancePhase.RUNNING, restarts, "");
        Exposure exposure = Exposure.of(snapshot, set, pod);
        if (exposure.obstacle() != null)
            return unready(
                    uid, InstancePhase.RUNNING, restarts, exposure.obstacle().message());
        return new Sighting(uid, InstancePhase.RUNNING, pod.ready(), exposure.endpoints(), null, restarts, 0, "");
    }

    private static Sighting unready(String uid, InstancePhase phase, int restarts, String message) {
        return new Sighting(uid, phase, false, List.of(), null, restarts, 0, message);
    }

    private static Obstacle withoutPod(ReplicaSet set) {
        if (set.failure() != null) return new Obstacle("Kubernetes cannot create its pod: " + set.failure(), false);
        if (set.replicas() == 0)
            return new Obstacle("Somebody has scaled its ReplicaSet " + set.name() + " to 0.", false);
        return new Obstacle("Kubernetes' controller has not created its pod yet.", true);
    }

    private static @Nullable Obstacle obstacleOf(Snapshot snapshot, ReplicaSet set, InstancePod pod) {
        if (pod.node().isEmpty()) {
            InstancePod holder = snapshot.holderOfData(set).orElse(null);
            if (holder != null)
                return new Obstacle(
                        "Pod %s on node %s still has its volume.".formatted(holder.name(), holder.node()), true);
            String why = pod.unschedulable();
            if (why == null) return new Obstacle("Kubernetes' scheduler has not looked at its pod yet.", true);
            // Storage may take minutes to be made.
            return new Obstacle(
                    "Its pod cannot be scheduled: " + why, why.contains("unbound immediate PersistentVolumeClaims"));
        }
        Node node = snapshot.nodes().get(pod.node());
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

    private boolean isHopeless(Obstacle obstacle, Duration time) {
        return time.compareTo(patience) >= 0 && (!obstacle.queued() || time.compareTo(LONGEST_QUEUE) >= 0);
    }

    private Sighting stuck(String uid, Obstacle obstacle, History history, Instant now, int restarts) {
        Duration time = history.note(obstacle, now);
        boolean overdue = time.compareTo(patience) >= 0;
        return new Sighting(
                uid,
                InstancePhase.STARTING,
                false,
                List.of(),
                null,
                restarts,
                isHopeless(obstacle, time) ? CRASHES_OF_A_STUCK_POD : 0,
                overdue || !obstacle.queued() ? obstacle.message() : "");
    }

    private Sighting started(
            Snapshot snapshot,
            ReplicaSet set,
            InstancePod pod,
            InstancePod.Container container,
            History history,
            Instant now) {
        boolean running = container.runningSince() != null;
        int crashes = crashes(pod.name(), container, history, now);
        InstancePod.End end = container.lastEnd();
        String message = end != null && crashes > 0 ? end.describe() : "";
        if (message.isEmpty() && running && !pod.ready()) message = "Its pod is not ready.";
        Exposure exposure = running ? Exposure.of(snapshot, set, pod) : Exposure.NONE;
        Obstacle unreachable = exposure.obstacle();
        Duration time = history.note(unreachable, now);
        if (unreachable != null) {
            if (message.isEmpty()) message = unreachable.message();
            // A right that was taken away is no fault of the instance.
            if (snapshot.seesServices() && isHopeless(unreachable, time))
                crashes = Math.max(crashes, CRASHES_OF_A_STUCK_POD);
        }
        return new Sighting(
                set.berth().uid(),
                running ? InstancePhase.RUNNING : InstancePhase.STARTING,
                running && pod.ready() && unreachable == null,
                exposure.endpoints(),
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
}
