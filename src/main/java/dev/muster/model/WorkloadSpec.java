package dev.muster.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a user asks for.
 *
 * @param replicas left out, it keeps its stored value, or is 1 in a new workload that is no {@link Workload#TEMPLATE}
 * @param priority among workloads that wait for room, the higher goes first; nothing is stopped to make room
 * @param deleteVolumes whether the data of its volumes are deleted with it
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
        @Default("0") int priority,
        @Nullable Job job,
        boolean deleteVolumes,
        @Nullable Autoscale autoscale) {
    public static final int MAX_REPLICAS = 100_000;

    private static final int MOST_PER_PLACE = 100;

    /** What the replicas are counted over. */
    public enum Per {
        FLEET,
        CLUSTER,
        NODE;

        public int mostReplicas() {
            return this == FLEET ? MAX_REPLICAS : MOST_PER_PLACE;
        }
    }

    public WorkloadSpec {
        if (replicas != null) Require.between("replicas", replicas, 0, per.mostReplicas());
        Require.that(job == null || run.isJob(), "job", "needs run.restart to be onFailure or never");
        Require.that(
                failover.failback() == null || !run.isJob(),
                "failover.failback",
                "cannot be used with a job, which finishes where it is");
        if (autoscale != null) {
            Require.that(autoscale.max() != null, "autoscale.max", "is required");
            Require.that(
                    per == Per.FLEET && !run.isJob(),
                    "autoscale",
                    "cannot be used with a job, or with per: cluster or node");
        }
        if (per != Per.FLEET) requireSameEverywhere(run, placement, failover);
        // Only this default is written out. Were the other one too, volumes that a patch adds would come under it.
        if (failover.mode() == null && !run.volumes().isEmpty()) {
            Require.that(
                    failover.failback() == null,
                    "failover.failback",
                    "would leave the volumes behind; to allow that, set failover.mode");
            failover = new Failover(Failover.Mode.NEVER, failover.after(), null);
        }
    }

    /** With all else as in a document that leaves it out. */
    public static WorkloadSpec of(@Nullable Integer replicas, Run run, Needs resources, Placement placement) {
        return new WorkloadSpec(
                replicas,
                Per.FLEET,
                run,
                resources,
                placement,
                Failover.STANDARD,
                Rollout.STANDARD,
                Disruption.STANDARD,
                0,
                null,
                false,
                null);
    }

    public Failover.Mode failoverMode() {
        return Objects.requireNonNullElse(failover.mode(), Failover.Mode.REPLACE);
    }

    public Job jobTerms() {
        return Objects.requireNonNullElse(job, Job.STANDARD);
    }

    public WorkloadSpec withReplicas(int count) {
        return new WorkloadSpec(
                count,
                per,
                run,
                resources,
                placement,
                failover,
                rollout,
                disruption,
                priority,
                job,
                deleteVolumes,
                autoscale);
    }

    public WorkloadSpec withPlacement(Placement value) {
        return new WorkloadSpec(
                replicas,
                per,
                run,
                resources,
                value,
                failover,
                rollout,
                disruption,
                priority,
                job,
                deleteVolumes,
                autoscale);
    }

    public WorkloadSpec running(Version version) {
        boolean pins = failover.mode() == null && !version.run().volumes().isEmpty();
        return new WorkloadSpec(
                replicas,
                per,
                version.run(),
                version.resources(),
                placement,
                pins ? new Failover(null, failover.after(), null) : failover,
                rollout,
                disruption,
                priority,
                job,
                deleteVolumes,
                autoscale);
    }

    private static void requireSameEverywhere(Run run, Placement placement, Failover failover) {
        String onlyFleet = "cannot be used with per: cluster or node, which runs on every one that matches";
        Require.that(!run.isJob(), "run.restart", "must be always with per: cluster or node");
        Require.that(placement.spread().isEmpty(), "placement.spread", onlyFleet);
        Require.that(placement.tiers().isEmpty(), "placement.tiers", onlyFleet);
        Require.that(failover.failback() == null, "failover.failback", onlyFleet);
    }
}
