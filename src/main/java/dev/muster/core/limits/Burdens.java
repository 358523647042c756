package dev.muster.core.limits;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Memory that connections pin and that cannot be refused, such as replies that nobody reads. A holder that is over its
 * share loses the connections that have pinned theirs for longest. It keeps the latest, so any one reply can be sent.
 */
public final class Burdens<C> {
    private static final long BYTES_OF_ONE = 32 << 20;

    private final Shares<Holder> shares;
    private final Predicate<C> hasCaughtUp;
    private final Consumer<C> drop;
    private final Map<C, Holder> holders = new HashMap<>();
    private final Map<Holder, Map<C, Long>> oldestFirst = new HashMap<>();

    /** A connection that has caught up unnoticed is not dropped. */
    public Burdens(Predicate<C> hasCaughtUp, Consumer<C> drop) {
        this(BYTES_OF_ONE, hasCaughtUp, drop);
    }

    Burdens(long bytesOfOne, Predicate<C> hasCaughtUp, Consumer<C> drop) {
        this.shares = new Shares<>(bytesOfOne);
        this.hasCaughtUp = hasCaughtUp;
        this.drop = drop;
    }

    /** Clear a connection before it changes its holder. */
    public void add(Holder holder, C connection, long bytes) {
        holders.put(connection, holder);
        Map<C, Long> pinned = oldestFirst.computeIfAbsent(holder, first -> new LinkedHashMap<>());
        boolean onlyBurden = pinned.merge(connection, bytes, Long::sum) == bytes;
        shares.add(holder, bytes);
        while (!pinned.isEmpty() && shares.heldBy(holder) > shares.shareOf(holder)) {
            C oldest = pinned.keySet().iterator().next();
            if (onlyBurden && oldest.equals(connection)) return;
            clear(oldest);
            if (!hasCaughtUp.test(oldest)) drop.accept(oldest);
        }
    }

    public void clear(C connection) {
        Holder holder = holders.remove(connection);
        if (holder == null) return;
        oldestFirst.computeIfPresent(holder, (same, pinned) -> {
            shares.release(holder, pinned.getOrDefault(connection, 0L));
            pinned.remove(connection);
            return pinned.isEmpty() ? null : pinned;
        });
    }
}
