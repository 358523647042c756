package dev.muster.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happens to an instance whose cluster or node is out.
 *
 * @param mode left out, {@code replace}; with volumes, {@code never}
 * @param after overrides the setting {@code failover.after}
 * @param failback left out, instances stay where they are when a better cluster returns
 */
public record Failover(
        @Nullable Mode mode,
        @Nullable Duration after,
        @Nullable Failback failback) {
    public static final Failover STANDARD = new Failover(null, null, null);

    public enum Mode {
        REPLACE,
        /** Replaced only after a confirmed stop or an operator's release. */
        AT_MOST_ONE,
        /** Pinned to its cluster. */
        NEVER
    }

    /** Instances move, within the disruption budget, to a better cluster that has been healthy for this long. */
    public record Failback(@Default("5m") Duration after) {
        public Failback {
            Require.atLeast("after", after, Duration.ofSeconds(1));
        }
    }

    public Failover {
        if (after != null) Require.atLeast("after", after, Duration.ZERO);
        Require.that(
                failback == null || mode != Mode.NEVER,
                "failback",
                "cannot be used with mode never, which pins each instance");
    }
}
