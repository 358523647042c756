package dev.muster.agent;

import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.Progress;
import dev.muster.agent.process.Census;
import dev.muster.agent.process.Launch;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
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
 * Keeps one instance running until it is told to stop. It lives on the work thread and never waits there: each
 * {@link #step} does what is due and says when to look again.
 */
final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
    private static final Duration STAYED_UP = Duration.ofSeconds(10);

    /** What the supervisors of one host share. */
    record Shared(
            AgentOptions options,
            Map<String, String> environment,
            WorkThread thread,
            Ports ports,
            Checks checks,
            Census census) {}

    private enum Stage {
        /** There is no process. */
        WAITING,
        SETTLING,
        RUNNING,
        /** What is left of a run is being ended. */
        CLEARING
    }

    private final Shared shared;
    private final InstanceFolder.Duty duty;
    private final InstanceFolder folder;
    private final Ref instance;
    private Progress progress;
    private Stage stage = Stage.WAITING;
    private long stageBeganNanos = System.nanoTime();
    private Duration backoff = Duration.ZERO;
    private long logSizeAtLaunch;
    private @Nullable ProcessTree tree;

    /** Absent for a process that an earlier agent started: only a parent learns the exit code. */
    private @Nullable Process child;

    private @Nullable ReadinessWatch readiness;
    private @Nullable Runnable whenGone;
    private Runnable cancelNextStep = () -> {};

    Supervisor(Shared shared, InstanceFolder.Duty duty, InstanceFolder folder) {
        this.shared = shared;
        this.duty = duty;
        this.folder = folder;
        this.instance = duty.assignment().berth().instance();
        this.progress = folder.progress();
    }

    /** Takes over the process that an earlier agent left, if there is one, and else starts it. */
    void start() {
        shared.ports().restore(instance, progress.ports());
        ProcessTree.Root root = progress.process();
        if (root != null) {
            tree = ProcessTree.find(root);
            if (root.leader().isAlive()) {
                LOG.info(
                        "Found instance {} running as process {}",
                        instance.key(),
                        root.leader().pid());
                enterRunning();
            } else {
                note(progress.vanished("Its process ended while the agent was not running."));
                enter(Stage.CLEARING);
            }
        }
        stepAfter(Duration.ZERO);
    }

    /** Ends its processes, and calls back when none is left. */
    void stop(Runnable gone) {
        whenGone = gone;
        if (stage != Stage.WAITING && stage != Stage.CLEARING) enter(Stage.CLEARING);
        stepAfter(Duration.ZERO);
    }

    InstanceFolder.Duty duty() {
        return duty;
    }

    boolean isStopping() {
        return whenGone != null;
    }

    Optional<ProcessTree.Root> process() {
        return Optional.ofNullable(progress.process());
    }

    Sighting sighting(String host) {
        InstancePhase phase = stage == Stage.RUNNING ? InstancePhase.RUNNING : InstancePhase.STARTING;
        List<Endpoint> endpoints = duty.assignment().run().ports().stream()
                .filter(port -> progress.ports().containsKey(port.name()))
                .map(port -> new Endpoint(port.name(), host, progress.ports().getOrDefault(port.name(), 0)))
                .toList();
        String fault = readiness == null || readiness.isReady() ? "" : readiness.reason();
        String notReady = fault.isEmpty() ? "" : "Not ready: " + fault + ". ";
        return new Sighting(
                instance.uid(),
                isStopping() ? InstancePhase.STOPPING : phase,
                stage == Stage.RUNNING && progress.ready(),
                endpoints,
                progress.exitCode(),
                progress.restarts(),
                progress.crashes(),
                (notReady + progress.lastError()).strip());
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
        if (stage == Stage.WAITING && whenGone != null) {
            whenGone.run();
            return Optional.empty();
        }
        return Optional.of(
                switch (stage) {
                    case WAITING -> inStage().compareTo(backoff) < 0 ? backoff.minus(inStage()) : launch();
                    case SETTLING, RUNNING -> watch();
                    case CLEARING -> clear();
                });
    }

    private Duration launch() {
        progress = progress.attempted();
        try {
            folder.furnish();
            Map<String, Integer> ports =
                    shared.ports().claim(instance, duty.assignment().run().ports(), progress.ports());
            logSizeAtLaunch = folder.log().size();
            Launch launch = Launch.prepare(program(ports), folder.log().file());
            tree = launch.tree();
            progress = progress.launched(launch.tree().root(), ports);
            recordAndRelease(launch);
            child = launch.process();
            Future.fromCompletionStage(child.onExit())
                    .onSuccess(ended -> shared.thread().run(() -> noticeExit(ended)));
            LOG.info(
                    "Started instance {} as process {}",
                    instance.key(),
                    launch.process().pid());
            enter(Stage.SETTLING);
            return settling();
        } catch (IOException unstartable) {
            return crash(null, "Cannot start %s: %s.".formatted(command().get(0), unstartable.getMessage()));
        }
    }

    private void recordAndRelease(Launch launch) throws IOException {
        try {
            folder.record(progress);
        } catch (IOException unrecorded) {
            launch.abandon();
            throw unrecorded;
        }
        launch.release();
    }

    private void noticeExit(Process ended) {
        if (child != null && child.pid() == ended.pid()) stepAfter(Duration.ZERO);
    }

    private Duration watch() {
        if (child != null
                ? !child.isAlive()
                : process().filter(root -> root.leader().isAlive()).isEmpty()) {
            Integer code = child == null ? null : Integer.valueOf(child.exitValue());
            return crash(code, Crashes.describe(code, folder.log().lastLineSince(logSizeAtLaunch)));
        }
        if (stage == Stage.SETTLING) {
            if (inStage().compareTo(settling()) < 0) return settling().minus(inStage());
            enterRunning();
        }
        if (!progress.lastError().isEmpty() && inStage().compareTo(STAYED_UP) >= 0) note(progress.stayedUp());
        return LOOK_AGAIN;
    }

    private Duration settling() {
        return Crashes.settlingAfter(progress.crashes());
    }

    private void enterRunning() {
        enter(Stage.RUNNING);
        Readiness check = duty.assignment().run().readiness();
        if (check == null) {
            note(progress.withReady(true));
            return;
        }
        var subject = new Checks.Subject(check, program(progress.ports()), progress.ports(), folder.checkLog());
        readiness = new ReadinessWatch(
                shared.thread(),
                shared.checks(),
                subject,
                progress.ready(),
                () -> note(progress.withReady(!progress.ready())));
        readiness.start();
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

    private Duration clear() {
        if (tree != null && !tree.end(shared.census(), shared.options().stopGrace())) {
            return Duration.ofMillis(Math.max(10, Math.min(inStage().toMillis() / 4, 250)));
        }
        tree = null;
        note(progress.cleared());
        enter(Stage.WAITING);
        return Duration.ZERO;
    }

    private void enter(Stage next) {
        if (readiness != null) readiness.cancel();
        readiness = null;
        if (next == Stage.CLEARING) child = null;
        stage = next;
        stageBeganNanos = System.nanoTime();
    }

    private Duration inStage() {
        return Duration.ofNanos(System.nanoTime() - stageBeganNanos);
    }

    private List<String> command() {
        return Objects.requireNonNull(duty.assignment().run().process()).command();
    }

    private Program program(Map<String, Integer> ports) {
        Map<String, String> variables = Variables.of(shared.environment(), shared.options(), duty.assignment(), ports);
        return new Program(Variables.expand(command(), variables), variables, folder.work());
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
