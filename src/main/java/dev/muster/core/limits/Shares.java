package dev.muster.core.limits;

import java.util.HashMap;
import java.util.Map;

/**
 * An amount that many draw on. Each may hold half of what the others leave. So one alone gets half, room is left for the
 * next however greedy the first ones are, and nobody needs to know how many there will be.
 */
public final class Shares<K> {
    private final long mostOfOne;
    private final Map<K, Long> held = new HashMap<>();
    private long total;

    /** All together never hold more than twice this. */
    public Shares(long mostOfOne) {
        this.mostOfOne = mostOfOne;
    }

    /** The most that it may hold, as the others stand now. */
    public long shareOf(K holder) {
        return mostOfOne - (total - heldBy(holder)) / 2;
    }

    public long heldBy(K holder) {
        return held.getOrDefault(holder, 0L);
    }

    public boolean hasRoom(K holder, long amount) {
        return amount == 0 || heldBy(holder) + amount <= shareOf(holder);
    }

    /** Takes all of it or nothing. */
    public boolean take(K holder, long amount) {
        if (!hasRoom(holder, amount)) return false;
        add(holder, amount);
        return true;
    }

    /** Counts what is held already, and so cannot be refused. */
    public void add(K holder, long amount) {
        if (amount == 0) return;
        total += amount;
        held.merge(holder, amount, (before, more) -> before + more == 0 ? null : before + more);
    }

    public void release(K holder, long amount) {
        add(holder, -amount);
    }
}
