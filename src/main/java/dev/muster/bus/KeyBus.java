package dev.muster.bus;

import dev.muster.core.Terms;
import dev.muster.model.AuditRecord;
import dev.muster.model.Confidential;
import dev.muster.model.KeyRotation;
import dev.muster.model.Outcome;
import java.time.Duration;

/** The key that secrets are encrypted with. All but {@link #ROTATE} are served by each member's store. */
public final class KeyBus {
    private static final Duration SHORT = Duration.ofSeconds(20);

    public static final Address<Terms, Outcome<KeyRotation>> ROTATE =
            Address.ofController("key.rotate", Duration.ofMinutes(5));

    /** Before a server does anything else: fails unless it has the database's key. With true, it goes on without, if it is the only one. */
    public static final Address<Boolean, Empty> CLAIM = new Address<>("key.claim", StoreBus.TAKE_OVER.timeout());

    /** Adds a key to this server's file. Nothing is encrypted with it yet. */
    public static final Address<Empty, Draft> DRAFT = new Address<>("key.draft", SHORT);

    /** Adds to this member's file the keys that it lacks, and answers when they are on its disk. */
    public static final Address<Confidential, Empty> KEEP = new Address<>("key.keep", SHORT);

    /** One transaction, between two commits. A failure means that its outcome is unknown, and ends the epoch. */
    public static final Address<Switch, Resealed> SWITCH = new Address<>("key.switch", Duration.ofMinutes(4));

    private KeyBus() {}

    /** The new key's fingerprint, and all keys as their file has them. */
    public record Draft(String fingerprint, Confidential keys) {}

    public record Switch(long epoch, String fingerprint, AuditRecord record) {}

    /** What no key opens is left as it is. */
    public record Resealed(long done, long locked) {}
}
