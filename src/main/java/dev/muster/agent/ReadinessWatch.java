package dev.muster.agent;

import java.time.Duration;

/** Checks one run of an instance again and again, until cancelled. It lives on the work thread. */
final class ReadinessWatch {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(25);

    /** So that one slow answer does not take a serving instance out. */
    private static final int FAILURES_TO_LOSE_READINESS = 3;

    private final WorkThread thread;
    private final Checks checks;
    private final Checks.Subject subject;
    private final Runnable onChange;
    private Duration pause = FIRST_PAUSE;
    private boolean ready;
    private int failures;
    private String reason = "";
    private boolean cancelled;

    ReadinessWatch(WorkThread thread, Checks checks, Checks.Subject subject, boolean ready, Runnable onChange) {
        this.thread = thread;
        this.checks = checks;
        this.subject = subject;
        this.ready = ready;
        this.onChange = onChange;
    }

    void start() {
        if (!cancelled) checks.check(subject, this::take);
    }

    void cancel() {
        cancelled = true;
    }

    boolean isReady() {
        return ready;
    }

    /** Why the last check failed; empty if it passed, or before the first. */
    String reason() {
        return reason;
    }

    private void take(String verdict) {
        if (cancelled) return;
        boolean wasReady = ready;
        reason = verdict;
        failures = verdict.isEmpty() ? 0 : Math.min(failures + 1, FAILURES_TO_LOSE_READINESS);
        ready = failures == 0 || (ready && failures < FAILURES_TO_LOSE_READINESS);
        // Quick at first, so that a program that starts in a moment is seen to.
        Duration longer = pause.multipliedBy(3).dividedBy(2);
        Duration interval = subject.readiness().interval();
        pause = ready || longer.compareTo(interval) > 0 ? interval : longer;
        thread.after(pause, this::start);
        if (ready != wasReady) onChange.run();
    }
}
