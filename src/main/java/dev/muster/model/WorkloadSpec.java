package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * What a user asks for.
 *
 * @param replicas left out, it keeps its stored value, or is 1 in a new workload that is no {@link Workload#TEMPLATE}
 * @param priority among workloads that wait for room, the higher goes first; nothing is stopped to make room
 */
public record WorkloadSpec(
        @Nullable Integer replicas,
        @Default("fleet") Per per,
        Run run,
        @Default("{}") Needs resources,
        @Default("{}") Placement placement,
        @Default("{}") Failover failover,
        @Default("{}") Rollout rollout,
        @Default("{}") Disruption disruption,
        @Default("0") int priority) {
    public static final int MAX_REPLICAS = 100_000;

    /** What the replicas are counted over. */
    public enum Per {
        FLEET
    }

    public WorkloadSpec {
        if (replicas != null) Require.between("replicas", replicas, 0, MAX_REPLICAS);
    }

    public WorkloadSpec withReplicas(int count) {
        return new WorkloadSpec(count, per, run, resources, placement, failover, rollout, disruption, priority);
    }

    public WorkloadSpec running(Version version) {
        return new WorkloadSpec(
                replicas, per, version.run(), version.resources(), placement, failover, rollout, disruption, priority);
    }
}
