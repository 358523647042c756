package dev.muster.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a new version takes the place of the old.
 *
 * @param maxSurge replicas that may have a second instance at a time; with {@code stopFirst} there are none
 * @param maxUnavailable replicas that may be out of service at a time; with {@code stopFirst} it is at least 1
 * @param waves groups of clusters that go first, in this order; the rest follow the last
 * @param deadline how long a rollout may go without another replica turning ready before it counts as stalled
 * @param autoRollback whether a stalled rollout returns to the last version that was ready
 */
public record Rollout(
        @Default("startFirst") Order order,
        @Default("1") Portion maxSurge,
        @Default("0") Portion maxUnavailable,
        List<Wave> waves,
        @Default("5m") Duration deadline,
        boolean autoRollback) {
    public static final Rollout STANDARD =
            new Rollout(Order.START_FIRST, Portion.ONE, Portion.NONE, List.of(), Duration.ofMinutes(5), false);

    public enum Order {
        START_FIRST,
        STOP_FIRST
    }

    /**
     * Some of the clusters that run the workload.
     *
     * @param share how many of them, by name, are updated once this wave is done
     * @param soak how long all that is updated must stay ready before the next wave begins
     */
    public record Wave(
            @Nullable Where where,
            @Nullable Portion share,
            @Default("0s") Duration soak) {
        public Wave {
            Require.exactlyOne("where and share", where, share);
            Require.that(
                    share == null || share.amount() > 0, "share", "must be more than 0, or the wave has no cluster");
            Require.atLeast("soak", soak, Duration.ZERO);
        }
    }

    public Rollout {
        Require.that(
                order == Order.STOP_FIRST || maxSurge.amount() > 0 || maxUnavailable.amount() > 0,
                "maxSurge",
                "and maxUnavailable cannot both be 0, or no instance could ever be replaced");
        Require.atLeast("deadline", deadline, Duration.ofSeconds(1));
        Require.that(waves.size() <= 100, "waves", "must have at most 100 entries");
        waves = List.copyOf(waves);
    }
}
