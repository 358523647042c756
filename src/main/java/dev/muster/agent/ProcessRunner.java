package dev.muster.agent;

import dev.muster.agent.container.Blueprint;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.process.ProcessId;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.Assignment;
import dev.muster.model.Readiness;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs {@code run.process}: the launched process is the instance. */
final class ProcessRunner implements Runner {
    private final Supervisor.Shared shared;
    private final Assignment assignment;
    private final InstanceFolder folder;
    private final Furnishings furnishings;
    private final List<String> command;

    ProcessRunner(Supervisor.Shared shared, Assignment assignment, InstanceFolder folder, Furnishings furnishings) {
        this.furnishings = furnishings;
        this.shared = shared;
        this.assignment = assignment;
        this.folder = folder;
        this.command = Objects.requireNonNull(assignment.run().process()).command();
    }

    @Override
    public String title() {
        return command.get(0);
    }

    @Override
    public List<Ports.Wish> hostPorts() {
        return Ports.Wish.of(assignment.run().ports());
    }

    @Override
    public ProcessTree.Reach reach() {
        return ProcessTree.Reach.OFFSPRING;
    }

    @Override
    public CompletableFuture<Program> prepare(Map<String, Integer> ports, List<Blueprint.Bind> binds) {
        return CompletableFuture.completedFuture(program(command, ports));
    }

    @Override
    public CompletableFuture<Finding> look(boolean processLives, @Nullable Integer code) {
        if (processLives) return CompletableFuture.completedFuture(new Finding.Up());
        Integer known = folder.exitCode().orElse(code);
        return CompletableFuture.completedFuture(new Finding.Ended(known, Crashes.describe(RunKind.PROCESS, known)));
    }

    @Override
    public CompletableFuture<?> clear() {
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public Checks.Target target(Readiness readiness, Map<String, Integer> ports) {
        if (readiness.http() != null)
            return new Checks.Http(
                    number(readiness.http().port(), ports), readiness.http().path());
        if (readiness.tcp() != null)
            return new Checks.Tcp(number(readiness.tcp().port(), ports), () -> true);
        Program check = program(readiness.command(), ports);
        return new Checks.Command(readiness.command().get(0), check, folder.checkLog());
    }

    @Override
    public Optional<ProcessId> worker(ProcessId launched) {
        return Optional.of(launched);
    }

    @Override
    public String remark() {
        return "";
    }

    private static int number(String nameOrNumber, Map<String, Integer> ports) {
        Integer named = ports.get(nameOrNumber);
        return named != null ? named : Integer.parseInt(nameOrNumber);
    }

    private Program program(List<String> words, Map<String, Integer> ports) {
        Map<String, String> variables = Variables.inherited(shared.environment());
        variables.putAll(Variables.of(shared.options(), assignment, ports, furnishings.variables()));
        Set<String> secret = assignment.run().env().stream()
                .filter(variable -> variable.secret() != null)
                .map(Run.Variable::name)
                .collect(Collectors.toSet());
        return new Program(Variables.expand(words, variables), variables, folder.work(), secret);
    }
}
