package dev.muster.agent;

import dev.muster.agent.container.Blueprint;
import dev.muster.agent.process.ProcessId;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.Readiness;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What differs between the kinds of instance. Every run has a process on this host that lasts and writes as the run
 * does: the instance's own, or an engine's client. The {@link Supervisor} launches, records and watches that.
 *
 * <p>Call it on the work thread. Nothing waits there; a future that fails says why in words.
 */
interface Runner {
    /** How a run stands. */
    sealed interface Finding {
        /** Too early to tell. */
        record Unsettled() implements Finding {}

        record Up() implements Finding {}

        /** It goes on without its process, and this program would follow it again. */
        record Detached(Program program) implements Finding {}

        /** The story is a sentence. */
        record Ended(@Nullable Integer code, String story) implements Finding {}
    }

    /** What cannot be started when a start fails. */
    String title();

    /** The ports that it needs on the host. */
    List<Ports.Wish> hostPorts();

    /** Which processes end with a run. */
    ProcessTree.Reach reach();

    /** Makes ready for a run on those ports of the host, and gives the program to launch. Only a container mounts the binds. */
    CompletableFuture<Program> prepare(Map<String, Integer> ports, List<Blueprint.Bind> binds);

    /** The code is that of the launched process, if it has ended and was this agent's child. */
    CompletableFuture<Finding> look(boolean processLives, @Nullable Integer code);

    /** Ends a preparation, and takes away all that a run has besides its processes. */
    CompletableFuture<?> clear();

    Checks.Target target(Readiness readiness, Map<String, Integer> ports);

    /** The process that, with its descendants, does the work. */
    Optional<ProcessId> worker(ProcessId launched);

    /** What a user should know that is no crash, in sentences; mostly empty. */
    String remark();
}
