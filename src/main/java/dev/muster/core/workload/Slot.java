package dev.muster.core.workload;

import dev.muster.core.fleet.Review;
import dev.muster.model.InstanceStatus;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

    /** Whether it has one instance, with nothing against it, so that no decision need look at it. */
    boolean isSettled() {
        if (staying.size() != 1 || !leaving.isEmpty()) return false;
        InstanceStatus status = keeper().instance().status();
        return keeper().inContact()
                && keeper().standing() == Member.Standing.SOUND
                && status.ready()
                && status.move() == null;
    }

    @Nullable
    Instant nextFailover() {
        Instant next = null;
        for (Member member : staying) next = Review.earlier(next, member.due());
        for (Member member : leaving) next = Review.earlier(next, member.due());
        return next;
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
        return keeper().inContact() && !keeper().isReady() && !keeper().isHalted();
    }

    /** Those that may still be running, for all that anyone has said. */
    List<Member> unconfirmed() {
        return leaving.stream()
                .filter(member -> !member.instance().status().released())
                .toList();
    }
}
