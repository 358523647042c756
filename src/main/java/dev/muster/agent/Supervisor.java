package dev.muster.agent;

import dev.muster.agent.container.Blueprint;
import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.NetworkMaps;
import dev.muster.agent.disk.Progress;
import dev.muster.agent.process.Census;
import dev.muster.agent.process.Launch;
import dev.muster.agent.process.ProcessId;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.InstancePhase;
import dev.muster.model.InvalidField;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one instance running until it is told to stop or its job is over, whatever its kind: that is the {@link Runner}'s matter. It lives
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
            Engines engines,
            Volumes volumes,
            NetworkMaps maps) {}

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
        ENDING,
        /** A job is over, and holds nothing but its logs. */
        FINISHED
    }

    /** Something that the runner is doing, and the step that follows it. */
    private record Errand(Future<?> work, Supplier<Duration> then) {}

    private final Shared shared;
    private final InstanceFolder.Duty duty;
    private final InstanceFolder folder;
    private final Ref instance;
    private final Runner runner;
    private final Journal journal;
    private final Furnishings furnishings;
    private Stage stage = Stage.WAITING;
    private long stageBeganNanos = System.nanoTime();
    private Duration backoff = Duration.ZERO;

    private @Nullable ProcessTree tree;

    /** Absent for a process that an earlier agent started: only a parent learns the exit code. */
    private @Nullable Process child;

    /** Whether its process ended while no agent ran, as in a reboot, which is no crash. */
    private boolean endedUnwatched;

    /** What keeps it from starting, or from stopping. */
    private String obstacle = "";

    private @Nullable Errand errand;
    private @Nullable ReadinessWatch readiness;
    private @Nullable Runnable whenGone;
    private Runnable cancelNextStep = () -> {};

    Supervisor(Shared shared, InstanceFolder.Duty duty, InstanceFolder folder) {
        this.shared = shared;
        this.duty = duty;
        this.folder = folder;
        this.instance = duty.assignment().berth().instance();
        this.journal = new Journal(duty.assignment(), folder);
        this.furnishings = new Furnishings(shared, duty, folder);
        this.runner = duty.assignment().run().kind() == RunKind.CONTAINER
                ? new ContainerRunner(shared, duty, folder, furnishings)
                : new ProcessRunner(shared, duty.assignment(), folder, furnishings);
    }

    /** Takes over the run that an earlier agent left, if there is one, and else starts one. */
    void start() {
        shared.ports().restore(instance, progress().ports());
        if (progress().launches() > 0) shared.volumes().claim(duty);
        ProcessTree.Root root = progress().process();
        if (root != null) tree = ProcessTree.find(root).within(runner.reach());
        if (progress().result() != null) {
            if (root == null && folder.engine().isEmpty()) finish();
            else enter(Stage.CLEARING);
        } else if (root != null && root.leader().isAlive()) {
            LOG.info(
                    "Found instance {} running as process {}",
                    instance.key(),
                    root.leader().pid());
            enterRunning();
        } else if (root != null) {
            endedUnwatched = true;
            enter(Stage.STARTING);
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

    Furnishings furnishings() {
        return furnishings;
    }

    boolean isStopping() {
        return whenGone != null;
    }

    boolean isRunning() {
        return stage == Stage.RUNNING;
    }

    boolean isFinished() {
        return stage == Stage.FINISHED;
    }

    /** The process whose tree is the instance's use of the host. */
    Optional<ProcessId> worker() {
        return Optional.ofNullable(progress().process()).flatMap(root -> runner.worker(root.leader()));
    }

    Sighting sighting(Addresses addresses) {
        InstancePhase phase = isRunning() ? InstancePhase.RUNNING : InstancePhase.STARTING;
        if (isFinished()) phase = Objects.requireNonNull(progress().result());
        String fault = readiness == null || readiness.isReady() ? "" : readiness.reason();
        return journal.sighting(
                isStopping() ? InstancePhase.STOPPING : phase,
                addresses,
                obstacle,
                fault.isEmpty() ? "" : "Not ready: " + fault + ".",
                progress().lastError(),
                runner.remark());
    }

    private Progress progress() {
        return journal.progress();
    }

    private void stepAfter(Duration delay) {
        cancelNextStep.run();
        cancelNextStep = shared.thread().after(delay, () -> {
            // Set first, so that supervision goes on even after a step that throws.
            stepAfter(LOOK_AGAIN);
            step().ifPresentOrElse(this::stepAfter, () -> cancelNextStep.run());
        });
    }

    /** Gives the time until the next step; none once it has stopped or finished. */
    private Optional<Duration> step() {
        journal.trimLog();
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
        if (isFinished()) return Optional.empty();
        return Optional.of(
                switch (stage) {
                    case WAITING, FINISHED -> next();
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

    private Duration next() {
        if (progress().result() != null) return finish();
        if (inStage().compareTo(backoff) < 0) return backoff.minus(inStage());
        obstacle = shared.volumes()
                .claim(duty)
                .map(holder -> "Waiting for instance %s to let go of its volume.".formatted(holder.key()))
                .orElse("");
        if (!obstacle.isEmpty()) return patience(25, LOOK_AGAIN.toMillis());
        return journal.attempt() ? prepare() : Duration.ZERO;
    }

    private Duration prepare() {
        try {
            folder.furnish();
            List<Blueprint.Bind> binds = furnishings.lay();
            Map<String, Integer> ports = shared.ports()
                    .claim(instance, runner.hostPorts(), progress().ports());
            return after(runner.prepare(ports, binds), program -> begin(program, ports), this::unprepared);
        } catch (IOException | InvalidField refused) {
            return unprepared(Crashes.reason(refused));
        }
    }

    private Duration begin(Program program, Map<String, Integer> ports) {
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
            long pid = launch(program, progress().ports());
            LOG.info("Found instance {} running, and follows it with process {}", instance.key(), pid);
        } catch (IOException refused) {
            LOG.warn("Cannot follow the output of instance {}: {}", instance.key(), refused.getMessage());
        }
        if (stage == Stage.STARTING) enterRunning();
        return LOOK_AGAIN;
    }

    /** Gives the pid. */
    private long launch(Program program, Map<String, Integer> ports) throws IOException {
        Files.deleteIfExists(folder.exitFile());
        Launch launch = Launch.prepare(program, folder.log().file());
        tree = launch.tree().within(runner.reach());
        try {
            journal.launched(launch.tree().root(), ports);
        } catch (IOException unrecorded) {
            launch.abandon();
            throw unrecorded;
        }
        if (isJob()) launch.releaseRecording(folder.exitFile());
        else launch.release();
        child = launch.process();
        Future.fromCompletionStage(child.onExit())
                .onSuccess(ended -> shared.thread().run(() -> noticeExit(ended)));
        return launch.process().pid();
    }

    private void noticeExit(Process ended) {
        if (child != null && child.pid() == ended.pid()) stepAfter(Duration.ZERO);
    }

    private Duration watch() {
        ProcessTree.Root root = progress().process();
        boolean lives =
                child != null ? child.isAlive() : root != null && root.leader().isAlive();
        Integer code = child == null || lives ? null : Integer.valueOf(child.exitValue());
        return after(runner.look(lives, code), this::take, this::notFound);
    }

    /** The engine may yet come back with a job's exit code. */
    private Duration notFound(String why) {
        String story = "It cannot be found: " + why + ".";
        if (!isJob()) return ended(null, story);
        obstacle = story;
        return patience(250, 10_000);
    }

    private Duration take(Runner.Finding finding) {
        obstacle = "";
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
            Duration settling = Crashes.settlingAfter(progress().crashes());
            if (inStage().compareTo(settling) < 0) return settling.minus(inStage());
            enterRunning();
        }
        if (!progress().lastError().isEmpty() && inStage().compareTo(STAYED_UP) >= 0)
            journal.note(progress().stayedUp());
        return LOOK_AGAIN;
    }

    private void enterRunning() {
        enter(Stage.RUNNING);
        Readiness check = duty.assignment().run().readiness();
        if (check == null) {
            journal.note(progress().withReady(true));
            return;
        }
        readiness = new ReadinessWatch(
                shared.thread(),
                shared.checks(),
                new Checks.Subject(check, runner.target(check, progress().ports())),
                progress().ready(),
                () -> journal.note(progress().withReady(!progress().ready())));
        readiness.start();
    }

    private Duration ended(@Nullable Integer code, String story) {
        journal.ended(code, story, endedUnwatched);
        return clearRun();
    }

    private Duration unprepared(String why) {
        journal.unprepared(runner.title(), why);
        return clearRun();
    }

    private Duration unstartable(String why) {
        journal.unstartable(runner.title(), why);
        return clearRun();
    }

    private Duration clearRun() {
        backoff = endedUnwatched || progress().crashes() == 0
                ? Duration.ZERO
                : Crashes.backoffAfter(progress().crashes());
        endedUnwatched = false;
        enter(Stage.CLEARING);
        return Duration.ZERO;
    }

    private Duration cleared() {
        obstacle = "";
        enter(Stage.ENDING);
        return Duration.ZERO;
    }

    /** An end is not confirmed on a guess. A restart goes on, since its preparation tries again and counts as a crash. */
    private Duration notCleared(String why) {
        if (!isStopping() && progress().result() == null) return cleared();
        obstacle = "Cannot remove %s: %s.".formatted(runner.title(), why);
        return patience(250, 10_000);
    }

    private Duration end() {
        if (tree != null
                && !tree.end(
                        shared.census(),
                        shared.options().graceOf(duty.assignment().run()))) return patience(10, 250);
        tree = null;
        journal.note(progress().cleared());
        enter(Stage.WAITING);
        return Duration.ZERO;
    }

    /** A result is shown only once it is on the disk, since it promises that the job will not run again. */
    private Duration finish() {
        if (!journal.flush()) return patience(1000, 30_000);
        furnishings.clear();
        shared.ports().release(instance);
        shared.volumes().release(duty);
        enter(Stage.FINISHED);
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

    private boolean isJob() {
        return duty.assignment().run().isJob();
    }
}
