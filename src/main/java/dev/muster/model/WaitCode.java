package dev.muster.model;

/** Why a workload is not as wanted. */
@Capitalized
public enum WaitCode {
    PLACING(true),
    STARTING(true),
    UPDATING(true),
    STOPPING(true),
    NO_ROOM(false),
    SCHEDULER_FAILED(false),
    CRASHING(false),
    CLUSTER_OUT(false),
    FAILOVER_HELD(false),
    AWAITING_RELEASE(false),
    PINNED(false);

    private final boolean progress;

    WaitCode(boolean progress) {
        this.progress = progress;
    }

    public boolean isProgress() {
        return progress;
    }
}
