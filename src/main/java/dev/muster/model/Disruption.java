package dev.muster.model;

/**
 * The budget for moves that Muster chooses the time of: drains, changed constraints and failback.
 *
 * @param maxMoving replicas that may be on the move at a time
 * @param minReady a move that stops an instance first waits while it would leave fewer ready than this
 */
public record Disruption(
        @Default("1") Portion maxMoving, @Default("0") Portion minReady) {
    public static final Disruption STANDARD = new Disruption(Portion.ONE, Portion.NONE);

    public Disruption {
        Require.that(
                maxMoving.amount() > 0,
                "maxMoving",
                "must be more than 0; to pin the instances, set failover.mode to never");
    }
}
