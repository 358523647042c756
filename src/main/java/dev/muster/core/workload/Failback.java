package dev.muster.core.workload;

import dev.muster.core.placement.Headcount;
import dev.muster.core.placement.Pick;
import dev.muster.core.placement.Scores;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.Failover;
import dev.muster.model.Placement;
import dev.muster.model.Resources;
import dev.muster.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Looks now and then for a better cluster for a workload's worst-placed replica. */
final class Failback {
    /** A score must be better by this much, so that nothing moves back and forth. */
    private static final double MARGIN = 0.01;

    private static final Duration LONGEST_PERIOD = Duration.ofMinutes(1);

    private final Roster roster;
    private final Duration after;
    private final long periodMillis;

    private Failback(Roster roster, Duration after) {
        this.roster = roster;
        this.after = after;
        periodMillis = Math.max(1000, Math.min(after.toMillis() / 5, LONGEST_PERIOD.toMillis()));
    }

    static Optional<Failback> of(Roster roster) {
        Failover.Failback wanted = roster.workload().spec().failover().failback();
        return wanted == null || roster.placed() == 0
                ? Optional.empty()
                : Optional.of(new Failback(roster, wanted.after()));
    }

    /** Only while all else is well: every replica serves, and the budget has room. */
    Optional<Vacancy> vacancy() {
        Workload workload = roster.workload();
        List<Slot> settled = roster.filled().stream()
                .filter(slot -> slot.spares().isEmpty()
                        && slot.keeper().standing() == Member.Standing.SOUND
                        && slot.keeper().isReady())
                .toList();
        int serving = roster.count(Slot::isServing);
        boolean mayStopOne = !roster.stopsFirst()
                || serving > workload.spec().disruption().minReady().of(workload.wanted());
        if (settled.isEmpty()
                || serving < workload.wanted()
                || workload.status().rollout() != null
                || Vacancies.movesLeft(roster) <= 0
                || !mayStopOne
                || !workload.gate().letsStart()) return Optional.empty();
        Slot worst = roster.retreat(settled, roster.headcount()).next();
        return Optional.of(Vacancy.replacing(
                worst,
                Vacancy.Cause.FAILBACK,
                roster.stopsFirst(),
                workload.status().version(),
                null));
    }

    /** It stays the same for a period, so that the schedulers are asked once in each. */
    Instant healthyBy() {
        return periodStart().minus(after);
    }

    Instant nextLook() {
        return periodStart().plusMillis(periodMillis);
    }

    /** The headcount is without the original. */
    static boolean improves(Roster roster, Headcount headcount, Member original, Pick pick) {
        int byPosition = headcount.compare(pick.site().cluster(), original.cluster());
        if (byPosition != 0) return byPosition < 0;
        Cluster cluster = original.cluster();
        Resources need = original.instance().spec().resources();
        int fallback = Pick.fallbackOf(roster.shape(), cluster, need);
        if (pick.fallback() != fallback) return pick.fallback() < fallback;
        Placement placement = roster.shape().placement();
        Resources free = cluster.limit()
                .minus(roster.situation().fleet().reservedOn(cluster).minus(need));
        Site site = pick.site();
        return Scores.of(
                        placement,
                        site.cluster(),
                        site.limit(),
                        site.free(),
                        pick.seat().resources())
                > Scores.of(placement, cluster, cluster.limit(), free, need) + MARGIN;
    }

    private Instant periodStart() {
        long now = roster.situation().now().toEpochMilli();
        return Instant.ofEpochMilli(now - now % periodMillis);
    }
}
