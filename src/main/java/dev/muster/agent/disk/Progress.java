package dev.muster.agent.disk;

import dev.muster.agent.process.ProcessTree;
import dev.muster.model.Default;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an instance has fared on this host.
 *
 * @param process its latest launch, until nothing of that is left
 * @param ports by name
 * @param lastError why it last ended or failed to start; empty once it has stayed up
 */
public record Progress(
        ProcessTree.@Nullable Root process,
        Map<String, Integer> ports,
        boolean ready,
        @Default("0") int launches,
        @Default("0") int crashes,
        @Nullable Integer exitCode,
        @Default("") String lastError) {
    public static final Progress NONE = new Progress(null, Map.of(), false, 0, 0, null, "");

    public Progress {
        ports = Map.copyOf(ports);
    }

    public int restarts() {
        return Math.max(0, launches - 1);
    }

    public Progress attempted() {
        return new Progress(null, ports, false, launches + 1, crashes, exitCode, lastError);
    }

    public Progress launched(ProcessTree.Root root, Map<String, Integer> withPorts) {
        return new Progress(root, withPorts, false, launches, crashes, exitCode, lastError);
    }

    public Progress withReady(boolean nowReady) {
        return new Progress(process, ports, nowReady, launches, crashes, exitCode, lastError);
    }

    public Progress stayedUp() {
        return new Progress(process, ports, ready, launches, 0, exitCode, "");
    }

    public Progress crashed(@Nullable Integer code, String error) {
        return new Progress(process, ports, false, launches, crashes + 1, code, error);
    }

    /** It ended through no fault of its own that we know of, as in a reboot. */
    public Progress vanished(String reason) {
        return new Progress(process, ports, false, launches, crashes, null, reason);
    }

    public Progress cleared() {
        return new Progress(null, ports, false, launches, crashes, exitCode, lastError);
    }
}
