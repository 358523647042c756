package dev.muster.core.cluster;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import java.util.ArrayList;
import java.util.List;

/** Which scheduler and dispatcher look after a cluster. */
public final class Homes {
    public static final String SCHEDULER = "scheduler-1";
    public static final String DISPATCHER = "dispatcher-1";

    private Homes() {}

    /** Only a ready cluster is in a pool. */
    static Cluster assign(Cluster cluster) {
        ClusterStatus status = cluster.status();
        return cluster.withStatus(
                status.withHomes(status.phase() == ClusterPhase.READY ? SCHEDULER : null, DISPATCHER));
    }

    static List<String> warnings(ClusterSpec spec) {
        var warnings = new ArrayList<String>();
        if (spec.homeScheduler() != null && !spec.homeScheduler().equals(SCHEDULER)) {
            warnings.add("spec.homeScheduler: there is no scheduler %s, so %s is used."
                    .formatted(spec.homeScheduler(), SCHEDULER));
        }
        if (spec.homeDispatcher() != null && !spec.homeDispatcher().equals(DISPATCHER)) {
            warnings.add("spec.homeDispatcher: there is no dispatcher %s, so %s is used."
                    .formatted(spec.homeDispatcher(), DISPATCHER));
        }
        return warnings;
    }
}
