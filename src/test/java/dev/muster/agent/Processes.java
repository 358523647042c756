package dev.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.process.ProcessId;
import dev.muster.testing.Eventually;
import java.util.List;

/** What tests of the agent do to the processes of their own instances. */
public final class Processes {
    private Processes() {}

    /** Prints {@code pid N}, and then is that process until it is ended. */
    public static final String SLEEPER = "echo pid $$$$; exec sleep 600";

    /** The numbers of the lines {@code pid N} in an instance's output. */
    public static List<Long> pidsIn(String output) {
        return output.lines()
                .filter(line -> line.matches("pid \\d+"))
                .map(line -> Long.valueOf(line.substring(4)))
                .toList();
    }

    public static boolean isAlive(long pid) {
        return ProcessId.of(pid).isPresent();
    }

    public static void kill(long pid) {
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        Eventually.eventually(() -> assertThat(isAlive(pid)).isFalse());
    }
}
