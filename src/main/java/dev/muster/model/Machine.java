package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * A virtual machine, as its cloud shows it.
 *
 * @param id the cloud's own
 * @param message the cloud's words on why it failed
 */
public record Machine(
        String id,
        String name,
        MachineMark mark,
        State state,
        @Nullable String privateIp,
        @Default("") String message) {
    /** From the best to keep to the worst. */
    @Capitalized
    public enum State {
        RUNNING,
        /** On its way up or down, so that it takes no order but a deletion. */
        BUILDING,
        /** It exists, and must be started. */
        OFF,
        /** It will never run. */
        FAILED,
        DELETING
    }
}
