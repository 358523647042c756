package dev.muster.core.member;

import dev.muster.model.Member;
import java.util.Comparator;
import java.util.List;

/** The clusters that one of several members looks after. When a member joins or leaves, only its own change hands. */
public record Share(String member, List<String> among) {
    public static final Share WHOLE = new Share("", List.of(""));

    public static Share of(Outlook outlook, Member.Part part) {
        return new Share(
                outlook.self().name(),
                outlook.crew(part).stream().map(Member::name).toList());
    }

    public boolean has(String clusterUid) {
        return among.stream()
                .max(Comparator.comparingLong(name -> weight(name, clusterUid)))
                .filter(member::equals)
                .isPresent();
    }

    /** Rendezvous hashing. Every release must weigh alike, or members of two would disagree. */
    private static long weight(String member, String clusterUid) {
        long mixed = ((long) member.hashCode() << 32) + clusterUid.hashCode();
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
