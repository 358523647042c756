package dev.muster.core.workload;

import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Replicas;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.JobStatus;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an application needs to know of one of its workloads. It goes by the instances, since the status may lag a step. */
public record Vitals(Situation situation, Workload workload) {
    /** Replicas that are ready, or completions that have succeeded. It counts no further than {@code enough}. */
    public int serving(int enough) {
        return count(
                enough,
                instance -> instance.phase() == InstancePhase.RUNNING
                        && instance.status().passing()
                        && outageOf(instance) == null);
    }

    /** Also those that were ready when contact was lost, until their failover delay has passed: the fault may be our own. */
    public int presumedServing(int enough) {
        return count(enough, instance -> {
            if (instance.phase() != InstancePhase.RUNNING || !instance.status().passing()) return false;
            Instant due = givenUpAt(instance);
            return due == null || due.isAfter(situation.now());
        });
    }

    /** When that count may next fall by itself. */
    public @Nullable Instant nextDoubt() {
        return instances()
                .map(this::givenUpAt)
                .filter(due -> due != null && due.isAfter(situation.now()))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Whether nothing of it runs, as far as anyone can be asked. */
    public boolean isQuiet() {
        return instances().allMatch(instance -> instance.isDormant() || outageOf(instance) != null);
    }

    /** An instance that is out of contact holds nothing up. */
    public boolean isUpdating() {
        return workload.status().rollout() != null
                && workload.status().job() == null
                && instances()
                        .filter(instance -> instance.isPresent()
                                && instance.status().halt() != InstanceStatus.Halt.STOP
                                && outageOf(instance) == null)
                        .anyMatch(instance ->
                                instance.spec().version() != workload.status().version()
                                        || !instance.status().ready());
    }

    private int count(int enough, Predicate<Instance> test) {
        JobStatus job = workload.status().job();
        if (job != null) return job.succeeded();
        Replicas replicas = situation.fleet().replicasOf(workload);
        return (int) replicas.indexes()
                .filter(index -> replicas.at(index).stream().anyMatch(test))
                .limit(enough)
                .count();
    }

    private @Nullable Instant givenUpAt(Instance instance) {
        Outages.Outage outage = outageOf(instance);
        return outage == null ? null : outage.due(workload.spec().failover(), situation.policy());
    }

    private Outages.@Nullable Outage outageOf(Instance instance) {
        return situation
                .outages()
                .of(situation.fleet().clusterOf(instance), instance.spec().node());
    }

    private Stream<Instance> instances() {
        return situation.fleet().instancesOf(workload).stream();
    }
}
