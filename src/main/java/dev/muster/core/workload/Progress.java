package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Outages;
import dev.muster.model.EventType;
import dev.muster.model.Failover;
import dev.muster.model.InstancePhase;
import dev.muster.model.Spelling;
import dev.muster.model.Version;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import dev.muster.model.WorkloadStatus;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words a workload's status: its counts, and the first thing that keeps it from being as wanted. */
record Progress(
        Roster roster, List<Vacancy> vacancies, @Nullable Instant pausedUntil) {
    private static final int KEPT_VERSIONS = 10;

    List<Change> changes(@Nullable Wait unplaced) {
        Workload workload = roster.workload();
        WorkloadStatus before = workload.status();
        List<Slot> filled = roster.filled();
        int running = count(filled, member -> member.phase() == InstancePhase.RUNNING && member.inContact());
        int ready = count(filled, Member::isReady);
        int updated = count(
                filled,
                member ->
                        member.instance().spec().version() == before.version() && member.phase() != InstancePhase.LOST);
        Wait wait = before.deleting()
                ? stopping()
                : obstacle(unplaced).or(() -> progress(ready)).orElse(null);
        var after = new WorkloadStatus(
                workload.wanted(),
                filled.size(),
                running,
                ready,
                updated,
                wait == null ? null : wait.code(),
                wait == null ? "" : wait.reason(),
                before.version(),
                history(),
                before.lastFailure(),
                before.deleting());
        if (after.equals(before)) return List.of();
        Workload changed = workload.withStatus(after);
        var changes = new Changes().save(changed);
        if (after.phase() == WorkloadPhase.READY && before.phase() != WorkloadPhase.READY) {
            changes.add(new Change.Note(
                    EventType.WORKLOAD_READY, changed, "Ready with " + Spelling.count(ready, "replica") + "."));
        } else if (after.phase() == WorkloadPhase.DEGRADED && after.code() != before.code()) {
            changes.add(new Change.Note(EventType.WORKLOAD_DEGRADED, changed, after.reason()));
        }
        return changes.list();
    }

    private Optional<Wait> obstacle(@Nullable Wait unplaced) {
        return crashes()
                .or(() -> outage(unplaced))
                .or(() -> Optional.ofNullable(unplaced))
                .or(this::unconfirmedStop)
                .or(this::pinned);
    }

    private Optional<Wait> crashes() {
        WorkloadStatus.Failure failure = roster.workload().status().lastFailure();
        String pause = pausedUntil == null ? "" : " No other cluster is tried before " + pausedUntil + ".";
        Optional<String> error = keeper(member -> member.inContact()
                        && !member.isReady()
                        && member.instance().status().crashes() > 0)
                .map(member -> Backoff.lastError(member.instance()));
        if (error.isEmpty() && failure != null && pausedUntil != null && !vacancies.isEmpty())
            error = Optional.of(failure.message());
        return error.map(text -> new Wait(
                WaitCode.CRASHING,
                "Instances crash. The last error is from %s%s%s See `muster logs`."
                        .formatted(text, text.endsWith(".") ? "" : ".", pause)));
    }

    private Optional<Wait> outage(@Nullable Wait unplaced) {
        return keeper(member -> !member.inContact()).map(member -> {
            Outages.Outage outage = Objects.requireNonNull(member.outage());
            String absent = "Instance %s is out of contact: %s. "
                    .formatted(member.instance().metadata().name(), outage.what());
            if (roster.mode() == Failover.Mode.NEVER)
                return new Wait(
                        WaitCode.PINNED, absent + "It is pinned there by failover.mode never. " + releaseHint(member));
            if (roster.isExclusive())
                return new Wait(
                        WaitCode.AWAITING_RELEASE,
                        absent + "With failover.mode atMostOne, it is not replaced while it may still run. "
                                + releaseHint(member));
            if (outage.countsFrom() == null)
                return new Wait(
                        WaitCode.FAILOVER_HELD,
                        absent
                                + "Failover is held because most clusters vanished at once. See `muster failover status`.");
            if (unplaced != null)
                return new Wait(
                        unplaced.code(), absent + "It is kept until a replacement has a place. " + unplaced.reason());
            return new Wait(WaitCode.CLUSTER_OUT, absent + "It is replaced when the failover delay has passed.");
        });
    }

    private Optional<Wait> unconfirmedStop() {
        return roster.filled().stream()
                .filter(slot -> slot.keeper().phase() == InstancePhase.HELD)
                .flatMap(slot -> slot.unconfirmed().stream())
                .filter(member -> !member.inContact())
                .findFirst()
                .map(member -> new Wait(WaitCode.AWAITING_RELEASE, cannotConfirm(member) + releaseHint(member)));
    }

    private Optional<Wait> pinned() {
        if (roster.mode() != Failover.Mode.NEVER) return Optional.empty();
        return vacancies.stream()
                .map(Vacancy::original)
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> keeper(member -> member.flaw() != null && member.flaw() != Member.Flaw.OUTDATED))
                .map(member -> new Wait(
                        WaitCode.PINNED,
                        "Instance %1$s is pinned to cluster %2$s by failover.mode never, and %3$s. To move it, run `muster delete instance %1$s`."
                                .formatted(
                                        member.instance().metadata().name(),
                                        member.instance().spec().clusterKey(),
                                        member.flaw() == Member.Flaw.OUTDATED
                                                ? "the new version cannot be placed there"
                                                : Objects.requireNonNull(member.flaw()).why)));
    }

    private Optional<Wait> progress(int ready) {
        int wanted = roster.workload().wanted();
        List<Slot> filled = roster.filled();
        if (filled.size() < wanted)
            return Optional.of(new Wait(
                    WaitCode.PLACING,
                    "Looking for a place for " + Spelling.count(wanted - filled.size(), "replica") + "."));
        List<Member> flawed = filled.stream()
                .flatMap(slot -> slot.staying().stream())
                .filter(member -> member.flaw() != null && member.phase() != InstancePhase.LOST)
                .toList();
        if (!flawed.isEmpty()) {
            return Optional.of(new Wait(
                    WaitCode.UPDATING,
                    "Replacing %s, because %s."
                            .formatted(
                                    Spelling.count(flawed.size(), "instance"),
                                    Objects.requireNonNull(flawed.get(0).flaw()).why)));
        }
        return ready < wanted
                ? Optional.of(new Wait(
                        WaitCode.STARTING,
                        "Waiting for " + Spelling.count(wanted - ready, "replica") + " to be ready."))
                : Optional.empty();
    }

    private Wait stopping() {
        List<Member> leaving =
                roster.slots().stream().flatMap(slot -> slot.leaving().stream()).toList();
        String stuck = leaving.stream()
                .filter(member -> !member.inContact())
                .findFirst()
                .map(member -> " " + cannotConfirm(member) + "Delete the workload with --force to go on without that.")
                .orElse("");
        return new Wait(
                WaitCode.STOPPING, "Waiting for " + Spelling.count(leaving.size(), "instance") + " to stop." + stuck);
    }

    /** The latest few, and any that an instance still runs. */
    private List<Version> history() {
        List<Version> history = roster.workload().status().history();
        if (history.size() <= KEPT_VERSIONS) return history;
        Set<Integer> inUse = roster.situation().fleet().instancesOf(roster.workload()).stream()
                .map(instance -> instance.spec().version())
                .collect(Collectors.toSet());
        int oldestKept = history.get(history.size() - KEPT_VERSIONS).number();
        return history.stream()
                .filter(version -> version.number() >= oldestKept || inUse.contains(version.number()))
                .toList();
    }

    private Optional<Member> keeper(Predicate<Member> test) {
        for (Slot slot : roster.slots()) {
            if (slot.isFilled() && test.test(slot.keeper())) return Optional.of(slot.keeper());
        }
        return Optional.empty();
    }

    private static String cannotConfirm(Member member) {
        return "The stop of instance %s cannot be confirmed: %s. "
                .formatted(
                        member.instance().metadata().name(),
                        Objects.requireNonNull(member.outage()).what());
    }

    private static String releaseHint(Member member) {
        return "If you know that it has stopped, run `muster release "
                + member.instance().metadata().name() + "`.";
    }

    private static int count(List<Slot> slots, Predicate<Member> test) {
        int count = 0;
        for (Slot slot : slots) {
            for (Member member : slot.staying()) {
                if (test.test(member)) {
                    count++;
                    break;
                }
            }
        }
        return count;
    }
}
