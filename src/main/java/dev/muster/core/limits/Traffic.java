package dev.muster.core.limits;

import dev.muster.model.ErrorCode;
import dev.muster.model.Problem;
import org.jspecify.annotations.Nullable;

/** The requests at one port: how fast each caller sends them, and how many it has in progress. */
public final class Traffic {
    private final int perSecond;
    private final Rates<Holder> rates;
    private final Shares<Holder> tokens;

    /** Apart, since anyone can come from many addresses. */
    private final Shares<Holder> addresses;

    public Traffic(int perSecond, int mostOfToken, int mostOfAddress) {
        this.perSecond = perSecond;
        rates = new Rates<>(perSecond);
        tokens = new Shares<>(mostOfToken);
        addresses = new Shares<>(mostOfAddress);
    }

    /** Unless it is refused, the request counts until {@link #leave}. */
    public @Nullable Problem enter(Holder holder, long nowNanos) {
        Shares<Holder> inProgress = poolOf(holder);
        if (!inProgress.hasRoom(holder, 1)) {
            return new Problem(
                    ErrorCode.OVERLOADED,
                    "%s has %d requests in progress, which is all of its share. Nothing was done."
                            .formatted(holder.words(), inProgress.heldBy(holder)),
                    "Try again shortly, with fewer requests at once.");
        }
        if (!rates.take(holder, nowNanos)) {
            return new Problem(
                    ErrorCode.OVERLOADED,
                    "%s sends more than %d requests a second. Nothing was done.".formatted(holder.words(), perSecond),
                    "Slow down, or raise the setting limits.requestsPerSecond.");
        }
        inProgress.add(holder, 1);
        return null;
    }

    public void leave(Holder holder) {
        poolOf(holder).release(holder, 1);
    }

    private Shares<Holder> poolOf(Holder holder) {
        return holder.hasToken() ? tokens : addresses;
    }
}
