package dev.muster.provider.hosts;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Feature;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Resources;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import io.vertx.core.Future;
import java.util.List;

/** One host of a cluster. The calls keep the promises of their namesakes in {@link ClusterLink}. */
public interface Host {
    /** What a host has, and what it can run. */
    record Inventory(Resources total, Resources usedByOthers, List<RunKind> runs, List<Feature> supports) {}

    String name();

    Future<Inventory> inventory();

    Future<List<Sighting>> start(Authority authority, List<Assignment> assignments);

    Future<List<Sighting>> stop(Authority authority, List<Berth> berths);

    Future<List<Sighting>> list(Authority authority);

    Future<Outcome<String>> logs(Berth berth, int lines);

    Future<List<Berth>> berths(Authority authority);

    Future<List<Usage>> usage(List<Berth> berths);

    Future<List<Plot>> erase(Authority authority, List<Plot> plots);

    Future<Void> publish(Authority authority, NetworkMap map);
}
