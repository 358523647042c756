package dev.muster.core.workload;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Outages;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Filter;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Failover;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Membership;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Spelling;
import dev.muster.model.Volume;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadStatus;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Words the first thing that is in a workload's way, with the remedy.
 *
 * @param confined the vacancies that found no place at their spot, and may not go to another
 * @param unplaced what the schedulers last said, if they found no place
 */
record Obstacles(
        Roster roster,
        List<Vacancy> vacancies,
        List<Vacancy> confined,
        @Nullable Instant pausedUntil,
        boolean overQuota,
        @Nullable Wait unplaced) {
    private static final String STOP_FIRST =
            " Or let an old instance stop first, with rollout.order stopFirst or rollout.maxUnavailable.";

    Optional<Wait> first() {
        if (roster.workload().status().deleting()) return Optional.of(stopping());
        return secrets()
                .or(this::stalled)
                .or(this::crashes)
                .or(this::outage)
                .or(this::noPlace)
                .or(this::closedSpot)
                .or(() -> Optional.ofNullable(roster.posts()).flatMap(posts -> posts.offline(roster)))
                .or(this::quota)
                .or(this::gate)
                .or(this::unconfirmedStop)
                .or(this::pinned)
                .or(this::budget)
                .or(this::halted);
    }

    private Optional<Wait> secrets() {
        Workload workload = roster.workload();
        if (workload.status().secretsRevision() == null || roster.wanted() == 0) return Optional.empty();
        return Secrets.obstacle(
                        roster.situation().fleet(),
                        workload.metadata().namespace(),
                        workload.spec().run())
                .map(problem -> new Wait(
                        WaitCode.SECRET_UNREADABLE,
                        problem.detail() + " What runs is left alone, and nothing starts. " + problem.remedy()));
    }

    private Optional<Wait> gate() {
        Membership part = roster.workload().status().part();
        if (part == null || part.gate() == Membership.Gate.OPEN) return Optional.empty();
        return keeper(member -> member.outdated()
                        || (!part.gate().letsStart()
                                && (member.phase() == InstancePhase.HELD
                                        || member.instance().status().halt() != null
                                        || member.eviction() != null)))
                .map(member -> new Wait(WaitCode.AWAITING_DEPENDENCY, part.waitingFor()));
    }

    private Optional<Wait> halted() {
        return keeper(Member::isHalted)
                .map(member -> new Wait(
                        WaitCode.STOPPED,
                        "Instance %s is stopped on command. Run `muster start %s`."
                                .formatted(
                                        member.name(), member.instance().key().arguments())));
    }

    private Optional<Wait> stalled() {
        Workload workload = roster.workload();
        RolloutStatus rollout = workload.status().rollout();
        if (rollout == null || !rollout.stalled()) return Optional.empty();
        String cause = keeper(member -> !member.outdated()
                        && !member.isReady()
                        && !member.instance().status().reason().isEmpty())
                .map(member -> " The last error is from " + sentence(Backoff.lastError(member.instance())))
                .orElse("");
        return Optional.of(new Wait(
                WaitCode.ROLLOUT_STALLED,
                "The rollout has stopped, because version %d did not turn ready within %s.%s The other instances stay as they are. Apply a fix, or run `muster rollout undo %s`."
                        .formatted(
                                workload.status().version(),
                                Spelling.of(workload.spec().rollout().deadline()),
                                cause,
                                workload.key().arguments())));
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
                "Instances crash. The last error is from %s%s See `muster logs %s`."
                        .formatted(
                                sentence(text), pause, roster.workload().key().arguments())));
    }

    private Optional<Wait> outage() {
        return keeper(member -> !member.inContact()).map(member -> {
            Outages.Outage outage = Objects.requireNonNull(member.outage());
            String absent = "Instance %s is out of contact: %s. %s"
                    .formatted(
                            member.name(),
                            outage.what(),
                            member.outdated() ? "The rollout skips it, and updates it when it returns. " : "");
            if (roster.posts() != null && member.due() == null && !member.overdue())
                return new Wait(
                        WaitCode.CLUSTER_OUT,
                        absent + "It keeps its place, and runs on without Muster. If that place is gone for good, "
                                + (member.cluster().status().health().state().isOut()
                                        ? "run `muster delete cluster %s --force`."
                                                .formatted(
                                                        member.cluster().key().arguments())
                                        : "run `muster release %s`."
                                                .formatted(
                                                        member.instance().key().arguments())));
            if (roster.mode() == Failover.Mode.NEVER)
                return new Wait(
                        WaitCode.PINNED, absent + "It is pinned there by failover.mode never. " + releaseHint(member));
            if (roster.isExclusive())
                return new Wait(
                        WaitCode.AWAITING_RELEASE,
                        absent + "With failover.mode atMostOne, it is not replaced while it may still run. "
                                + releaseHint(member));
            if (roster.posts() != null && member.overdue())
                return new Wait(WaitCode.NO_ROOM, absent + "No other node of its cluster can take a replacement.");
            if (unplaced != null && member.overdue())
                return new Wait(
                        unplaced.code(), absent + "It is kept until a replacement has a place. " + unplaced.reason());
            if (outage.countsFrom() == null)
                return new Wait(
                        WaitCode.FAILOVER_HELD,
                        absent
                                + "Failover is held because most clusters vanished at once. See `muster failover status`.");
            return new Wait(WaitCode.CLUSTER_OUT, absent + "It is replaced when the failover delay has passed.");
        });
    }

    private Optional<Wait> noPlace() {
        if (unplaced != null && !vacancies.isEmpty()) {
            Vacancy first = vacancies.get(0);
            Member original = first.original();
            if (original == null) return Optional.of(unplaced);
            boolean needsSurge = first.cause() == Vacancy.Cause.UPDATE && !first.held();
            return Optional.of(new Wait(
                    unplaced.code(),
                    "An instance is needed" + first.why() + ". " + unplaced.reason() + (needsSurge ? STOP_FIRST : "")));
        }
        Vacancy update = confined.stream()
                .filter(vacancy -> vacancy.cause() == Vacancy.Cause.UPDATE
                        && Objects.requireNonNull(vacancy.spot()).volume() == null)
                .findFirst()
                .orElse(null);
        if (update == null) return Optional.empty();
        Member original = Objects.requireNonNull(update.original());
        Filter filter = original.cluster().phase() == ClusterPhase.READY
                ? Constraints.broken(roster.shape(), original.cluster())
                : Filter.NOT_READY;
        String blocked = "Instance %s must be updated where it is, and %s is a cluster %s. "
                .formatted(
                        original.name(),
                        original.cluster().key(),
                        Objects.requireNonNullElse(filter, Filter.ROOM).phrase());
        if (roster.posts() != null || roster.keepsData())
            return Optional.of(new Wait(WaitCode.NO_ROOM, blocked + "Put that right, or undo the change."));
        if (roster.mode() == Failover.Mode.NEVER)
            return Optional.of(new Wait(
                    WaitCode.PINNED, blocked + "It is pinned there by failover.mode never. " + moveHint(original)));
        return Optional.of(new Wait(
                WaitCode.NO_ROOM,
                blocked + "Put that right, or run `muster move "
                        + original.instance().key().arguments() + "`." + (update.held() ? "" : STOP_FIRST)));
    }

    private Optional<Wait> closedSpot() {
        if (confined.isEmpty()) return Optional.empty();
        Fleet fleet = roster.situation().fleet();
        List<Spot> spots = confined.stream()
                .map(vacancy -> Objects.requireNonNull(vacancy.spot()))
                .toList();
        Spot first = spots.get(0);
        Volume volume = first.volume();
        if (volume == null)
            return Optional.of(new Wait(
                    WaitCode.NO_ROOM,
                    "There is no place for an instance: %s Put that right, ask for less, or narrow placement.where."
                            .formatted(Posts.describe(fleet, roster.shape(), spots))));
        if (VolumeCommands.users(fleet, volume)
                .anyMatch(user -> user.isDismissed() && !user.status().outOfContact()))
            return Optional.of(new Wait(
                    WaitCode.STARTING,
                    "Waiting for the last instance on volume %s to stop."
                            .formatted(volume.metadata().name())));
        boolean answers = fleet.cluster(first.cluster())
                .filter(cluster -> roster.situation().outages().of(cluster, first.node()) == null)
                .isPresent();
        return Optional.of(new Wait(
                WaitCode.AWAITING_VOLUME,
                "The data of replica %d are on %s, which %s. Muster does not copy data. To give them up and start empty elsewhere, run `muster delete volume %s%s`."
                        .formatted(
                                volume.spec().index(),
                                first.name(),
                                first.obstacle(fleet, roster.shape()),
                                volume.key().arguments(),
                                answers ? "" : " --force")));
    }

    private Optional<Wait> quota() {
        if (!overQuota) return Optional.empty();
        String breach = Quotas.breach(roster.situation(), null, roster.workload())
                .orElse("The namespace is at its quota until replacements that are under way have finished.");
        return Optional.of(new Wait(WaitCode.QUOTA_EXCEEDED, breach + " " + Quotas.remedy()));
    }

    private Optional<Wait> unconfirmedStop() {
        return roster.busy().stream()
                .filter(slot -> slot.keeper().phase() == InstancePhase.HELD)
                .flatMap(slot -> slot.unconfirmed().stream())
                .filter(member -> !member.inContact())
                .findFirst()
                .map(member -> new Wait(WaitCode.AWAITING_RELEASE, cannotConfirm(member) + releaseHint(member)));
    }

    private Optional<Wait> pinned() {
        if (roster.mode() != Failover.Mode.NEVER) return Optional.empty();
        return keeper(member -> member.eviction() != null)
                .map(member -> new Wait(
                        WaitCode.PINNED,
                        "Instance %s is pinned to cluster %s by failover.mode never, and %s. %s"
                                .formatted(
                                        member.name(),
                                        member.cluster().key(),
                                        Objects.requireNonNull(member.eviction()).why,
                                        moveHint(member))));
    }

    private Optional<Wait> budget() {
        if (!vacancies.isEmpty() || roster.count(Slot::isWarmingUp) > 0) return Optional.empty();
        return keeper(member -> member.eviction() != null)
                .map(member -> new Wait(
                        WaitCode.DISRUPTION_BUDGET,
                        "Instance %s must move, because %s. It would stop first, and leave fewer ready than disruption.minReady, %s. Add a replica, or lower that."
                                .formatted(
                                        member.name(),
                                        Objects.requireNonNull(member.eviction()).why,
                                        roster.workload().spec().disruption().minReady())));
    }

    private Wait stopping() {
        List<Member> leaving = roster.unsettled().stream()
                .flatMap(slot -> slot.leaving().stream())
                .toList();
        String stuck = leaving.stream()
                .filter(member -> !member.inContact())
                .findFirst()
                .map(member -> " " + cannotConfirm(member) + "Delete the workload with --force to go on without that.")
                .orElse("");
        return new Wait(
                WaitCode.STOPPING, "Waiting for " + Spelling.count(leaving.size(), "instance") + " to stop." + stuck);
    }

    private Optional<Member> keeper(Predicate<Member> test) {
        for (Slot slot : roster.busy()) {
            if (test.test(slot.keeper())) return Optional.of(slot.keeper());
        }
        return Optional.empty();
    }

    static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }

    private static String cannotConfirm(Member member) {
        return "The stop of instance %s cannot be confirmed: %s. "
                .formatted(
                        member.name(), Objects.requireNonNull(member.outage()).what());
    }

    private static String releaseHint(Member member) {
        return "If you know that it has stopped, run `muster release "
                + member.instance().key().arguments() + "`.";
    }

    private static String moveHint(Member member) {
        Key volume = member.instance().volumeKey();
        if (volume != null)
            return "Muster does not copy its data. To give them up, run `muster delete instance %s`, then `muster delete volume %s`."
                    .formatted(member.instance().key().arguments(), volume.arguments());
        return "To move it all the same, run `muster delete instance "
                + member.instance().key().arguments() + "`.";
    }
}
