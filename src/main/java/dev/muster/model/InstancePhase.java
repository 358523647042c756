package dev.muster.model;

/** Where an instance is in its life. */
@Capitalized
public enum InstancePhase {
    /** Room is reserved, and it may not start yet. */
    HELD,
    SCHEDULED,
    STARTING,
    RUNNING,
    STOPPING,
    STOPPED,
    /** A completion of a job that exited with 0. */
    SUCCEEDED,
    FAILED,
    /** Its cluster is out, and it has been replaced or released. */
    LOST;

    /** Whether its cluster should be running it. */
    public boolean isActive() {
        return this == SCHEDULED || this == STARTING || this == RUNNING;
    }

    public boolean isFinal() {
        return this == STOPPED || this == SUCCEEDED || this == FAILED;
    }
}
