package dev.muster.provider.hosts.simulator;

import dev.muster.model.Assignment;
import dev.muster.model.Endpoint;
import dev.muster.model.FakeSpec;
import dev.muster.model.InstancePhase;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An instance that runs nothing. What it shows follows from the time since its start. */
final class SimulatedInstance {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 32_000;
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS = 10_000;
    private static final String CRASH = "Exited with status 1, because the cluster has spec.fake.failStarts.";

    final String installation;
    final Assignment assignment;
    private Instant startedAt;
    private Duration startDelay;
    private boolean crashing;
    private int restarts;

    SimulatedInstance(String installation, Assignment assignment, FakeSpec fake, Instant now) {
        this.installation = installation;
        this.assignment = assignment;
        this.startedAt = now;
        this.startDelay = fake.startDelay();
        this.crashing = fake.failStarts();
    }

    /** One that was crashing comes up once the fault is gone. One that is up is not started again, so it stays up. */
    void follow(FakeSpec fake, Instant now) {
        if (!crashing || fake.failStarts()) return;
        restarts = crashes(now);
        crashing = false;
        startedAt = now;
        startDelay = fake.startDelay();
    }

    Sighting show(Instant now) {
        String uid = assignment.berth().uid();
        if (crashing) {
            int crashes = crashes(now);
            return new Sighting(uid, InstancePhase.STARTING, false, List.of(), 1, crashes - 1, crashes, CRASH);
        }
        return isUp(now)
                ? new Sighting(uid, InstancePhase.RUNNING, true, endpoints(), null, restarts, 0, "")
                : new Sighting(uid, InstancePhase.STARTING, false, List.of(), null, restarts, 0, "");
    }

    String logs(String node, int lines, Instant now) {
        var log = new ArrayList<String>();
        log.add("%s starting %s as %s on %s (simulated)"
                .formatted(startedAt, program(), assignment.berth().instance().name(), node));
        if (crashing) {
            log.add("%s %s Crashes so far: %d.".formatted(now, CRASH, crashes(now)));
        } else if (isUp(now)) {
            Instant upAt = startedAt.plus(startDelay);
            for (Endpoint endpoint : endpoints()) {
                log.add("%s port %s is %s:%d".formatted(upAt, endpoint.name(), endpoint.host(), endpoint.port()));
            }
            log.add(upAt + " ready");
        }
        return log.stream()
                .skip(Math.max(0, log.size() - lines))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    boolean isRunning(Instant now) {
        return !crashing && isUp(now);
    }

    private boolean isUp(Instant now) {
        return startDelay.isZero() || !now.isBefore(startedAt.plus(startDelay));
    }

    /** It crashes at once, and again after pauses that double, as under an agent. */
    private int crashes(Instant now) {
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
