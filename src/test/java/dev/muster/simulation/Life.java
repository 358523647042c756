package dev.muster.simulation;

/** One run of a process. Its steps wait while it is frozen, and are dropped once it has died. */
final class Life {
    private final Timeline time;
    private boolean over;
    private long frozenUntil;

    Life(Timeline time) {
        this.time = time;
    }

    void after(long delayMillis, Runnable action) {
        time.after(delayMillis, () -> {
            if (over) return;
            if (time.millis() < frozenUntil) after(frozenUntil - time.millis(), action);
            else action.run();
        });
    }

    void every(long millis, Runnable action) {
        after(millis, () -> {
            action.run();
            every(millis, action);
        });
    }

    void freeze(long millis) {
        frozenUntil = Math.max(frozenUntil, time.millis() + millis);
    }

    void end() {
        over = true;
    }

    boolean isOver() {
        return over;
    }
}
