package dev.muster.core.dispatch;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.InstancePhase;
import dev.muster.model.Sighting;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One order about one instance. A new order makes a new duty, so a late answer to the old one finds nobody. */
final class Duty {
    final Berth berth;

    /** None when the instance is to stop. */
    final @Nullable Assignment assignment;

    /** Whether it is a stop whose time has not come. */
    boolean delayed;

    private @Nullable Sighting reported;

    Duty(Berth berth, @Nullable Assignment assignment) {
        this.berth = berth;
        this.assignment = assignment;
    }

    boolean isStop() {
        return assignment == null;
    }

    boolean sameOrderAs(Duty other) {
        return berth.equals(other.berth) && Objects.equals(assignment, other.assignment);
    }

    boolean inTransition() {
        return isStop() || reported == null || reported.phase() != InstancePhase.RUNNING || !reported.ready();
    }

    /** Adds the sighting to the news if it differs from the last one. */
    void saw(Sighting sighting, List<Sighting> news) {
        if (sighting.equals(reported)) return;
        reported = sighting;
        news.add(sighting);
    }

    /** An instance that has vanished must not count as ready while its new start is awaited. */
    void missed(List<Sighting> news) {
        if (reported == null) return;
        String message = "Its host no longer has it, so it is started again.";
        saw(
                new Sighting(
                        berth.uid(),
                        InstancePhase.STARTING,
                        false,
                        List.of(),
                        null,
                        reported.restarts(),
                        reported.crashes(),
                        message),
                news);
    }

    void echoed(Sighting taken) {
        if (!taken.equals(reported)) forgetReported();
    }

    void forgetReported() {
        reported = null;
    }
}
