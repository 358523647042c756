package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of a clustered control plane, as the API shows them. */
public record MemberList(@AlwaysShown List<Item> items) {
    @Capitalized
    public enum Role {
        /** It has the controller's lease. */
        ACTIVE,
        /** It has the fleet in memory, and could take over. */
        STANDBY,
        /** It could not take over yet. */
        LOADING,
        /** It runs no controller. */
        WORKER,
        /** It takes no share, because it has only just come or does not reach the active member. */
        ASIDE
    }

    public record Item(
            String name,
            Role role,
            String version,
            @Nullable String url,
            @Nullable HostPort grpc,
            @AlwaysShown List<Member.Part> parts,
            @AlwaysShown List<String> dispatchers,
            @AlwaysShown List<String> reaches) {}

    public static MemberList of(Roll roll) {
        return new MemberList(roll.members().stream()
                .map(member -> {
                    Member.Card card = member.card();
                    return new Item(
                            card.name(),
                            roleOf(member, roll),
                            card.version(),
                            card.url(),
                            card.grpc(),
                            card.parts(),
                            card.dispatchers(),
                            member.reaches());
                })
                .toList());
    }

    private static Role roleOf(Member member, Roll roll) {
        if (!member.working()) return Role.ASIDE;
        if (member.card().process().equals(roll.holder())) return Role.ACTIVE;
        if (!member.runs(Member.Part.CONTROLLER)) return Role.WORKER;
        return member.candidate() ? Role.STANDBY : Role.LOADING;
    }
}
