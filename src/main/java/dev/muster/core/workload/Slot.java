package dev.muster.core.workload;

import java.util.List;
import java.util.function.Predicate;

/**
 * One replica.
 *
 * @param staying its instances that have not been told to stop, the best first
 * @param leaving those whose stop is not confirmed yet
 */
record Slot(int index, List<Member> staying, List<Member> leaving) {
    static Slot of(int index, List<Member> members) {
        if (members.size() == 1)
            return members.get(0).isLeaving()
                    ? new Slot(index, List.of(), members)
                    : new Slot(index, members, List.of());
        return new Slot(
                index,
                members.stream()
                        .filter(member -> !member.isLeaving())
                        .sorted(Member.PREFERENCE)
                        .toList(),
                members.stream().filter(Member::isLeaving).toList());
    }

    boolean isFilled() {
        return !staying.isEmpty();
    }

    Member keeper() {
        return staying.get(0);
    }

    List<Member> spares() {
        return staying.subList(1, staying.size());
    }

    boolean has(Predicate<Member> test) {
        for (Member member : staying) {
            if (test.test(member)) return true;
        }
        return false;
    }

    boolean isServing() {
        return has(Member::isReady);
    }

    /** Whether the instance that it is to keep is in contact, and not ready yet. */
    boolean isWarmingUp() {
        return keeper().inContact() && !keeper().isReady();
    }

    /** Those that may still be running, for all that anyone has said. */
    List<Member> unconfirmed() {
        return leaving.stream()
                .filter(member -> !member.instance().status().released())
                .toList();
    }
}
