package dev.muster.provider.hosts.simulator;

import static dev.muster.provider.Samples.assignment;
import static dev.muster.provider.Samples.berth;
import static dev.muster.provider.Samples.running;
import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.FakeSpec;
import dev.muster.model.FakeSpec.State;
import dev.muster.model.InstancePhase;
import dev.muster.model.NetworkMap;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.Draft;
import dev.muster.provider.Samples;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class SimulatorTest {
    private static final Vertx VERTX = Vertx.vertx();
    private static final Authority AUTHORITY = new Authority("test", 1);
    private static final Ref EAST = new Ref("default", "east", "east-uid");

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final Simulator simulator = new Simulator(VERTX, () -> now);
    private Shape shape = new Shape(EAST, 1, Resources.NONE, FakeSpec.HEALTHY);

    @AfterAll
    static void close() {
        await(VERTX.close());
    }

    @Test
    void nodesShareCpuAndMemoryAndTheClusterKeepsTheRest() {
        var declared = Resources.of(Map.of("cpu", 10_000L, "memory", 3000L, "eips", 3L, "flavor/small", 20L));
        shape = new Shape(
                EAST, 1, declared, new FakeSpec(State.READY, 3, Duration.ZERO, false, 0, Duration.ofSeconds(1)));

        assertThat(room().total()).isEqualTo(declared);
        assertThat(room().nodes())
                .extracting(Room.Node::total)
                .containsExactly(Resources.of(3334, 1000), Resources.of(3333, 1000), Resources.of(3333, 1000));
        assertThat(room().runs()).containsExactly(RunKind.values());
    }

    @Test
    void anUndeclaredNodeHasTheUsualSizeAndLoadTakesItsShare() {
        change(new FakeSpec(State.READY, 2, Duration.ZERO, false, 0.25, Duration.ofSeconds(1)));

        assertThat(room().total()).isEqualTo(Resources.of(128_000, 512 * Bytes.GIB));
        assertThat(room().usedByOthers()).isEqualTo(Resources.of(32_000, 128 * Bytes.GIB));
    }

    @Test
    void aLateProfileDoesNotUndoANewerOne() {
        Shape old = shape;
        change(inState(State.DOWN));

        assertThat(simulator.poll(old).result()).isInstanceOf(Probe.Down.class);
    }

    @Test
    void aClusterMadeAgainUnderItsNameStartsEmpty() {
        start("a", "node-1");
        shape = new Shape(new Ref("default", "east", "another-uid"), 2, Resources.NONE, FakeSpec.HEALTHY);

        assertThat(shown()).isEmpty();
    }

    @Test
    void instancesKeepRunningThroughEveryFault() {
        start("a", "node-1");
        List<Berth> a = List.of(berth("a", "node-1"));

        change(inState(State.DOWN));
        assertThat(simulator.poll(shape).result()).isInstanceOf(Probe.Down.class);
        assertThat(simulator.stop(shape, AUTHORITY, a).failed()).isTrue();
        change(inState(State.UNREACHABLE));
        assertThat(simulator.poll(shape).failed()).isTrue();
        assertThat(simulator.list(shape, AUTHORITY).failed()).isTrue();
        change(inState(State.HUNG));
        assertThat(simulator.poll(shape).isComplete()).isFalse();
        assertThat(simulator.stop(shape, AUTHORITY, a).isComplete()).isFalse();
        change(FakeSpec.HEALTHY);

        assertThat(shown()).containsExactly(running("a"));
        assertThat(simulator.traces()).extracting(Trace::starts).containsExactly(1);
    }

    @Test
    void anInstanceIsReadyAfterTheStartDelay() {
        change(new FakeSpec(State.READY, 1, Duration.ofSeconds(10), false, 0, Duration.ofSeconds(1)));
        start("a", "node-1");

        now = now.plusMillis(9999);
        assertThat(shown()).extracting(Sighting::phase).containsExactly(InstancePhase.STARTING);
        assertThat(logs("a")).contains("starting process server").doesNotContain("ready");
        now = now.plusMillis(1);
        assertThat(shown()).containsExactly(running("a"));
        assertThat(logs("a")).endsWith("ready\n");
    }

    @Test
    void failingStartsCrashEverMoreSlowlyAndRecoverWithTheCluster() {
        start("earlier", "node-1");
        change(new FakeSpec(State.READY, 1, Duration.ZERO, true, 0, Duration.ofSeconds(1)));
        start("a", "node-1");

        now = now.plusSeconds(1);
        assertThat(shown())
                .extracting(Sighting::ready, Sighting::crashes, Sighting::exitCode)
                .containsExactly(tuple(true, 0, null), tuple(false, 3, 1));
        assertThat(logs("a")).contains("failStarts");
        now = now.plusSeconds(63);
        assertThat(shown().get(1).crashes()).isEqualTo(9);

        change(FakeSpec.HEALTHY);
        assertThat(shown())
                .extracting(Sighting::ready, Sighting::crashes, Sighting::restarts)
                .containsExactly(tuple(true, 0, 0), tuple(true, 0, 9));
    }

    @Test
    void aNodeThatIsTakenAwayLosesItsInstancesAndTheirStopsAreConfirmed() {
        change(new FakeSpec(State.READY, 2, Duration.ZERO, false, 0, Duration.ofSeconds(1)));
        start("a", "node-2");
        start("b", "node-2");

        change(FakeSpec.HEALTHY);
        assertThat(room().nodes()).extracting(Room.Node::ready).containsExactly(true, false);
        assertThat(simulator
                        .stop(shape, AUTHORITY, List.of(berth("a", "node-2")))
                        .result())
                .extracting(Sighting::phase)
                .containsExactly(InstancePhase.STOPPED);

        change(new FakeSpec(State.READY, 2, Duration.ZERO, false, 0, Duration.ofSeconds(1)));
        start("a", "node-2");
        start("b", "node-2");
        assertThat(simulator.traces())
                .extracting(trace -> trace.instance().name(), Trace::phase, Trace::starts)
                .containsExactlyInAnyOrder(tuple("a", InstancePhase.STOPPED, 1), tuple("b", InstancePhase.RUNNING, 2));
    }

    @Test
    void aNodeThatWasTakenAwayIsForgottenInTime() {
        change(new FakeSpec(State.READY, 2, Duration.ZERO, false, 0, Duration.ofSeconds(1)));
        change(FakeSpec.HEALTHY);
        assertThat(room().nodes()).hasSize(2);

        now = now.plus(Duration.ofHours(1));

        assertThat(room().nodes()).extracting(Room.Node::name).containsExactly("node-1");
    }

    @Test
    void usageBeginsWhenAnInstanceIsUpAndDriftsBelowItsRequest() {
        change(new FakeSpec(State.READY, 1, Duration.ofSeconds(1), false, 0, Duration.ofSeconds(1)));
        List<Berth> berths = List.of(berth("a", "node-1"));
        await(simulator.start(
                shape,
                AUTHORITY,
                List.of(new Assignment(
                        berths.get(0), "web", 0, Run.ofProcess("server"), Resources.of(1000, Bytes.GIB)))));
        assertThat(await(simulator.usage(shape, berths))).isEmpty();

        var cpu = new ArrayList<Long>();
        for (int second = 0; second < 600; second++) {
            now = now.plusSeconds(1);
            Usage usage = await(simulator.usage(shape, berths)).get(0);
            assertThat(usage.memory().count()).isBetween(Bytes.GIB / 4, Bytes.GIB - 1);
            assertThat(usage.cpu().millis()).isBetween(1L, 999L);
            if (second > 0)
                assertThat(Math.abs(usage.cpu().millis() - cpu.get(second - 1))).isLessThan(20);
            cpu.add(usage.cpu().millis());
        }
        assertThat(Collections.max(cpu) - Collections.min(cpu)).isGreaterThan(200);
    }

    @Test
    void unregisteringLeavesWhatRunsAlone() {
        start("a", "node-1");

        simulator.forget(EAST.uid());

        assertThat(simulator.traces()).extracting(Trace::phase).containsExactly(InstancePhase.RUNNING);
    }

    @Test
    void aJobSucceedsAfterItsRunTime() {
        change(new FakeSpec(State.READY, 1, Duration.ofSeconds(1), false, 0, Duration.ofSeconds(10)));
        startJob("a", Run.Restart.NEVER, 0);

        now = now.plusMillis(10_999);
        assertThat(shown()).extracting(Sighting::phase).containsExactly(InstancePhase.RUNNING);
        now = now.plusMillis(1);
        assertThat(shown())
                .extracting(Sighting::phase, Sighting::exitCode)
                .containsExactly(tuple(InstancePhase.SUCCEEDED, 0));
        assertThat(await(simulator.usage(shape, List.of(berth("a", "node-1"))))).isEmpty();
    }

    @Test
    void withFailStartsAJobUsesUpItsTriesAndStaysFailed() {
        change(new FakeSpec(State.READY, 1, Duration.ZERO, true, 0, Duration.ofSeconds(1)));
        startJob("once", Run.Restart.NEVER, 0);
        startJob("thrice", Run.Restart.ON_FAILURE, 2);
        assertThat(shown()).extracting(Sighting::phase).containsExactly(InstancePhase.FAILED, InstancePhase.STARTING);

        now = now.plusSeconds(60);
        change(FakeSpec.HEALTHY);
        assertThat(shown())
                .extracting(Sighting::phase, Sighting::exitCode, Sighting::crashes)
                .containsExactly(tuple(InstancePhase.FAILED, 1, 1), tuple(InstancePhase.FAILED, 1, 3));
    }

    @Test
    void theLatestMapIsKept() {
        await(simulator.publish(shape, AUTHORITY, Samples.map(2, "default", "web")));
        await(simulator.publish(shape, AUTHORITY, Samples.map(1, "default", "late")));

        var kept = new ArrayList<NetworkMap>();
        simulator.forEachMap((cluster, issued) -> kept.add(issued.map()));
        assertThat(kept).containsExactly(Samples.map(2, "default", "web"));
    }

    private void startJob(String uid, Run.Restart restart, int retries) {
        await(simulator.start(
                shape,
                AUTHORITY,
                List.of(new Draft(berth(uid, "node-1"), Run.ofProcess("work"))
                        .job(restart, retries)
                        .build())));
    }

    private static FakeSpec inState(State state) {
        return new FakeSpec(state, 1, Duration.ZERO, false, 0, Duration.ofSeconds(1));
    }

    private void change(FakeSpec fake) {
        shape = new Shape(EAST, shape.revision() + 1, shape.capacity(), fake);
        simulator.poll(shape);
    }

    private void start(String uid, String node) {
        await(simulator.start(shape, AUTHORITY, List.of(assignment(uid, node))));
    }

    private Room room() {
        return ((Probe.Healthy) simulator.poll(shape).result()).room();
    }

    private List<Sighting> shown() {
        return simulator.list(shape, AUTHORITY).result().sightings();
    }

    private String logs(String uid) {
        return simulator.logs(shape, berth(uid, "node-1"), 200).result().fold(text -> text, Problem::detail);
    }
}
