package dev.muster.bus;

import dev.muster.core.member.Outlook;
import java.time.Duration;
import java.util.List;

/** What joins the parts of one member to the rest of a clustered control plane. A server that runs alone has none of it. */
public final class MemberBus {
    /** Many times in each lease, whether or not the database answers. */
    public static final Topic<Outlook> OUTLOOK = new Topic<>("member.outlook");

    /** Whether this member's controller has the fleet in memory. */
    public static final Topic<Boolean> CANDIDACY = new Topic<>("member.candidacy");

    /** Takes a message to another member, and gives its answer. {@link Address} asks here. */
    public static final Address<Errand, Object> POST = new Address<>("member.post", Duration.ofMinutes(10));

    /** These are heard on every member. */
    public static final List<Topic<?>> SHARED = List.of(
            StoreBus.COMMITTED,
            StoreBus.TOUCHED,
            StoreBus.TOKENS_CHANGED,
            CollectorBus.INCARNATION,
            CollectorBus.RECHECK,
            AgentBus.FORGOTTEN);

    private MemberBus() {}

    public record Errand(Addressee to, String address, Duration timeout, Object request) {}

    /** An address on the clustered event bus. Each belongs to one member. */
    public static String at(String address, String member) {
        return address + "@" + member;
    }

    public static boolean isAt(String address, String member) {
        return address.endsWith(at("", member));
    }

    /** The clock of an {@link Outlook}. It runs on while the process is frozen. */
    public static long now() {
        return System.nanoTime() / 1_000_000;
    }
}
