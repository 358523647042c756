package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Instance;
import dev.muster.model.Spelling;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets go of the finished instances of jobs, as if they were deleted: the cluster drops the logs, and then the record goes.
 * The job's own status says which completions are over, so it does not notice.
 */
public final class Retention {
    private Retention() {}

    /** Absent unless it is finished and still kept. One that was stored without its time is due for a look at once. */
    public static @Nullable Instant keptSince(@Nullable Instance instance) {
        if (instance == null || !instance.status().finished() || instance.isDismissed()) return null;
        return Objects.requireNonNullElse(instance.status().finishedAt(), Instant.MIN);
    }

    /** For one that has been kept long enough. If nobody knows how long that was, its time starts now. */
    public static List<Change> expire(Situation situation, Instance instance) {
        var changes = new Changes();
        if (instance.status().finishedAt() == null) {
            changes.save(instance.withStatus(instance.status().withFinishedAt(situation.now())));
        } else {
            String kept = Spelling.of(situation.policy().keepFinished());
            Lifecycle.stop(changes, situation, instance, "finished instances are kept for " + kept);
        }
        return changes.list();
    }
}
