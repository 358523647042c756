package dev.muster.core.rehearsal;

import dev.muster.core.fleet.Fleet;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.Impact;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The asker's work at one moment, and what it costs for an hour. */
record Stocktaking(Map<Key, Holding> workloads, Map<Key, Application> applications, double cost) {
    record Holding(Workload workload, List<Instance> instances) {
        /** Of a job, those that should run now. */
        int wanted() {
            return workload.status().job() != null
                    ? workload.atOnce()
                    : workload.status().wanted();
        }

        int ready() {
            return workload.status().ready();
        }

        int unready() {
            return Math.max(0, wanted() - ready());
        }
    }

    static Stocktaking of(Scope scope) {
        Fleet fleet = scope.fleet();
        var workloads = new HashMap<Key, Holding>();
        for (Workload workload : fleet.workloads()) {
            if (scope.owns(workload)) workloads.put(workload.key(), new Holding(workload, fleet.instancesOf(workload)));
        }
        var applications = new HashMap<Key, Application>();
        for (Resource resource : fleet.library().all()) {
            if (resource instanceof Application application && scope.owns(application))
                applications.put(application.key(), application);
        }
        return new Stocktaking(workloads, applications, costOf(scope));
    }

    private static double costOf(Scope scope) {
        double cost = 0;
        for (Cluster cluster : scope.fleet().clusters()) {
            Double price = cluster.spec().price();
            if (price == null) continue;
            long cpuMillis = 0;
            for (Instance instance : scope.fleet().instancesOn(cluster)) {
                if (runs(instance) && scope.owns(instance))
                    cpuMillis += instance.spec().resources().get(Resources.CPU);
            }
            cost += price * cpuMillis / 1000;
        }
        return Impact.Cost.rounded(cost);
    }

    static boolean runs(Instance instance) {
        return instance.phase().isActive() && !instance.status().outOfContact();
    }
}
