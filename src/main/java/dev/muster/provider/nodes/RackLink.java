package dev.muster.provider.nodes;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Room;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The hosts of a {@code nodes} cluster, whose absence does not count while it may be the server's own doing. */
final class RackLink implements ClusterLink {
    private static final String RETURNING =
            "Its agents are on their way back, after a restart of Muster or in a crowd of others.";

    private final ClusterLink hosts;
    private final Supplier<Future<Boolean>> awaited;
    private final Duration harmless;
    private final LongSupplier nanos;

    /** Counted from the first poll that was missed, which may be before it is known that the cause is ours. */
    private @Nullable Long silentSinceNanos;

    RackLink(ClusterLink hosts, Supplier<Future<Boolean>> awaited, Settings.Collector pace, LongSupplier nanos) {
        this.hosts = hosts;
        this.awaited = awaited;
        this.nanos = nanos;
        // Less than the time from the first miss to the one that makes a cluster unreachable, whatever the jitter.
        this.harmless = pace.interval().multipliedBy(3L * (pace.misses() - 1)).dividedBy(4);
    }

    @Override
    public Future<Probe> poll() {
        if (silentSinceNanos == null) silentSinceNanos = nanos.getAsLong();
        long since = silentSinceNanos;
        return awaited.get().compose(returning -> {
            if (returning) return whileReturning(since);
            Future<Probe> poll = hosts.poll();
            // The member that a host is connected to may have been lost during the poll.
            return poll.transform(result -> result.succeeded() && isWhole(result.result())
                    ? taken(poll)
                    : awaited.get().compose(lost -> lost ? whileReturning(since) : taken(poll)));
        });
    }

    private Future<Probe> taken(Future<Probe> poll) {
        if (poll.succeeded()) silentSinceNanos = null;
        return poll;
    }

    private static boolean isWhole(Probe probe) {
        return probe instanceof Probe.Healthy healthy
                && healthy.room().nodes().stream().allMatch(Room.Node::ready);
    }

    /** A short wait passes as missed polls, so that a quick restart changes no cluster's phase. */
    private Future<Probe> whileReturning(long sinceNanos) {
        return nanos.getAsLong() - sinceNanos < harmless.toNanos()
                ? Future.failedFuture(RETURNING)
                : Future.succeededFuture(new Probe.Starting(RETURNING));
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return hosts.start(authority, assignments);
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return hosts.stop(authority, berths);
    }

    @Override
    public Future<Listing> list(Authority authority) {
        return hosts.list(authority);
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return hosts.berths(authority);
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return hosts.logs(berth, lines);
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        return hosts.usage(berths);
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return hosts.erase(authority, plots);
    }

    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        return hosts.publish(authority, map);
    }

    @Override
    public void forget() {
        hosts.forget();
    }
}
