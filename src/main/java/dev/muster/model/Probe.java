package dev.muster.model;

/** A cluster's answer to a poll. */
public sealed interface Probe {
    record Healthy(Room room) implements Probe {}

    /** It answers that it is broken. */
    record Down(String reason) implements Probe {}

    /** It answers, and is not yet able to say what it has. What runs there is left alone. */
    record Starting(String reason) implements Probe {}

    /** It cannot be watched, as when it refuses our credentials. */
    record Unwatchable(String reason) implements Probe {}
}
