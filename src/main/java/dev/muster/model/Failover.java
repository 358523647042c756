package dev.muster.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happens to an instance whose cluster or node is out.
 *
 * @param after overrides the setting {@code failover.after}
 */
public record Failover(
        @Default("replace") Mode mode, @Nullable Duration after) {
    public static final Failover STANDARD = new Failover(Mode.REPLACE, null);

    public enum Mode {
        REPLACE,
        /** Replaced only after a confirmed stop or an operator's release. */
        AT_MOST_ONE,
        /** Pinned to its cluster. */
        NEVER
    }

    public Failover {
        if (after != null) Require.atLeast("after", after, Duration.ZERO);
    }
}
