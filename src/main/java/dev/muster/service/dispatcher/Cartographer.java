package dev.muster.service.dispatcher;

import dev.muster.core.Order;
import dev.muster.core.dispatch.Atlas;
import dev.muster.model.NetworkMap;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Pushes each cluster its network map when that changes, and again in a slow sweep, for hosts that were away. These calls
 * go beside a cluster's starts and stops, and have a bound of their own.
 */
final class Cartographer {
    private static final long ROUND_MILLIS = 100;
    private static final long RETRY_MILLIS = 1000;
    private static final int POLLS_IN_A_SWEEP = 6;
    private static final int MOST_CALLS = 256;
    private static final int MOST_ENDPOINTS_IN_A_ROUND = 100_000;

    private final Vertx vertx;
    private final Duration timeout;
    private final Map<String, Lane> lanes;
    private final Supplier<Authority> authority;
    private final Atlas atlas = new Atlas();
    private final Set<String> staleNamespaces = new HashSet<>();
    private final Set<String> stale = new LinkedHashSet<>();
    private final Set<String> inFlight = new HashSet<>();

    /** The clusters whose map is not known to be empty. */
    private final Set<String> charted = new HashSet<>();

    private long sequence;

    Cartographer(Vertx vertx, Settings.Collector pace, Map<String, Lane> lanes, Supplier<Authority> authority) {
        this.vertx = vertx;
        this.timeout = pace.timeout();
        this.lanes = lanes;
        this.authority = authority;
        vertx.setPeriodic(ROUND_MILLIS, timer -> round());
        vertx.setPeriodic(pace.interval().toMillis() * POLLS_IN_A_SWEEP, timer -> stale.addAll(charted));
    }

    /** The orders that come afresh may be about a cluster that still has an earlier controller's map. */
    void follow(Order order, boolean afresh) {
        String cluster = order.clusterUid();
        if (order instanceof Order.Advertise advertise) {
            if (atlas.take(advertise)) staleNamespaces.add(advertise.instance().namespace());
            stale.add(cluster);
        } else if (order instanceof Order.Start start) {
            if (afresh) charted.add(cluster);
            else if (charted.contains(cluster)
                    || atlas.hasPublic(start.assignment().berth().instance().namespace())) stale.add(cluster);
        } else if (order instanceof Order.Track && charted.contains(cluster)) {
            stale.add(cluster);
        }
    }

    void clear() {
        atlas.clear();
    }

    private void round() {
        if (!staleNamespaces.isEmpty()) {
            lanes.forEach((uid, lane) -> {
                if (lane.worklist.namespaces().anyMatch(staleNamespaces::contains)) stale.add(uid);
            });
            staleNamespaces.clear();
        }
        int drawn = 0;
        for (Iterator<String> each = stale.iterator();
                each.hasNext() && inFlight.size() < MOST_CALLS && drawn < MOST_ENDPOINTS_IN_A_ROUND; ) {
            String uid = each.next();
            if (inFlight.contains(uid)) continue;
            each.remove();
            Lane lane = lanes.get(uid);
            if (lane == null) charted.remove(uid);
            else charted.add(uid);
            if (lane != null && lane.answering()) drawn += push(uid, lane);
        }
    }

    /** Gives the size of the map. */
    private int push(String uid, Lane lane) {
        // By the clock, so that the order holds when another dispatcher takes the cluster.
        sequence = Math.max(sequence + 1, System.currentTimeMillis() * 1000);
        NetworkMap map = atlas.mapFor(uid, lane.worklist.namespaces().collect(Collectors.toSet()), sequence);
        inFlight.add(uid);
        lane.call(link -> link.publish(authority.get(), map))
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .onComplete(done -> {
                    inFlight.remove(uid);
                    if (done.failed()) vertx.setTimer(RETRY_MILLIS, timer -> stale.add(uid));
                    else if (map.endpoints().isEmpty()) charted.remove(uid);
                });
        return map.endpoints().size();
    }
}
