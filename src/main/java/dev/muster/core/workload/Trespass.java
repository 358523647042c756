package dev.muster.core.workload;

import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Constraints;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a cluster's owner allows an instance that exists already. It goes by the instance's own version. */
public final class Trespass {
    private Trespass() {}

    /**
     * Stops what a change of the cluster takes host access from, and gives the warnings for its owner. These do not wait
     * for another place, or a guest could stay on the hosts for good by being pinned or by fitting nowhere else.
     */
    public static List<String> expel(Changes changes, Situation situation, Cluster before, Cluster after) {
        Fleet fleet = situation.fleet();
        List<Instance> unwelcome = fleet.instancesOn(before).stream()
                .filter(instance -> !instance.isDismissed() && isOn(fleet, instance, after))
                .toList();
        List<Instance> expelled = unwelcome.stream()
                .filter(instance -> losesHostAccess(fleet, instance, before, after))
                .toList();
        Lifecycle.stopAll(
                changes, situation, expelled.stream(), "its cluster's hostAccess does not name the namespace");
        var warnings = new ArrayList<String>();
        if (!expelled.isEmpty())
            warnings.add("Stopping %s of namespaces that no longer have host access."
                    .formatted(Spelling.count(expelled.size(), "instance")));
        if (unwelcome.size() > expelled.size())
            warnings.add(
                    "It has %s of other namespaces that sharedWith and hostAccess do not allow. Each moves when it has another place, and runs on until then."
                            .formatted(Spelling.count(unwelcome.size() - expelled.size(), "instance")));
        return warnings;
    }

    static boolean isOn(Fleet fleet, Instance instance, Cluster cluster) {
        String namespace = instance.metadata().namespace();
        return !cluster.trusts(namespace)
                && (!cluster.isOpenTo(namespace) || lacksHostAccess(fleet, instance, cluster));
    }

    /** Why it may not start there. */
    static Optional<Problem> obstacle(Fleet fleet, Instance instance, Cluster cluster) {
        if (!isOn(fleet, instance, cluster)) return Optional.empty();
        String namespace = instance.metadata().namespace();
        String field = cluster.isOpenTo(namespace) ? "spec.hostAccess" : "spec.sharedWith";
        return Optional.of(new Problem(
                ErrorCode.CONFLICT,
                "Instance %s may not start on cluster %s, whose %s does not name namespace %s."
                        .formatted(instance.key(), cluster.key(), field, namespace),
                "Have the cluster's owner add it there, or use another cluster."));
    }

    /** A pod that ran before its cluster had a service account does not get that, and can move in its own time. */
    private static boolean losesHostAccess(Fleet fleet, Instance instance, Cluster before, Cluster after) {
        return lacksHostAccess(fleet, instance, after)
                && !lacksHostAccess(fleet, instance, before)
                && (before.trusts(instance.metadata().namespace()) || instance.phase() != InstancePhase.RUNNING);
    }

    private static boolean lacksHostAccess(Fleet fleet, Instance instance, Cluster cluster) {
        return fleet.workloadOf(instance)
                .flatMap(workload -> workload.version(instance.spec().version()))
                .filter(version -> Constraints.lacksHostAccess(
                        instance.metadata().namespace(), version.run().kind(), cluster))
                .isPresent();
    }
}
