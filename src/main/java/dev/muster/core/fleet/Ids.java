package dev.muster.core.fleet;

import java.util.UUID;

/** Makes uids from a seed, so that a run can be repeated. Each controller gets a fresh random seed. */
public final class Ids {
    private final long seed;
    private long made;

    public Ids(long seed) {
        this.seed = seed;
    }

    /** The scrambling is one to one, so a seed never gives a uid twice. */
    public String next() {
        long bits = (seed + ++made) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        return new UUID(bits ^ (bits >>> 31), seed).toString();
    }
}
