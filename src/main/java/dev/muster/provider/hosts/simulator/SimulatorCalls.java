package dev.muster.provider.hosts.simulator;

import dev.muster.bus.Empty;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import io.vertx.core.Future;
import java.util.List;

/**
 * What a simulator can be asked, wherever it runs. The calls keep the promises of their namesakes in {@link
 * ClusterLink}. A cluster exists from the first call that names it.
 */
public interface SimulatorCalls {
    Future<Probe> poll(Shape shape);

    Future<List<Sighting>> start(Shape shape, Authority authority, List<Assignment> assignments);

    Future<List<Sighting>> stop(Shape shape, Authority authority, List<Berth> berths);

    Future<Listing> list(Shape shape, Authority authority);

    Future<Outcome<String>> logs(Shape shape, Berth berth, int lines);

    Future<List<Berth>> berths(Shape shape, Authority authority);

    Future<List<Usage>> usage(Shape shape, List<Berth> berths);

    Future<List<Plot>> erase(Shape shape, Authority authority, List<Plot> plots);

    Future<Empty> publish(Shape shape, Authority authority, NetworkMap map);

    Future<Empty> forget(String clusterUid);
}
