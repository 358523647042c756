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
    DELETING
}
