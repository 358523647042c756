package dev.muster.format;

/** Ends the reading of a source: its encoding or syntax is broken, or it is past a limit. */
final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Place place;
    private final String reason;

    Unreadable(Place place, String reason) {
        super(reason, null, false, false);
        this.place = place;
        this.reason = reason;
    }

    Place place() {
        return place;
    }

    String reason() {
        return reason;
    }
}
