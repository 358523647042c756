package dev.muster.core.workload;

import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Review;
import dev.muster.model.Cluster;
import dev.muster.model.EventType;
import dev.muster.model.InstancePhase;
import dev.muster.model.Rollout;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Spelling;
import dev.muster.model.Version;
import dev.muster.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows a rollout: opens its waves in turn, notices when it stalls, and ends it. */
final class RolloutUpkeep {
    private final Roster roster;
    private final Workload workload;
    private final RolloutStatus status;
    private final Rollout spec;
    private final Instant now;

    /** Whether an instance of the new version is there, and not ready. */
    private final boolean struggling;

    private RolloutUpkeep(Roster roster, RolloutStatus status) {
        this.roster = roster;
        this.status = status;
        workload = roster.workload();
        spec = workload.spec().rollout();
        now = roster.situation().now();
        struggling = roster.count(slot -> slot.isWarmingUp() && !slot.keeper().outdated()) > 0;
    }

    static Review review(Roster roster) {
        RolloutStatus status = roster.workload().status().rollout();
        if (status == null || status.paused()) return Review.NOTHING;
        var upkeep = new RolloutUpkeep(roster, status);
        return roster.workload().gate().letsStart() ? upkeep.step() : upkeep.stopClock();
    }

    /** The time that it waits for its application does not count against the deadline. */
    private Review stopClock() {
        if (status.waitingSince() == null || status.stalled()) return Review.NOTHING;
        return Review.of(new Changes().save(with(atWave(status.wave(), null))));
    }

    private Review step() {
        // A job has nothing to roll: what starts from now on has the new version.
        if (roster.isJob()) return Review.of(new Changes().save(with(null)));
        if (!struggling
                && roster.count(slot -> slot.has(member -> member.outdated() && member.phase() != InstancePhase.LOST))
                        == 0) {
            return save(
                    null,
                    EventType.ROLLOUT_FINISHED,
                    "Every replica is at version " + workload.status().version() + ".");
        }
        int ready = roster.count(slot -> slot.has(member -> member.isReady() && !member.outdated()));
        if (ready > status.readyUpdated() || struggling != (status.waitingSince() != null)) {
            var watched = new RolloutStatus(
                    false,
                    false,
                    status.wave(),
                    null,
                    Math.max(ready, status.readyUpdated()),
                    struggling ? now : null,
                    status.rolledBackFrom());
            return Review.of(new Changes().save(with(watched)));
        }
        return status.waitingSince() == null ? advance() : awaitReadiness(status.waitingSince());
    }

    /** The time that Muster was away does not count. */
    private Review awaitReadiness(Instant since) {
        if (status.stalled()) return rollBack();
        Instant due = roster.situation().outages().watchedSince(since).plus(spec.deadline());
        if (due.isAfter(now)) return Review.againAt(due);
        var stalled = new RolloutStatus(
                false, true, status.wave(), null, status.readyUpdated(), since, status.rolledBackFrom());
        return save(
                stalled,
                EventType.ROLLOUT_STALLED,
                "No replica has turned ready on version %d for %s."
                        .formatted(workload.status().version(), Spelling.of(spec.deadline())));
    }

    private Review rollBack() {
        int stable = workload.status().stableVersion();
        Optional<Version> target = workload.version(stable)
                .filter(version -> spec.autoRollback()
                        && status.rolledBackFrom() == null
                        && stable != workload.status().version());
        return target.map(version -> new Review(
                        RolloutCommands.returnTo(workload, version, now).changes(), null))
                .orElse(Review.NOTHING);
    }

    private Review advance() {
        if (status.wave() >= spec.waves().size()) return Review.NOTHING;
        Predicate<Cluster> reached = Waves.reached(roster);
        if (roster.count(slot ->
                        slot.has(member -> member.outdated() && member.inContact() && reached.test(member.cluster())))
                > 0) return Review.NOTHING;
        Duration soak = spec.waves().get(status.wave()).soak();
        if (status.soakingUntil() == null && !soak.isZero()) {
            return save(
                    atWave(status.wave(), now.plus(soak)),
                    EventType.ROLLOUT_ADVANCED,
                    "Wave %d is updated, and soaks for %s.".formatted(status.wave() + 1, Spelling.of(soak)));
        }
        if (status.soakingUntil() != null && status.soakingUntil().isAfter(now))
            return Review.againAt(status.soakingUntil());
        int next = status.wave() + 1;
        return save(
                atWave(next, null),
                EventType.ROLLOUT_ADVANCED,
                next < spec.waves().size() ? "Wave " + (next + 1) + " begins." : "The remaining clusters follow.");
    }

    private RolloutStatus atWave(int wave, @Nullable Instant soakingUntil) {
        return new RolloutStatus(
                false, false, wave, soakingUntil, status.readyUpdated(), null, status.rolledBackFrom());
    }

    private Review save(@Nullable RolloutStatus after, EventType type, String message) {
        return Review.of(new Changes().save(with(after), type, message));
    }

    private Workload with(@Nullable RolloutStatus after) {
        return workload.withStatus(workload.status().withRollout(after));
    }
}
