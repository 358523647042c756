package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.placement.Headcount;
import dev.muster.core.placement.Retreat;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.JobStatus;
import dev.muster.model.Membership;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Decides which of a workload's instances stop, are given up as lost, are taken back, or may start. */
final class Pruning {

    private final Roster roster;
    private final Changes changes = new Changes();

    private Pruning(Roster roster) {
        this.roster = roster;
    }

    static List<Change> of(Roster roster) {
        var pruning = new Pruning(roster);
        Set<Integer> surplus = surplus(roster);
        roster.unsettled().forEach(slot -> slot.leaving().forEach(pruning::keep));
        boolean suspended = roster.workload().gate() == Membership.Gate.STOPPED;
        for (Slot slot : surplus.isEmpty() && !suspended ? roster.busy() : roster.filled()) {
            if (surplus.contains(slot.index())) {
                String why = roster.workload().status().deleting()
                        ? "the workload is being deleted"
                        : roster.posts() != null
                                ? "the workload no longer wants it there"
                                : roster.isJob() ? "the job no longer needs it" : "the workload was scaled down";
                slot.staying().stream()
                        .sorted(Comparator.comparing(Member::instance, Lifecycle.HELD_LAST))
                        .forEach(member -> pruning.stop(member, why));
            } else if (suspended && slot.has(Pruning::runs)) {
                slot.staying().stream()
                        .filter(Pruning::runs)
                        .forEach(member -> Halts.suspend(pruning.changes, member.instance()));
            } else {
                pruning.tend(slot);
            }
        }
        return pruning.changes.list();
    }

    /** Those that do not serve go first, then those that would have to move; among equals, the worst placed. */
    private static Set<Integer> surplus(Roster roster) {
        JobStatus job = roster.workload().status().job();
        if (job != null) return Completions.surplus(roster, job);
        if (roster.posts() != null) return roster.posts().surplus();
        if (roster.keepsData()) return surplusByIndex(roster);
        int excess = roster.placed() - roster.wanted();
        if (excess <= 0) return Set.of();
        var surplus = new HashSet<Integer>();
        Headcount headcount = roster.headcount();
        for (List<Slot> equals : roster.filled().stream()
                .collect(Collectors.groupingBy(Pruning::worth, TreeMap::new, Collectors.toList()))
                .values()) {
            Retreat<Slot> retreat = roster.retreat(equals, headcount);
            for (int i = 0; i < equals.size() && surplus.size() < excess; i++)
                surplus.add(retreat.next().index());
        }
        return surplus;
    }

    /** Data go by index, so just the lowest are wanted, also while one of those waits for its place. A higher one that has no volume yet is left to the rollout. */
    private static Set<Integer> surplusByIndex(Roster roster) {
        if (roster.situation().fleet().replicasOf(roster.workload()).end() <= roster.wanted()) return Set.of();
        var surplus = new HashSet<Integer>();
        int kept = 0;
        for (Slot slot : roster.filled()) {
            if (slot.index() < roster.wanted()
                    || (kept < roster.wanted()
                            && slot.keeper().instance().spec().volume() == null)) kept++;
            else surplus.add(slot.index());
        }
        return surplus;
    }

    private static boolean runs(Member member) {
        return member.inContact() && member.phase().isActive();
    }

    private static int worth(Slot slot) {
        Member keeper = slot.keeper();
        if (!keeper.inContact()) return 0;
        if (!slot.isServing() && (keeper.instance().status().crashes() > 0 || keeper.phase() == InstancePhase.RUNNING))
            return 1;
        if (keeper.eviction() != null) return 2;
        return slot.isServing() ? 4 : 3;
    }

    private void tend(Slot slot) {
        Member keeper = slot.keeper();
        if (keeper.phase() == InstancePhase.HELD && (keeper.eviction() != null || !keeper.inContact())) {
            stop(keeper, "its place is no longer good");
            return;
        }
        if (keeper.phase() == InstancePhase.HELD
                && keeper.outdated()
                && roster.workload().application() != null
                && slot.spares().isEmpty()
                && slot.leaving().isEmpty()
                && !keeper.isHalted()) {
            stop(keeper, "there is a newer version");
            return;
        }
        if (keeper.phase() == InstancePhase.HELD && mayStart(slot)) {
            changes.save(
                    keeper.instance().withStatus(keeper.isHalted() ? InstanceStatus.STOPPED : InstanceStatus.SCHEDULED),
                    keeper.isHalted() ? EventType.INSTANCE_CHANGED : EventType.INSTANCE_SCHEDULED,
                    roster.workload().application() == null ? "Its predecessor has stopped." : "Its turn has come.");
        } else {
            keep(keeper);
        }
        slot.spares().forEach(spare -> tendSpare(keeper, spare));
    }

    private void tendSpare(Member keeper, Member spare) {
        String replaced = keeper.name() + " takes its place";
        if (spare.instance().isDormant()) stop(spare, replaced);
        else if (!spare.inContact()) tendAbsent(keeper, spare, replaced);
        else if (isNeededMeanwhile(keeper, spare)) keep(spare);
        else stop(spare, replaced);
    }

    /** Until its replacement is ready, one that is out of contact may come back and be the better of the two. */
    private void tendAbsent(Member keeper, Member spare, String replaced) {
        boolean replacedForOutage = spare.overdue() && keeper.standing() != Member.Standing.ABSENT;
        if (spare.phase() == InstancePhase.LOST) {
            keep(spare);
        } else if (replacedForOutage) {
            String why = "Replaced, because "
                    + Objects.requireNonNull(spare.outage()).what() + ".";
            Instance instance = spare.instance();
            changes.save(
                    instance.withStatus(
                            instance.status().moveTo(InstancePhase.LOST, why).withContact(false)),
                    EventType.INSTANCE_LOST,
                    why);
        } else if (keeper.isReady() || keeper.phase() == InstancePhase.HELD) {
            stop(spare, replaced);
        } else {
            keep(spare);
        }
    }

    /** Work is never stopped before what takes its place is ready, unless that was placed to wait for the stop. */
    private static boolean isNeededMeanwhile(Member keeper, Member spare) {
        if (keeper.isReady() || keeper.phase() == InstancePhase.HELD || keeper.isHalted()) return false;
        if (spare.isReady()) return true;
        boolean asGood = spare.standing() == keeper.standing();
        if (spare.isCrashing() || (asGood && spare.phase() == InstancePhase.SCHEDULED)) return false;
        return asGood || spare.phase() == InstancePhase.LOST || !keeper.inContact();
    }

    private boolean mayStart(Slot slot) {
        return roster.workload().gate().letsStart()
                && slot.spares().stream()
                        .allMatch(spare -> spare.phase() == InstancePhase.LOST && !roster.isExclusive())
                && slot.keeper().instance().status().borrowed().size() == 0
                && slot.unconfirmed().stream().noneMatch(member -> roster.isExclusive() || member.inContact());
    }

    /** Leaves it be, but for what follows from losing and regaining contact. */
    private void keep(Member member) {
        Instance instance = member.instance();
        InstanceStatus status = instance.status();
        if (member.phase() == InstancePhase.LOST && member.inContact()) {
            if (status.released()) stop(member, "it was released");
            else adopt(instance);
        } else if (status.outOfContact() == member.inContact()) {
            String message = member.outage() == null
                    ? "In contact again."
                    : "Out of contact: " + member.outage().what() + ".";
            changes.save(
                    instance.withStatus(status.withContact(member.inContact())), EventType.INSTANCE_CHANGED, message);
        }
    }

    /** A polled cluster shows it afresh; one that reports on itself has no cause to, so its last word stands. */
    private void adopt(Instance instance) {
        boolean lastWordStands = roster.situation()
                .policy()
                .reportsOnItself(roster.situation().fleet().clusterOf(instance));
        InstancePhase phase =
                lastWordStands && instance.status().passing() ? InstancePhase.RUNNING : InstancePhase.STARTING;
        changes.save(
                instance.withStatus(instance.status().moveTo(phase, "").withContact(true)),
                EventType.INSTANCE_ADOPTED,
                "Back in contact before a replacement was ready.");
    }

    private void stop(Member member, String why) {
        Instance instance = member.instance();
        Lifecycle.stop(
                changes,
                roster.situation(),
                instance.withStatus(instance.status().withContact(member.inContact())),
                why);
    }
}
