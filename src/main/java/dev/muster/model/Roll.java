package dev.muster.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The members that the database has heard from within their lease, by name.
 *
 * @param holder the process that has the controller's lease
 * @param revision that of the latest event
 */
public record Roll(List<Member> members, @Nullable String holder, long revision) {
    public static final Roll EMPTY = new Roll(List.of(), null, 0);

    public Optional<Member> active() {
        return members.stream()
                .filter(member -> member.card().process().equals(holder))
                .findFirst();
    }
}
