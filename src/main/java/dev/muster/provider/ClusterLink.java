package dev.muster.provider;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Sighting;
import io.vertx.core.Future;
import java.util.List;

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

    /** The instances of this installation. An error is a failed future, never an empty list. */
    Future<Listing> list(Authority authority);

    Future<Outcome<String>> logs(Berth berth, int lines);
}
