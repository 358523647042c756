package dev.muster.core.limits;

import java.util.HashMap;
import java.util.Map;

/** A steady rate for each caller, who may also use up one second's worth at once. A refusal costs it nothing. */
final class Rates<K> {
    private static final long SECOND_NANOS = 1_000_000_000;

    private final long gapNanos;
    private final long burstNanos;

    /** When each will have paid for all that it has taken. One whose time has passed is as good as new. */
    private final Map<K, Long> paidAt = new HashMap<>();

    private long tidiedAt;

    Rates(int perSecond) {
        gapNanos = SECOND_NANOS / perSecond;
        burstNanos = gapNanos * perSecond;
    }

    boolean take(K caller, long nowNanos) {
        forgetIdle(nowNanos);
        Long paid = paidAt.get(caller);
        long owed = (paid == null ? 0 : Math.max(0, paid - nowNanos)) + gapNanos;
        if (owed > burstNanos) return false;
        paidAt.put(caller, nowNanos + owed);
        return true;
    }

    int callers() {
        return paidAt.size();
    }

    private void forgetIdle(long nowNanos) {
        if (Math.abs(nowNanos - tidiedAt) < SECOND_NANOS) return;
        tidiedAt = nowNanos;
        paidAt.values().removeIf(paid -> paid - nowNanos <= 0);
    }
}
