package dev.muster.agent;

import dev.muster.agent.container.Badge;
import dev.muster.agent.container.Blueprint;
import dev.muster.agent.container.Container;
import dev.muster.agent.container.ContainerVariables;
import dev.muster.agent.container.Engine;
import dev.muster.agent.container.Engines;
import dev.muster.agent.container.ImageName;
import dev.muster.agent.container.InitProcess;
import dev.muster.agent.container.RegistryLogin;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.process.ProcessId;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.Readiness;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code run.container}. Each run is a new container, and its process is the engine's client, attached to it. The
 * engine is called on other threads, one call after another.
 */
final class ContainerRunner implements Runner {
    /** How often to wait for the client to write the last output of a container that has ended. */
    private static final int LOOKS_FOR_LAST_OUTPUT = 5;

    private static final int KILLED = 128 + 9;

    private final AgentOptions options;
    private final Engines engines;
    private final Assignment assignment;
    private final Run.Container wanted;
    private final InstanceFolder folder;
    private final Furnishings furnishings;
    private final Badge badge;
    private final ContainerPorts ports;
    private final AtomicInteger looksSinceEnd = new AtomicInteger();
    private CompletableFuture<?> lastCall = CompletableFuture.completedFuture(true);

    /** Set, here and on the disk, for as long as a container may exist. */
    private volatile @Nullable Container container;

    /** Set once the engine has said that it runs. */
    private volatile @Nullable Sight sight;

    private volatile boolean abandoned;
    private volatile boolean pulling;

    private record Sight(Optional<InitProcess> init) {
        boolean holds() {
            return init.map(process -> process.id().isAlive()).orElse(true);
        }
    }

    ContainerRunner(
            Supervisor.Shared shared, InstanceFolder.Duty duty, InstanceFolder folder, Furnishings furnishings) {
        this.furnishings = furnishings;
        this.options = shared.options();
        this.engines = shared.engines();
        this.assignment = duty.assignment();
        this.wanted = Objects.requireNonNull(assignment.run().container());
        this.folder = folder;
        this.badge = new Badge(duty.installation(), assignment.berth().instance());
        this.ports = new ContainerPorts(assignment.run(), options.containers().hostNetwork());
        this.container = folder.engine().map(this::in).orElse(null);
    }

    @Override
    public String title() {
        return "its container";
    }

    @Override
    public List<Ports.Wish> hostPorts() {
        return ports.wishes();
    }

    /** What the client starts is the engine's to end, and may serve other containers too. */
    @Override
    public ProcessTree.Reach reach() {
        return ProcessTree.Reach.LEADER;
    }

    @Override
    public CompletableFuture<Program> prepare(Map<String, Integer> outside, List<Blueprint.Bind> binds) {
        abandoned = false;
        return inTurn(() -> create(outside, binds));
    }

    @Override
    public CompletableFuture<Finding> look(boolean processLives, @Nullable Integer code) {
        Sight known = sight;
        if (processLives && known != null && known.holds()) return CompletableFuture.completedFuture(new Finding.Up());
        return inTurn(() -> inquire(processLives));
    }

    @Override
    public CompletableFuture<?> clear() {
        abandoned = true;
        return inTurn(() -> {
            remove();
            return true;
        });
    }

    @Override
    public Checks.Target target(Readiness readiness, Map<String, Integer> outside) {
        if (readiness.http() != null)
            return new Checks.Http(
                    ports.checked(readiness.http().port(), outside).outside(),
                    readiness.http().path());
        if (readiness.tcp() != null) {
            Blueprint.Publication port = ports.checked(readiness.tcp().port(), outside);
            return new Checks.Tcp(port.outside(), () -> ports.hostNetwork() || mayListenOn(port.inside()));
        }
        List<String> command = Variables.expand(readiness.command(), variables(outside));
        Container present = container;
        return present == null
                ? new Checks.Missing("its container is gone")
                : new Checks.Command(
                        readiness.command().get(0), present.visit(command, folder.work()), folder.checkLog());
    }

    @Override
    public Optional<ProcessId> worker(ProcessId launched) {
        return init().map(InitProcess::id);
    }

    @Override
    public String remark() {
        if (pulling) return "Pulling image " + wanted.image() + ".";
        Container present = container;
        return present == null ? "" : present.engine().unenforced(assignment.resources());
    }

    private Program create(Map<String, Integer> outside, List<Blueprint.Bind> binds) throws IOException {
        remove();
        ImageName image = ImageName.of(wanted.image());
        Blueprint blueprint = blueprint(outside, binds);
        Container next = in(engines.require());
        Optional<String> present = next.findImage(image);
        String imageId = present.isPresent() ? present.get() : pull(next, image);
        folder.recordEngine(next.engine());
        container = next;
        try {
            Path variables = folder.writeVariables(blueprint.variables().file());
            next.create(imageId, blueprint, variables, folder.work(), folder.engineLog());
        } finally {
            folder.deleteVariables();
        }
        return next.attachment(folder.work());
    }

    private String pull(Container next, ImageName image) throws IOException {
        pulling = true;
        try {
            return next.pull(image, writeLogin(image), () -> abandoned);
        } finally {
            pulling = false;
            folder.deleteLogin();
        }
    }

    private @Nullable Path writeLogin(ImageName image) throws IOException {
        List<Confidential> values = wanted.pullKeys().stream()
                .map(key -> new Confidential(assignment.reveal(key)))
                .toList();
        return values.isEmpty() ? null : folder.writeLogin(new RegistryLogin(values.get(0), values.get(1)).file(image));
    }

    private Blueprint blueprint(Map<String, Integer> outside, List<Blueprint.Bind> binds) throws IOException {
        Map<String, String> variables = variables(outside);
        return new Blueprint(
                Variables.expand(wanted.command(), variables),
                Variables.expand(wanted.args(), variables),
                ContainerVariables.of(variables, engines.calls().environment().keySet()),
                assignment.resources(),
                ports.hostNetwork(),
                ports.published(outside),
                binds);
    }

    private Finding inquire(boolean attached) throws IOException {
        Container present = container;
        Container.State state;
        try {
            state = present == null ? null : present.state().orElse(null);
        } catch (IOException silent) {
            // An engine that restarts may leave its containers running.
            if (!attached && init().filter(process -> process.id().isAlive()).isEmpty()) throw silent;
            engines.doubt();
            return new Finding.Unsettled();
        }
        if (present == null || state == null) return new Finding.Ended(null, "Its container was removed.");
        return switch (state.life()) {
            case RUNNING -> {
                sight = new Sight(InitProcess.of(state));
                yield attached ? new Finding.Up() : new Finding.Detached(present.follower(folder.work()));
            }
            case UNSTARTED ->
                attached ? new Finding.Unsettled() : new Finding.Ended(null, "Its container could not be started.");
            case ENDED ->
                attached && looksSinceEnd.incrementAndGet() <= LOOKS_FOR_LAST_OUTPUT
                        ? new Finding.Unsettled()
                        : ending(state);
        };
    }

    private Finding ending(Container.State state) {
        if (assignment.run().isJob() && !isBelievable(state.exitCode()))
            return new Finding.Ended(null, "Its container ended with the host, so its exit code is unknown.");
        String story = Crashes.describe(RunKind.CONTAINER, state.exitCode());
        long memory = assignment.resources().get(Resources.MEMORY);
        if (state.outOfMemory()) story += " It ran out of memory.";
        // Not every engine knows when the limit was the cause.
        else if (state.exitCode() == KILLED && memory > 0)
            story += " It may have run out of its %s of memory.".formatted(new Bytes(memory));
        return new Finding.Ended(state.exitCode(), story);
    }

    /** An engine may show 0 for a container that ran when the power failed. Then only its client's record counts. */
    private boolean isBelievable(int code) {
        ProcessTree.Root client = folder.progress().process();
        return (client != null && client.leader().isOfThisBoot())
                || folder.exitCode().equals(Optional.of(code));
    }

    private void remove() throws IOException {
        Container present = container;
        if (present != null) present.remove(options.graceOf(assignment.run()));
        folder.forgetEngine();
        container = null;
        sight = null;
        looksSinceEnd.set(0);
    }

    /** The engine's proxy takes connections to a published port even while nothing listens behind it. */
    private boolean mayListenOn(int inside) {
        Sight known = sight;
        return known != null
                && known.init().map(process -> process.listensOn(inside)).orElse(true);
    }

    private Optional<InitProcess> init() {
        return Optional.ofNullable(sight).flatMap(Sight::init);
    }

    private Map<String, String> variables(Map<String, Integer> outside) {
        return Variables.of(options, assignment, ports.inside(outside), furnishings.variables());
    }

    private Container in(Engine engine) {
        return new Container(engines.calls(), engine, badge);
    }

    /** So a removal comes after the creation that it overtook. */
    private <T> CompletableFuture<T> inTurn(Callable<T> call) {
        CompletableFuture<T> result = lastCall.handle((value, failure) -> true)
                .thenCompose(free -> engines.calls().submit(call));
        lastCall = result.whenComplete((value, failure) -> {
            if (failure != null) engines.doubt();
        });
        return result;
    }
}
