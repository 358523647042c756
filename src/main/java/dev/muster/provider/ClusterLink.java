package dev.muster.provider;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Key;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/**
 * The calls that Muster makes to one cluster, from one event loop. Every call can be repeated. A failed future or no
 * answer means that the outcome is unknown; the caller sets the time limit.
 */
public interface ClusterLink extends Polled {
    /**
     * Starts those that are not there yet, and shows each. One that was ever stopped stays stopped. One that is left out
     * of the answer is unknown, and is asked for again.
     */
    Future<List<Sighting>> start(Authority authority, List<Assignment> assignments);

    /**
     * Begins to stop each, and shows it as {@code Stopping}, or as {@code Stopped} once it is gone or if it was never
     * there. One that is left out of the answer is unknown.
     */
    Future<List<Sighting>> stop(Authority authority, List<Berth> berths);

    /**
     * The instances of this installation. A job that has finished is shown, with its logs kept, until it is told to stop. An
     * error is a failed future, never an empty list.
     */
    Future<Listing> list(Authority authority);

    /**
     * This installation's instances as they were started: enough to name and stop one that Muster has no record of. It is
     * called only when a listing shows such an instance.
     */
    default Future<List<Berth>> berths(Authority authority) {
        return list(authority)
                .map(listing -> listing.sightings().stream()
                        .map(seen -> new Berth(new Ref(Key.DEFAULT_NAMESPACE, seen.uid(), seen.uid()), null))
                        .toList());
    }

    Future<Outcome<String>> logs(Berth berth, int lines);

    /** What these use now. One that is not running, or that the cluster does not measure, is left out. */
    default Future<List<Usage>> usage(List<Berth> berths) {
        return Future.succeededFuture(List.of());
    }

    /**
     * Deletes the data of these, and gives those of which nothing is left or ever was. One that an instance still uses is
     * left out, as is one whose node does not answer. A cluster that supports volumes must override it.
     */
    default Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return Future.succeededFuture(plots);
    }

    /** Hands the cluster its map, and fails if a part of the cluster that wants it did not get it. */
    default Future<Void> publish(Authority authority, NetworkMap map) {
        return Future.succeededFuture();
    }

    /**
     * Says, before the first start or stop of these, that an earlier controller may have asked for them already. It matters where a
     * cluster is slow to list what it was asked for, and checks no keys.
     */
    default void inherit(List<Berth> berths) {}

    /** Says that another dispatcher takes the cluster. A link that works on its starts in the background must drop them. */
    default void handOver() {}

    /** Moves what others run off a node that is about to be deleted, and takes the node out of the cluster. Gives what it still waits for. */
    default Future<Optional<String>> retire(Authority authority, String node) {
        return Future.succeededFuture(Optional.empty());
    }
}
