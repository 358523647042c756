package dev.muster.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What was last heard of a cluster.
 *
 * @param failedOver whether its failover delay ran out during this outage
 */
public record Health(
        @Default("Unknown") State state,
        @Default("") String reason,
        @Nullable Instant since,
        boolean failedOver) {
    public static final Health UNKNOWN = new Health(State.UNKNOWN, "", null, false);

    @Capitalized
    public enum State {
        UNKNOWN,
        /** It answers, and cannot say yet what it has. That says nothing of its instances. */
        STARTING,
        READY,
        DOWN,
        UNREACHABLE,
        /** It refuses our credentials, or we lack its provider. That says nothing of its instances. */
        UNWATCHABLE;

        /** Whether instances there count as lost. */
        public boolean isOut() {
            return this == DOWN || this == UNREACHABLE;
        }
    }
}
