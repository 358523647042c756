package dev.muster.provider.hosts.simulator;

import dev.muster.model.Assignment;
import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.FakeSpec;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An instance that runs nothing. What it shows follows from the time since its start. */
final class SimulatedInstance {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 32_000;
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS = 10_000;
    private static final String CRASH = "Exited with status 1, because the cluster has spec.fake.failStarts.";
    private static final String WAITING = "Waiting for another instance to let go of its volume.";

    final String installation;
    final Assignment assignment;
    private Instant startedAt;
    /** As it was when the instance came up. */
    private FakeSpec fake;

    private boolean waiting;
    private int restarts;

    /** One with volumes waits until it is told to {@link #begin}. */
    SimulatedInstance(String installation, Assignment assignment, FakeSpec fake, Instant now) {
        this.installation = installation;
        this.assignment = assignment;
        this.startedAt = now;
        this.fake = fake;
        this.waiting = !assignment.run().volumes().isEmpty();
    }

    void begin(FakeSpec present, Instant now) {
        waiting = false;
        startedAt = now;
        fake = present;
    }

    /** One that was crashing comes up once the fault is gone, and one that is starting follows a new delay. One that is up stays up. */
    void follow(FakeSpec next, Instant now) {
        if (!waiting && !isCrashing() && !isUp(now) && !next.failStarts()) fake = next;
        if (!isCrashing() || next.failStarts() || isFinished(now)) return;
        restarts = crashes(now);
        begin(next, now);
    }

    boolean isWaiting() {
        return waiting;
    }

    @Nullable
    Key volume() {
        String name = assignment.volume();
        return name == null ? null : new Key(assignment.berth().instance().namespace(), name);
    }

    boolean isFinished(Instant now) {
        if (!assignment.run().isJob() || waiting) return false;
        return isCrashing() ? crashes(now) >= tries() : !now.isBefore(endsAt());
    }

    Sighting show(Instant now) {
        String uid = assignment.berth().uid();
        if (waiting) return new Sighting(uid, InstancePhase.STARTING, false, List.of(), null, 0, 0, WAITING);
        if (isCrashing()) {
            int crashes = crashes(now);
            return new Sighting(
                    uid,
                    isFinished(now) ? InstancePhase.FAILED : InstancePhase.STARTING,
                    false,
                    List.of(),
                    1,
                    crashes - 1,
                    crashes,
                    CRASH);
        }
        if (isFinished(now)) return new Sighting(uid, InstancePhase.SUCCEEDED, false, List.of(), 0, restarts, 0, "");
        return isUp(now)
                ? new Sighting(uid, InstancePhase.RUNNING, true, endpoints(), null, restarts, 0, "")
                : new Sighting(uid, InstancePhase.STARTING, false, List.of(), null, restarts, 0, "");
    }

    String logs(String node, int lines, Instant now) {
        var log = new ArrayList<String>();
        log.add("%s starting %s as %s on %s (simulated)"
                .formatted(startedAt, program(), assignment.berth().instance().name(), node));
        if (isCrashing()) {
            log.add("%s %s Crashes so far: %d.".formatted(now, CRASH, crashes(now)));
        } else if (isUp(now)) {
            Instant upAt = startedAt.plus(fake.startDelay());
            for (Endpoint endpoint : endpoints()) {
                log.add("%s port %s is %s:%d".formatted(upAt, endpoint.name(), endpoint.host(), endpoint.port()));
            }
            log.add(upAt + " ready");
            if (isFinished(now)) log.add(endsAt() + " exited with status 0");
        }
        return log.stream()
                .skip(Math.max(0, log.size() - lines))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    boolean isRunning(Instant now) {
        return !isCrashing() && isUp(now) && !isFinished(now);
    }

    private boolean isCrashing() {
        return fake.failStarts() && !waiting;
    }

    private boolean isUp(Instant now) {
        return !waiting && (fake.startDelay().isZero() || !now.isBefore(startedAt.plus(fake.startDelay())));
    }

    private Instant endsAt() {
        return startedAt.plus(fake.startDelay()).plus(fake.runTime());
    }

    private int tries() {
        return switch (assignment.run().restart()) {
            case ALWAYS -> Integer.MAX_VALUE;
            case ON_FAILURE -> 1 + assignment.retries();
            case NEVER -> 1;
        };
    }

    private int crashes(Instant now) {
        return Math.min(unboundedCrashes(now), tries());
    }

    /** It crashes at once, and again after pauses that double, as under an agent. */
    private int unboundedCrashes(Instant now) {
        long millis = Math.max(0, Duration.between(startedAt, now).toMillis());
        int crashes = 1;
        for (long pause = FIRST_PAUSE_MILLIS; pause < LONGEST_PAUSE_MILLIS; pause *= 2) {
            if (millis < pause) return crashes;
            millis -= pause;
            crashes++;
        }
        return crashes + (int) (millis / LONGEST_PAUSE_MILLIS);
    }

    private List<Endpoint> endpoints() {
        List<Run.Port> ports = assignment.run().ports();
        if (ports.isEmpty()) return List.of();
        int first = Math.floorMod(assignment.berth().uid().hashCode(), PORTS);
        return IntStream.range(0, ports.size())
                .filter(i -> ports.get(i).expose() != Expose.NONE)
                .mapToObj(i -> new Endpoint(
                        ports.get(i).name(),
                        "127.0.0.1",
                        Objects.requireNonNullElse(ports.get(i).port(), FIRST_PORT + (first + i) % PORTS)))
                .toList();
    }

    private String program() {
        Run run = assignment.run();
        if (run.process() != null) return "process " + run.process().command().get(0);
        if (run.container() != null) return "container " + run.container().image();
        return "vm " + Objects.requireNonNull(run.vm()).image();
    }
}
