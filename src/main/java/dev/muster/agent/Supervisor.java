package dev.muster.agent;

import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.Progress;
import dev.muster.agent.process.Census;
import dev.muster.agent.process.Launch;
import dev.muster.agent.process.ProcessId;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one instance running until it is told to stop, whatever its kind: that is the {@link Runner}'s matter. It lives
 * on the work thread and never waits there: each {@link #step} does what is due and says when to look again.
 */
final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
    private static final Duration STAYED_UP = Duration.ofSeconds(10);
    private static final Duration LONGEST_START = Duration.ofMinutes(2);

    /** What the supervisors of one host share. */
    record Shared(
            AgentOptions options,
            Map<String, String> environment,
            WorkThread thread,
            Ports ports,
            Checks checks,
            Census census,
            Engines engines) {}

    private enum Stage {
        /** There is no process. */
        WAITING,
        /** There is one, and the run is not yet known to be up. */
        STARTING,
        SETTLING,
        RUNNING,
        /** The runner takes away its part of a run. */
        CLEARING,
        /** The processes that are left of a run are being ended. */
        ENDING
    }

    /** Something that the runner is doing, and the step that follows it. */
    private record Errand(Future<?> work, Supplier<Duration> then) {}

    private final Shared shared;
    private final InstanceFolder.Duty duty;
    private final InstanceFolder folder;
    private final Ref instance;
    private final Runner runner;
    private Progress progress;
    private Stage stage = Stage.WAITING;
    private long stageBeganNanos = System.nanoTime();
    private Duration backoff = Duration.ZERO;
    private long logSizeAtLaunch;
    private @Nullable ProcessTree tree;

    /** Absent for a process that an earlier agent started: only a parent learns the exit code. */
    private @Nullable Process child;

    /** Whether its process ended while no agent ran, as in a reboot, which is no crash. */
    private boolean endedUnwatched;

    private String stopFault = "";
    private @Nullable Errand errand;
    private @Nullable ReadinessWatch readiness;
    private @Nullable Runnable whenGone;
    private Runnable cancelNextStep = () -> {};

    Supervisor(Shared shared, InstanceFolder.Duty duty, InstanceFolder folder) {
        this.shared = shared;
        this.duty = duty;
        this.folder = folder;
        this.instance = duty.assignment().berth().instance();
        this.progress = folder.progress();
        this.runner = duty.assignment().run().kind() == RunKind.CONTAINER
                ? new ContainerRunner(shared, duty, folder)
                : new ProcessRunner(shared, duty.assignment(), folder);
    }

    /** Takes over the run that an earlier agent left, if there is one, and else starts one. */
    void start() {
        shared.ports().restore(instance, progress.ports());
        ProcessTree.Root root = progress.process();
        if (root != null) {
            tree = ProcessTree.find(root).within(runner.reach());
            endedUnwatched = !root.leader().isAlive();
            if (endedUnwatched) {
                enter(Stage.STARTING);
            } else {
                LOG.info(
                        "Found instance {} running as process {}",
                        instance.key(),
                        root.leader().pid());
                enterRunning();
            }
        }
        stepAfter(Duration.ZERO);
    }

    /** Ends its run, and calls back when nothing is left. */
    void stop(Runnable gone) {
        whenGone = gone;
        if (stage != Stage.CLEARING) enter(Stage.CLEARING);
        stepAfter(Duration.ZERO);
    }

    InstanceFolder.Duty duty() {
        return duty;
    }

    boolean isStopping() {
        return whenGone != null;
    }

    boolean isRunning() {
        return stage == Stage.RUNNING;
    }

    /** The process whose tree is the instance's use of the host. */
    Optional<ProcessId> worker() {
        return Optional.ofNullable(progress.process()).flatMap(root -> runner.worker(root.leader()));
    }

    Sighting sighting(String host) {
        InstancePhase phase = isRunning() ? InstancePhase.RUNNING : InstancePhase.STARTING;
        List<Endpoint> endpoints = duty.assignment().run().ports().stream()
                .filter(port -> progress.ports().containsKey(port.name()))
                .map(port -> new Endpoint(port.name(), host, progress.ports().getOrDefault(port.name(), 0)))
                .toList();
        String fault = readiness == null || readiness.isReady() ? "" : readiness.reason();
        String notReady = fault.isEmpty() ? "" : "Not ready: " + fault + ".";
        return new Sighting(
                instance.uid(),
                isStopping() ? InstancePhase.STOPPING : phase,
                isRunning() && progress.ready(),
                endpoints,
                progress.exitCode(),
                progress.restarts(),
                progress.crashes(),
                Stream.of(stopFault, notReady, progress.lastError(), runner.remark())
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(" ")));
    }

    private void stepAfter(Duration delay) {
        cancelNextStep.run();
        cancelNextStep = shared.thread().after(delay, () -> {
            // Set first, so that supervision goes on even after a step that throws.
            stepAfter(LOOK_AGAIN);
            step().ifPresentOrElse(this::stepAfter, () -> cancelNextStep.run());
        });
    }

    /** Gives the time until the next step; none once it has stopped. */
    private Optional<Duration> step() {
        trimLog();
        Errand awaited = errand;
        if (awaited != null) {
            if (!awaited.work().isComplete()) return Optional.of(LOOK_AGAIN);
            errand = null;
            return Optional.of(awaited.then().get());
        }
        if (stage == Stage.WAITING && whenGone != null) {
            whenGone.run();
            return Optional.empty();
        }
        return Optional.of(
                switch (stage) {
                    case WAITING -> inStage().compareTo(backoff) < 0 ? backoff.minus(inStage()) : prepare();
                    case STARTING, SETTLING, RUNNING -> watch();
                    case CLEARING -> after(runner.clear(), done -> cleared(), this::notCleared);
                    case ENDING -> end();
                });
    }

    /** Goes on when the work is done, unless the stage has changed by then. */
    private <T> Duration after(
            CompletableFuture<T> work, Function<T, Duration> then, Function<String, Duration> failed) {
        Future<T> outcome = Future.fromCompletionStage(work);
        var next = new Errand(
                outcome,
                () -> outcome.succeeded()
                        ? then.apply(outcome.result())
                        : failed.apply(Crashes.reason(outcome.cause())));
        if (outcome.isComplete()) return next.then().get();
        errand = next;
        outcome.onComplete(done -> shared.thread().run(() -> {
            if (next.equals(errand)) stepAfter(Duration.ZERO);
        }));
        return LOOK_AGAIN;
    }

    private Duration prepare() {
        progress = progress.attempted();
        try {
            folder.furnish();
            Map<String, Integer> ports = shared.ports().claim(instance, runner.hostPorts(), progress.ports());
            return after(runner.prepare(ports), program -> begin(program, ports), this::unstartable);
        } catch (IOException refused) {
            return unstartable(Crashes.reason(refused));
        }
    }

    private Duration begin(Program program, Map<String, Integer> ports) {
        logSizeAtLaunch = folder.log().size();
        try {
            long pid = launch(program, ports);
            LOG.info("Started instance {} as process {}", instance.key(), pid);
        } catch (IOException refused) {
            return unstartable(Crashes.reason(refused));
        }
        enter(Stage.STARTING);
        return Duration.ZERO;
    }

    private Duration reattach(Program program) {
        endedUnwatched = false;
        try {
            long pid = launch(program, progress.ports());
            LOG.info("Found instance {} running, and follows it with process {}", instance.key(), pid);
        } catch (IOException refused) {
            LOG.warn("Cannot follow the output of instance {}: {}", instance.key(), refused.getMessage());
        }
        if (stage == Stage.STARTING) enterRunning();
        return LOOK_AGAIN;
    }

    /** Gives the pid. */
    private long launch(Program program, Map<String, Integer> ports) throws IOException {
        Launch launch = Launch.prepare(program, folder.log().file());
        tree = launch.tree().within(runner.reach());
        progress = progress.launched(launch.tree().root(), ports);
        try {
            folder.record(progress);
        } catch (IOException unrecorded) {
            launch.abandon();
            throw unrecorded;
        }
        launch.release();
        child = launch.process();
        Future.fromCompletionStage(child.onExit())
                .onSuccess(ended -> shared.thread().run(() -> noticeExit(ended)));
        return launch.process().pid();
    }

    private void noticeExit(Process ended) {
        if (child != null && child.pid() == ended.pid()) stepAfter(Duration.ZERO);
    }

    private Duration watch() {
        ProcessTree.Root root = progress.process();
        boolean lives =
                child != null ? child.isAlive() : root != null && root.leader().isAlive();
        Integer code = child == null || lives ? null : Integer.valueOf(child.exitValue());
        return after(runner.look(lives, code), this::take, why -> ended(null, "It cannot be found: " + why + "."));
    }

    private Duration take(Runner.Finding finding) {
        if (finding instanceof Runner.Finding.Ended end) return ended(end.code(), end.story());
        if (finding instanceof Runner.Finding.Detached detached) return reattach(detached.program());
        if (finding instanceof Runner.Finding.Up) return up();
        if (stage == Stage.STARTING && inStage().compareTo(LONGEST_START) > 0)
            return unstartable("it is not up after " + Spelling.of(LONGEST_START));
        return patience(100, LOOK_AGAIN.toMillis());
    }

    private Duration up() {
        if (stage == Stage.STARTING) enter(Stage.SETTLING);
        if (stage == Stage.SETTLING) {
            Duration settling = Crashes.settlingAfter(progress.crashes());
            if (inStage().compareTo(settling) < 0) return settling.minus(inStage());
            enterRunning();
        }
        if (!progress.lastError().isEmpty() && inStage().compareTo(STAYED_UP) >= 0) note(progress.stayedUp());
        return LOOK_AGAIN;
    }

    private void enterRunning() {
        enter(Stage.RUNNING);
        Readiness check = duty.assignment().run().readiness();
        if (check == null) {
            note(progress.withReady(true));
            return;
        }
        readiness = new ReadinessWatch(
                shared.thread(),
                shared.checks(),
                new Checks.Subject(check, runner.target(check, progress.ports())),
                progress.ready(),
                () -> note(progress.withReady(!progress.ready())));
        readiness.start();
    }

    private Duration ended(@Nullable Integer code, String story) {
        if (!endedUnwatched)
            return crash(code, Crashes.withOutput(story, folder.log().lastLineSince(logSizeAtLaunch)));
        endedUnwatched = false;
        note(progress.vanished("Its %s ended while the agent was not running.".formatted(Spelling.of(runner.kind()))));
        enter(Stage.CLEARING);
        return Duration.ZERO;
    }

    private Duration unstartable(String why) {
        return crash(null, "Cannot start %s: %s.".formatted(runner.title(), why));
    }

    private Duration crash(@Nullable Integer code, String error) {
        note(progress.crashed(code, error));
        backoff = Crashes.backoffAfter(progress.crashes());
        LOG.warn(
                "Instance {} will be started again in {}. {}",
                instance.key(),
                Spelling.of(backoff),
                error.replaceAll("\\p{Cc}", " "));
        enter(Stage.CLEARING);
        return Duration.ZERO;
    }

    private Duration cleared() {
        stopFault = "";
        enter(Stage.ENDING);
        return Duration.ZERO;
    }

    /** A stop is not confirmed on a guess. A restart goes on, since its preparation tries again and counts as a crash. */
    private Duration notCleared(String why) {
        if (!isStopping()) return cleared();
        stopFault = "Cannot remove %s: %s.".formatted(runner.title(), why);
        return patience(250, 10_000);
    }

    private Duration end() {
        if (tree != null && !tree.end(shared.census(), shared.options().stopGrace())) return patience(10, 250);
        tree = null;
        note(progress.cleared());
        enter(Stage.WAITING);
        return Duration.ZERO;
    }

    private void enter(Stage next) {
        if (readiness != null) readiness.cancel();
        readiness = null;
        errand = null;
        if (next == Stage.CLEARING) child = null;
        stage = next;
        stageBeganNanos = System.nanoTime();
    }

    private Duration inStage() {
        return Duration.ofNanos(System.nanoTime() - stageBeganNanos);
    }

    /** A pause that grows with the time in this stage. */
    private Duration patience(long leastMillis, long mostMillis) {
        return Duration.ofMillis(Math.max(leastMillis, Math.min(inStage().toMillis() / 4, mostMillis)));
    }

    /** For what is only worth showing: losing it costs a counter, never a second copy. */
    private void note(Progress next) {
        if (next.equals(progress)) return;
        progress = next;
        try {
            folder.record(next);
        } catch (IOException unwritable) {
            LOG.warn("Cannot store the state of instance {}: {}", instance.key(), unwritable.toString());
        }
    }

    private void trimLog() {
        try {
            folder.log().trim();
        } catch (IOException unwritable) {
            LOG.warn("Cannot keep the older output of instance {}: {}", instance.key(), unwritable.toString());
        }
    }
}
