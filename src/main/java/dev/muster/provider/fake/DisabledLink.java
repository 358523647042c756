package dev.muster.provider.fake;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import io.vertx.core.Future;
import java.util.List;

/** The link to a stored simulated cluster on a server that does not allow them. */
final class DisabledLink implements ClusterLink {
    private static final String REASON =
            "simulated clusters are switched off; start Muster with --set providers.fake.enabled=true";

    @Override
    public Future<Probe> poll() {
        return Future.succeededFuture(new Probe.Unwatchable(REASON));
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return Future.failedFuture(REASON);
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return Future.failedFuture(REASON);
    }

    @Override
    public Future<Listing> list(Authority authority) {
        return Future.failedFuture(REASON);
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return Future.failedFuture(REASON);
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return Future.failedFuture(REASON);
    }

    @Override
    public void forget() {
        // No simulator knows of the cluster.
    }
}
