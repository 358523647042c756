package dev.muster.agent;

import dev.muster.agent.container.Blueprint;
import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.NetworkMaps;
import dev.muster.agent.disk.Progress;
import dev.muster.agent.process.Census;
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
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one instance running until it is told to stop or its job is over, whatever its kind: that is the {@link Runner}'s matter. It lives
 * on the work thread and never waits there: each {@link #step} does what is due and says when to look again.
 */
final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration LOOK_AGAIN = Stepper.LOOK_AGAIN;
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

    private final Shared shared;
    private final InstanceFolder.Duty duty;
    private final InstanceFolder folder;
    private final Ref instance;
    private final Runner runner;
    private final RunProcess process;
    private final Stepper steps;
    private final Journal journal;
    private final Furnishings furnishings;
    private Stage stage = Stage.WAITING;

    private Duration backoff = Duration.ZERO;

    /** Whether its process ended while no agent ran, as in a reboot, which is no crash. */
    private boolean endedUnwatched;

    /** What keeps it from starting, or from stopping. */
    private String obstacle = "";

    private @Nullable ReadinessWatch readiness;
    private @Nullable Runnable whenGone;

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
        this.process = new RunProcess(shared, duty.assignment().run(), folder, journal, runner.reach());
        this.steps = new Stepper(shared.thread(), journal::trimLog, this::step);
    }

    /** Takes over the run that an earlier agent left, if there is one, and else starts one. */
    void start() {
        shared.ports().restore(instance, progress().ports());
        if (progress().launches() > 0) shared.volumes().claim(duty);
        ProcessTree.Root root = progress().process();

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
        stepNow();
    }

    /** Ends its run, and calls back when nothing is left. */
    void stop(Runnable gone) {
        whenGone = gone;
        if (stage != Stage.CLEARING) enter(Stage.CLEARING);
        stepNow();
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

    /** Gives the time until the next step; none once it has stopped or finished. */
    private Optional<Duration> step() {

        if (stage == Stage.WAITING && whenGone != null) {
            whenGone.run();
            return Optional.empty();
        }
        if (isFinished()) return Optional.empty();
        return Optional.of(
                switch (stage) {
                    case WAITING, FINISHED -> next();
                    case STARTING, SETTLING, RUNNING -> watch();
                    case CLEARING -> steps.after(runner.clear(), done -> cleared(), this::notCleared);
                    case ENDING -> end();
                });
    }

    private Duration next() {
        if (progress().result() != null) return finish();
        if (steps.inStage().compareTo(backoff) < 0) return backoff.minus(steps.inStage());
        obstacle = shared.volumes()
                .claim(duty)
                .map(holder -> "Waiting for instance %s to let go of its volume.".formatted(holder.key()))
                .orElse("");
        if (!obstacle.isEmpty()) return steps.patience(25, LOOK_AGAIN.toMillis());
        return journal.attempt() ? prepare() : Duration.ZERO;
    }

    private Duration prepare() {
        try {
            folder.furnish();
            List<Blueprint.Bind> binds = furnishings.lay();
            Map<String, Integer> ports = shared.ports()
                    .claim(instance, runner.hostPorts(), progress().ports());
            return steps.after(runner.prepare(ports, binds), program -> begin(program, ports), this::unprepared);
        } catch (IOException | InvalidField refused) {
            return unprepared(Crashes.reason(refused));
        }
    }

    private Duration begin(Program program, Map<String, Integer> ports) {
        try {
            long pid = process.launch(program, ports, this::stepNow);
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
            long pid = process.launch(program, progress().ports(), this::stepNow);
            LOG.info("Found instance {} running, and follows it with process {}", instance.key(), pid);
        } catch (IOException refused) {
            LOG.warn("Cannot follow the output of instance {}: {}", instance.key(), refused.getMessage());
        }
        if (stage == Stage.STARTING) enterRunning();
        return LOOK_AGAIN;
    }

    private Duration watch() {
        boolean lives = process.lives();
        return steps.after(runner.look(lives, process.exitCode()), this::take, this::notFound);
    }

    /** The engine may yet come back with a job's exit code. */
    private Duration notFound(String why) {
        String story = "It cannot be found: " + why + ".";
        if (!duty.assignment().run().isJob()) return ended(null, story);
        obstacle = story;
        return steps.patience(250, 10_000);
    }

    private Duration take(Runner.Finding finding) {
        obstacle = "";
        if (finding instanceof Runner.Finding.Ended end) return ended(end.code(), end.story());
        if (finding instanceof Runner.Finding.Detached detached) return reattach(detached.program());
        if (finding instanceof Runner.Finding.Up) return up();
        if (stage == Stage.STARTING && steps.inStage().compareTo(LONGEST_START) > 0)
            return unstartable("it is not up after " + Spelling.of(LONGEST_START));
        return steps.patience(100, LOOK_AGAIN.toMillis());
    }

    private Duration up() {
        if (stage == Stage.STARTING) enter(Stage.SETTLING);
        if (stage == Stage.SETTLING) {
            Duration settling = Crashes.settlingAfter(progress().crashes());
            if (steps.inStage().compareTo(settling) < 0) return settling.minus(steps.inStage());
            enterRunning();
        }
        if (!progress().lastError().isEmpty() && steps.inStage().compareTo(STAYED_UP) >= 0)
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
        return steps.patience(250, 10_000);
    }

    private Duration end() {
        if (!process.end()) return steps.patience(10, 250);
        journal.note(progress().cleared());
        enter(Stage.WAITING);
        return Duration.ZERO;
    }

    /** A result is shown only once it is on the disk, since it promises that the job will not run again. */
    private Duration finish() {
        if (!journal.flush()) return steps.patience(1000, 30_000);
        furnishings.clear();
        shared.ports().release(instance);
        shared.volumes().release(duty);
        enter(Stage.FINISHED);
        return Duration.ZERO;
    }

    private void enter(Stage next) {
        if (readiness != null) readiness.cancel();
        readiness = null;
        if (next == Stage.CLEARING) process.disown();
        stage = next;
        steps.beginStage();
    }

    private void stepNow() {
        steps.stepAfter(Duration.ZERO);
    }
}
