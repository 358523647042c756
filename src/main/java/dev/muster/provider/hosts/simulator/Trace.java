package dev.muster.provider.hosts.simulator;

import dev.muster.model.InstancePhase;
import dev.muster.model.Ref;

/**
 * What an observer sees of an instance that runs, or ran, in the simulator.
 *
 * @param starts how often it was made anew, on any node; restarts after a crash do not count
 */
public record Trace(
        Ref cluster, Ref instance, String workload, int index, String node, InstancePhase phase, int starts) {}
