package dev.muster.core;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.BuildPlan;
import dev.muster.model.Plot;
import dev.muster.model.Profile;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.util.List;

/** What a dispatcher is to make true. A later order about the same cluster or instance replaces the earlier one. */
public sealed interface Order {
    String clusterUid();

    /**
     * Precedes the orders about a cluster's instances, and comes again when its profile or health changes. A cluster is
     * called only while it is {@code answering}; when it starts to answer again, all that it shows is reported afresh.
     */
    record Track(Profile profile, boolean answering) implements Order {
        @Override
        public String clusterUid() {
            return profile.cluster().uid();
        }
    }

    /** The cluster is unregistered: leave what runs there as it is. */
    record Untrack(String clusterUid) implements Order {}

    /** Another dispatcher takes the cluster from here on. */
    record HandOver(String clusterUid) implements Order {}

    /** Whether the controller has strays on record for the cluster, and must hear when they go. */
    record WatchStrays(String clusterUid, boolean any) implements Order {}

    /** Start it, and start it again whenever a full listing lacks it. */
    record Start(String clusterUid, Assignment assignment) implements Order {}

    /** Stop it after the delay, and report {@code Stopped} once the cluster confirms that. */
    record Stop(String clusterUid, Berth berth, Duration delay) implements Order {
        public Stop(String clusterUid, Berth berth) {
            this(clusterUid, berth, Duration.ZERO);
        }
    }

    /**
     * What the controller has taken as an instance's state. If that is not the latest that was reported, an old report
     * has overtaken it, and the instance is reported again.
     */
    record Echo(String clusterUid, Sighting taken) implements Order {}

    /** Delete a volume's data, and report when they are gone. */
    record Erase(String clusterUid, Plot plot) implements Order {}

    /** All the ready endpoints of one instance. Every dispatcher is told, whichever has the cluster. */
    record Advertise(String clusterUid, Ref instance, List<ReadyEndpoint> endpoints) implements Order {}

    /** Keep the cluster's machines as the plan says, and report on them. */
    record Build(BuildPlan plan) implements Order {
        @Override
        public String clusterUid() {
            return plan.cluster().uid();
        }
    }

    /** Neither start nor stop it, nor report on it. */
    record Leave(String clusterUid, String instanceUid) implements Order {}
}
