package dev.muster.core.workload;

import dev.muster.model.Failover;
import dev.muster.model.InstancePhase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Decides which new instances a workload needs now. It expects a roster that {@link Pruning} has no more to say about. */
final class Vacancies {
    private Vacancies() {}

    /** The most urgent first. */
    static List<Vacancy> of(Roster roster) {
        var vacancies = new ArrayList<>(missing(roster));
        if (roster.workload().wanted() == 0) return vacancies;
        List<Slot> filled = roster.filled();
        for (Slot slot : filled) {
            if (needsFailover(roster, slot))
                vacancies.add(new Vacancy(slot.index(), Vacancy.Cause.OUTAGE, slot.keeper(), false));
        }
        vacancies.addAll(renewals(roster, filled));
        for (Slot slot : filled) {
            Member keeper = slot.keeper();
            if (keeper.isSound() && keeper.isCrashing() && roster.mode() != Failover.Mode.NEVER) {
                vacancies.add(new Vacancy(slot.index(), Vacancy.Cause.CRASHES, keeper, roster.isExclusive()));
            }
        }
        return vacancies;
    }

    /** New replicas take the lowest free indexes; but where copies must not overlap, first those that may still run. */
    static List<Vacancy> missing(Roster roster) {
        var taken = new HashSet<Integer>();
        roster.filled().forEach(slot -> taken.add(slot.index()));
        int count = roster.workload().wanted() - taken.size();
        var vacancies = new ArrayList<Vacancy>();
        for (Slot slot : roster.isExclusive() ? roster.slots() : List.<Slot>of()) {
            if (vacancies.size() < count && !slot.unconfirmed().isEmpty() && taken.add(slot.index())) {
                vacancies.add(new Vacancy(slot.index(), Vacancy.Cause.MISSING, null, true));
            }
        }
        for (int index = 0; vacancies.size() < count; index++) {
            if (!taken.contains(index)) vacancies.add(new Vacancy(index, Vacancy.Cause.MISSING, null, false));
        }
        return vacancies;
    }

    private static boolean needsFailover(Roster roster, Slot slot) {
        Member keeper = slot.keeper();
        return !roster.isExclusive()
                && !keeper.inContact()
                && slot.staying().stream().allMatch(member -> member.overdue() || member.phase() == InstancePhase.LOST);
    }

    /**
     * Replaces flawed instances, one replica at a time. One that does not serve is replaced at once, since nothing is
     * lost by it. One that is out of contact is passed over, and holds up no other.
     */
    private static List<Vacancy> renewals(Roster roster, List<Slot> filled) {
        boolean stopFirst = roster.isExclusive();
        long underWay =
                filled.stream().filter(slot -> isUnderWay(slot, stopFirst)).count();
        var vacancies = new ArrayList<Vacancy>();
        for (Slot slot : filled) {
            Member keeper = slot.keeper();
            if (keeper.flaw() == null || !keeper.inContact()) continue;
            if (roster.mode() == Failover.Mode.NEVER && keeper.flaw() != Member.Flaw.OUTDATED) continue;
            if (!keeper.isReady()) vacancies.add(new Vacancy(slot.index(), Vacancy.Cause.FLAW, keeper, true));
            else if (underWay++ < 1) vacancies.add(new Vacancy(slot.index(), Vacancy.Cause.FLAW, keeper, stopFirst));
        }
        return vacancies;
    }

    private static boolean isUnderWay(Slot slot, boolean stopFirst) {
        Member keeper = slot.keeper();
        if (keeper.isReady() || !keeper.inContact()) return false;
        return stopFirst || slot.isServing();
    }
}
