package dev.muster.model;

/** Why a workload is not as wanted. */
@Capitalized
public enum WaitCode {
    PLACING(true),
    STARTING(true),
    UPDATING(true),
    SOAKING(true),
    PAUSED(true),
    MOVING(true),
    STOPPING(true),
    RUNNING(true),
    AWAITING_DEPENDENCY(true),
    QUOTA_EXCEEDED(false),
    ROLLOUT_STALLED(false),
    DISRUPTION_BUDGET(false),
    NO_ROOM(false),
    SCHEDULER_FAILED(false),
    CRASHING(false),
    CLUSTER_OUT(false),
    FAILOVER_HELD(false),
    AWAITING_RELEASE(false),
    PINNED(false),
    STOPPED(false),
    AWAITING_VOLUME(false),
    SECRET_UNREADABLE(false),
    COMPLETIONS_FAILED(false),
    DEADLINE_EXCEEDED(false);

    private final boolean progress;

    WaitCode(boolean progress) {
        this.progress = progress;
    }

    public boolean isProgress() {
        return progress;
    }
}
