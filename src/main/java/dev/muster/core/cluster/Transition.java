package dev.muster.core.cluster;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ClusterStatus;
import dev.muster.model.EventType;
import dev.muster.model.Spelling;
import java.util.List;

/** Every change of a cluster's facts goes through here, so that it leaves or joins its pool in the same step. */
final class Transition {
    private Transition() {}

    /** Adds the change with the event that it calls for, and returns the cluster as it then is. */
    static Cluster record(Changes changes, Situation situation, Cluster before, Cluster changed) {
        Cluster after = situation.homes().assign(changed);
        if (after.equals(before)) return before;
        changes.save(after);
        String left = before.status().homeScheduler();
        String joined = after.status().homeScheduler();
        ClusterPhase phase = after.status().phase();
        if (joined != null && !joined.equals(left)) {
            changes.add(
                    new Change.Note(EventType.CLUSTER_ATTACHED, after, "Ready, and in the pool of " + joined + "."));
        } else if (left != null && joined == null) {
            changes.add(new Change.Note(
                    EventType.CLUSTER_DETACHED, after, "Out of the pool of " + left + ". " + describe(after.status())));
        } else if (phase != before.status().phase()) {
            changes.add(new Change.Note(EventType.CLUSTER_STATUS_CHANGED, after, describe(after.status())));
        }
        return after;
    }

    static List<Change> of(Situation situation, Cluster before, ClusterStatus status) {
        var changes = new Changes();
        record(changes, situation, before, before.withStatus(status));
        return changes.list();
    }

    private static String describe(ClusterStatus status) {
        return Spelling.of(status.phase()) + (status.reason().isEmpty() ? "." : ": " + status.reason());
    }
}
