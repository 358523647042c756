package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.model.EventType;
import dev.muster.model.InstancePhase;
import dev.muster.model.JobStatus;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Spelling;
import dev.muster.model.Version;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import dev.muster.model.WorkloadStatus;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload's status: its counts, and what it is busy with when nothing is in its way. */
record Progress(Roster roster) {
    private static final int KEPT_VERSIONS = 10;

    List<Change> changes(@Nullable Wait obstacle) {
        Workload workload = roster.workload();
        WorkloadStatus before = workload.status();
        int running =
                roster.count(slot -> slot.has(member -> member.phase() == InstancePhase.RUNNING && member.inContact()));
        int ready = roster.count(Slot::isServing);
        int updated =
                roster.count(slot -> slot.has(member -> !member.outdated() && member.phase() != InstancePhase.LOST));
        JobStatus job = before.job() == null || before.deleting()
                ? before.job()
                : before.job().withResult(Completions.result(roster, before.job()));
        Wait wait = obstacle != null && (job == null || job.result() == null || before.deleting())
                ? obstacle
                : job == null ? underWay(ready) : Completions.state(roster, job);
        int stable = (wait == null || isCurrentWhereInContact(ready)) && ready > 0
                ? before.version()
                : before.stableVersion();
        var after = new WorkloadStatus(
                job == null ? roster.wanted() : workload.wanted(),
                roster.placed(),
                running,
                ready,
                updated,
                wait == null ? null : wait.code(),
                wait == null ? "" : wait.reason(),
                before.version(),
                stable,
                history(),
                before.rollout(),
                before.lastFailure(),
                before.deleting(),
                before.secretsRevision(),
                job,
                before.part());
        if (after.equals(before)) return List.of();
        Workload changed = workload.withStatus(after);
        var changes = new Changes().save(changed);
        if (after.phase() == WorkloadPhase.READY && before.phase() != WorkloadPhase.READY) {
            changes.add(new Change.Note(
                    EventType.WORKLOAD_READY, changed, "Ready with " + Spelling.count(ready, "replica") + "."));
        } else if (after.phase() == WorkloadPhase.SUCCEEDED && before.phase() != after.phase()) {
            changes.add(new Change.Note(
                    EventType.WORKLOAD_SUCCEEDED,
                    changed,
                    Spelling.count(after.wanted(), "completion") + " succeeded."));
        } else if (after.phase() == WorkloadPhase.FAILED && before.phase() != after.phase()) {
            changes.add(new Change.Note(EventType.WORKLOAD_FAILED, changed, after.reason()));
        } else if (after.phase() == WorkloadPhase.DEGRADED && after.code() != before.code()) {
            changes.add(new Change.Note(EventType.WORKLOAD_DEGRADED, changed, after.reason()));
        }
        return changes.list();
    }

    /** Among many sites, one is always offline. That must not keep a version from counting as stable. */
    private boolean isCurrentWhereInContact(int ready) {
        return roster.posts() != null
                && ready == roster.count(slot -> slot.keeper().inContact())
                && roster.count(slot -> slot.has(member -> member.inContact() && member.outdated())) == 0;
    }

    private @Nullable Wait underWay(int ready) {
        int wanted = roster.wanted();
        int placed = roster.placed();
        if (placed < wanted)
            return new Wait(
                    WaitCode.PLACING, "Looking for a place for " + Spelling.count(wanted - placed, "replica") + ".");
        List<Member.Eviction> evictions =
                present().map(Member::eviction).filter(Objects::nonNull).toList();
        if (!evictions.isEmpty())
            return new Wait(
                    WaitCode.MOVING,
                    "Moving %s, because %s."
                            .formatted(Spelling.count(evictions.size(), "instance"), evictions.get(0).why));
        long outdated = present().filter(Member::outdated).count();
        if (outdated > 0) return updating(outdated);
        return ready < wanted
                ? new Wait(
                        WaitCode.STARTING, "Waiting for " + Spelling.count(wanted - ready, "replica") + " to be ready.")
                : null;
    }

    private Wait updating(long outdated) {
        Workload workload = roster.workload();
        RolloutStatus rollout = workload.status().rollout();
        String left = "%s to go to version %d."
                .formatted(
                        Spelling.count(outdated, "instance"), workload.status().version());
        if (rollout != null && rollout.paused())
            return new Wait(
                    WaitCode.PAUSED,
                    "Paused, with %s Run `muster rollout resume %s`."
                            .formatted(left, workload.key().arguments()));
        if (rollout != null && rollout.soakingUntil() != null)
            return new Wait(
                    WaitCode.SOAKING,
                    "Wave %d soaks until %s, with %s".formatted(rollout.wave() + 1, rollout.soakingUntil(), left));
        return new Wait(WaitCode.UPDATING, "Updating, with " + left);
    }

    /** But for those that are settled. */
    private Stream<Member> present() {
        return roster.busy().stream()
                .flatMap(slot -> slot.staying().stream())
                .filter(member -> member.phase() != InstancePhase.LOST);
    }

    /** The latest few, the stable one, and any that an instance still runs. */
    private List<Version> history() {
        WorkloadStatus status = roster.workload().status();
        List<Version> history = status.history();
        if (history.size() <= KEPT_VERSIONS) return history;
        var kept = new HashSet<>(List.of(status.stableVersion()));
        history.subList(history.size() - KEPT_VERSIONS, history.size()).forEach(version -> kept.add(version.number()));
        roster.situation()
                .fleet()
                .instancesOf(roster.workload())
                .forEach(instance -> kept.add(instance.spec().version()));
        return history.stream()
                .filter(version -> kept.contains(version.number()))
                .toList();
    }
}
