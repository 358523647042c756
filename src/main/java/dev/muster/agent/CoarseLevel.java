package dev.muster.agent;

import dev.muster.model.Bytes;

/** Follows a restless measurement in steps, and only when it has clearly moved: each change is a write for Muster. */
final class CoarseLevel {
    private static final int STEPS = 16;

    private long level = -1;

    /** A multiple of a sixteenth of the total, in whole MiB, and never more than half a step below the measurement. */
    long follow(long measured, long total) {
        long step = Math.max(1, total / STEPS / Bytes.MIB) * Bytes.MIB;
        boolean rose = measured > level + step / 2;
        boolean fell = measured < level - step * 3 / 2;
        if (level < 0 || rose || fell) level = (Math.max(0, measured) + step - 1) / step * step;
        return Math.min(level, total);
    }
}
