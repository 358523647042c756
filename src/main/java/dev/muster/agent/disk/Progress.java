package dev.muster.agent.disk;

import dev.muster.agent.process.ProcessTree;
import dev.muster.model.Default;
import dev.muster.model.InstancePhase;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an instance has fared on this host.
 *
 * @param process its latest launch, until nothing of that is left
 * @param ports by name
 * @param crashes in a row
 * @param failures in all
 * @param lastError why it last ended or failed to start; empty once it has stayed up
 * @param result set once a job will not be started again
 */
public record Progress(
        ProcessTree.@Nullable Root process,
        Map<String, Integer> ports,
        boolean ready,
        @Default("0") int launches,
        @Default("0") int crashes,
        @Default("0") int failures,
        @Nullable Integer exitCode,
        @Default("") String lastError,
        @Nullable InstancePhase result) {
    public static final Progress NONE = new Progress(null, Map.of(), false, 0, 0, 0, null, "", null);

    public Progress {
        ports = Map.copyOf(ports);
    }

    public int restarts() {
        return Math.max(0, launches - 1);
    }

    public Progress attempted() {
        return new Progress(null, ports, false, launches + 1, crashes, failures, exitCode, lastError, result);
    }

    public Progress launched(ProcessTree.Root root, Map<String, Integer> withPorts) {
        return new Progress(root, withPorts, false, launches, crashes, failures, exitCode, lastError, result);
    }

    public Progress withReady(boolean nowReady) {
        return new Progress(process, ports, nowReady, launches, crashes, failures, exitCode, lastError, result);
    }

    public Progress stayedUp() {
        return new Progress(process, ports, ready, launches, 0, failures, exitCode, "", result);
    }

    public Progress crashed(@Nullable Integer code, String error) {
        return new Progress(process, ports, false, launches, crashes + 1, failures + 1, code, error, result);
    }

    /** It ended through no fault of its own that we know of, as in a reboot. */
    public Progress vanished(String reason) {
        return new Progress(process, ports, false, launches, crashes, failures, null, reason, result);
    }

    public Progress succeeded() {
        return new Progress(process, ports, false, launches, 0, failures, 0, "", InstancePhase.SUCCEEDED);
    }

    public Progress givenUp() {
        return new Progress(
                process, ports, false, launches, crashes, failures, exitCode, lastError, InstancePhase.FAILED);
    }

    public Progress turnedAway(String reason) {
        return new Progress(process, ports, false, launches, 0, failures, null, reason, InstancePhase.FAILED);
    }

    public Progress cleared() {
        return new Progress(null, ports, false, launches, crashes, failures, exitCode, lastError, result);
    }
}
