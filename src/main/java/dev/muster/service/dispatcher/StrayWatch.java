package dev.muster.service.dispatcher;

import dev.muster.bus.ControllerBus;
import dev.muster.core.Observation;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.provider.Authority;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the controller of instances that a cluster shows and no order is about. It does so after every listing while
 * there are some, here or on the controller's list, so a report that is lost needs no retry.
 */
final class StrayWatch {
    private static final Logger LOG = LoggerFactory.getLogger(StrayWatch.class);

    private final EventBus bus;
    private final Duration timeout;

    StrayWatch(EventBus bus, Duration timeout) {
        this.bus = bus;
        this.timeout = timeout;
    }

    void listed(Lane lane, Authority authority, Listing listing) {
        Set<String> unordered = lane.worklist.unordered();
        if (lane.reportingStrays || (unordered.isEmpty() && !lane.worklist.hasStrays())) return;
        lane.reportingStrays = true;
        Future<List<Berth>> berths = unordered.isEmpty()
                ? Future.succeededFuture(List.of())
                : lane.call(link -> link.berths(authority)).timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        berths.map(all -> all.stream()
                        .filter(berth -> unordered.contains(berth.uid()))
                        .toList())
                .map(found -> new Observation.UnorderedSeen(
                        lane.cluster(), found, listing.whole() && found.size() == unordered.size()))
                .compose(seen -> ControllerBus.tell(bus, seen))
                .onFailure(cause -> LOG.debug(
                        "The strays of {} wait for its next listing",
                        lane.cluster().key(),
                        cause))
                .onComplete(done -> lane.reportingStrays = false);
    }
}
