package dev.muster.model;

import java.time.Duration;

/**
 * How a simulated cluster behaves. Muster's decisions never read this: they find out by polling.
 *
 * @param nodes how many nodes share the cluster's capacity
 * @param startDelay from a start until the instance is ready
 * @param failStarts whether every instance crashes at every start
 * @param load the share of CPU and memory that others use
 * @param runTime from the start of a job until it succeeds
 */
public record FakeSpec(
        @Default("ready") State state,
        @Default("1") int nodes,
        @Default("0s") Duration startDelay,
        boolean failStarts,
        @Default("0") double load,
        @Default("1s") Duration runTime) {
    public static final FakeSpec HEALTHY = new FakeSpec(State.READY, 1, Duration.ZERO, false, 0, Duration.ofSeconds(1));

    public enum State {
        READY,
        /** Answers that it is broken. */
        DOWN,
        /** Refuses connections. */
        UNREACHABLE,
        /** Takes calls and never answers. */
        HUNG
    }

    public FakeSpec {
        Require.between("nodes", nodes, 1, 1000);
        Require.atLeast("startDelay", startDelay, Duration.ZERO);
        Require.atLeast("runTime", runTime, Duration.ZERO);
        Require.between("load", load, 0, 1);
    }

    FakeSpec withNodes(int count) {
        return new FakeSpec(state, count, startDelay, failStarts, load, runTime);
    }
}
