package dev.muster.model;

/** Where a workload's instances may go. */
public record Placement(
        @Default("{}") Where where, @Default("refuse") WhenFull whenFull) {
    public static final Placement ANYWHERE = new Placement(Where.ANYWHERE, WhenFull.REFUSE);

    /** What becomes of a request for more than can be placed. */
    public enum WhenFull {
        REFUSE,
        WAIT
    }
}
