package dev.muster.model;

/** One word for a workload's state. */
@Capitalized
public enum WorkloadPhase {
    /** Every replica is ready on the current version. */
    READY,
    /** On its way there with nothing in the way. */
    PROGRESSING,
    /** Something is in the way. */
    DEGRADED,
    /** Every completion of a job has succeeded. */
    SUCCEEDED,
    /** A job is over, and not every completion has succeeded. */
    FAILED,
    DELETING
}
