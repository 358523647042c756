package dev.muster.format;

/** Ends the reading of a source: its encoding or syntax is broken, or it is past a limit. */
final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Place place;
    private final String reason;

    private final int culprit;
    private final Fault fault;

    enum Fault {
        /** Nothing after it is worth reading. */
        FATAL,
        TAB,
        /** A quote or bracket. */
        UNCLOSED,
        /** One that a fault on an earlier line may have caused. */
        SYNTAX
    }

    Unreadable(Place place, String reason) {
        this(place, reason, Fault.FATAL, place.line());
    }

    static Unreadable syntax(Place place, String reason) {
        return new Unreadable(place, reason, Fault.SYNTAX, place.line());
    }

    Unreadable(Place place, String reason, Fault fault, int culprit) {
        super(reason, null, false, false);
        this.fault = fault;
        this.culprit = culprit;
        this.place = place;
        this.reason = reason;
    }

    Place place() {
        return place;
    }

    Fault fault() {
        return fault;
    }

    /** The line that is most likely wrong, which may come before the place where that shows. */
    int culprit() {
        return culprit;
    }

    String reason() {
        return reason;
    }
}
