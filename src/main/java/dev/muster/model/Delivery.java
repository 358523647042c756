package dev.muster.model;

/**
 * How far a cluster's profile has got on its way to the collector.
 *
 * @param revision orders this profile among all that were ever made under the cluster's name
 * @param everAccepted whether this or an earlier profile of the cluster arrived
 */
public record Delivery(
        @Default("0") long revision,
        @Default("Sending") State state,
        @Default("") String error,
        boolean everAccepted) {
    public static final Delivery NONE = new Delivery(0, State.SENDING, "", false);

    @Capitalized
    public enum State {
        SENDING,
        ACCEPTED,
        FAILED
    }
}
