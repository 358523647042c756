package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.model.Assignment;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Kind;
import dev.muster.model.Resources;
import dev.muster.model.WaitCode;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JobTest {
    private static final String ONCE = "run: {process: {command: [render]}, restart: never}";

    private final World world = World.withClusters("east");
    private final Remote east = world.remote("east");

    @Test
    void completionsRunOnceEachWithinTheParallelismAndFreeTheirRoom() {
        world.always(() -> assertThat(east.running).hasSizeLessThanOrEqualTo(3));
        world.workload("render", ONCE + ", replicas: 10, job: {parallelism: 3}");
        assertThat(world.status("render").code()).isEqualTo(WaitCode.RUNNING);

        east.exit = assignment -> 0;
        world.advanceSeconds(40);

        assertThat(indexesRun()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);
        assertThat(world.status("render").job().succeededIndexes()).isEqualTo("0-9");
        assertThat(world.instances("render"))
                .hasSize(10)
                .allMatch(instance -> instance.phase() == InstancePhase.SUCCEEDED
                        && instance.status().exitCode() == 0);
        assertThat(world.storedCluster("east").status().allocated()).isEqualTo(Resources.NONE);
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.WORKLOAD_SUCCEEDED);
    }

    @Test
    void nothingRunsAgainAfterARestartAChangeOrTheLossOfItsRecords() {
        world.workload("render", ONCE + ", replicas: 3");
        east.exit = assignment -> 0;
        east.work();
        // They finished, and Muster went down before it heard.
        world.restartAfter(Duration.ofMinutes(5)).advanceSeconds(10);
        world.accepted(new Command.Delete(
                Kind.INSTANCE, world.instances("render").get(0).key(), false));
        assertThat(east.finished).hasSize(2);

        assertThat(world.accepted(World.put("render", ONCE.replace("render", "two")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("do not run again");
        world.cluster("west", "").accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), false));
        world.restartAfter(Duration.ofMinutes(5)).advanceSeconds(60);

        assertThat(world.instances("render")).isEmpty();
        assertThat(east.starts + world.remote("west").starts).isEqualTo(3);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.WORKLOAD_SUCCEEDED);
    }

    @Test
    void aCompletionThatFailsUsesItsRetriesAndTheOthersGoOn() {
        east.exit = assignment -> assignment.index() == 1 ? 3 : 0;
        world.workload("render", ONCE + ", replicas: 3, job: {retries: 2}").advanceSeconds(8);
        world.restartAfter(Duration.ZERO).advanceSeconds(60);

        assertThat(indexesRun()).containsExactly(0, 1, 1, 1, 2);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.FAILED);
        assertThat(world.status("render").reason())
                .contains("2 of 3 completions succeeded, and 1 failed", "exit code 3");

        east.exit = assignment -> 0;
        world.workload("render", ONCE.replace("render", "fixed") + ", job: {retries: 2}")
                .advanceSeconds(10);
        assertThat(indexesRun()).containsExactly(0, 1, 1, 1, 1, 2);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);
    }

    @Test
    void onFailureLeavesTheRetriesToTheClusterAndNeverHasNone() {
        east.exit = assignment -> 1;
        world.workload("again", ONCE.replace("never", "onFailure"))
                .workload("once", ONCE)
                .advanceSeconds(600);

        assertThat(east.started).extracting(Assignment::retries).containsExactly(3, 0);
        assertThat(world.status("again").code()).isEqualTo(WaitCode.COMPLETIONS_FAILED);
        assertThat(world.placements("once")).containsExactly("east:Failed");
    }

    @Test
    void theDeadlineStopsWhatIsLeft() {
        east.exit = assignment -> assignment.index() == 0 ? Integer.valueOf(0) : null;
        world.workload("render", ONCE + ", replicas: 9, job: {parallelism: 2, deadline: 1m}")
                .advanceSeconds(59);
        assertThat(east.running).hasSize(2);

        world.advanceSeconds(2);
        assertThat(east.running).isEmpty();
        assertThat(world.status("render").code()).isEqualTo(WaitCode.DEADLINE_EXCEEDED);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.FAILED);
        assertThat(world.placements("render")).containsExactly("east:Succeeded");
    }

    @Test
    void moreCompletionsThanRoomWaitTheirTurnAndScalingAddsOnlyNewOnes() {
        assertThat(world.refused(World.put("render", ONCE + ", replicas: 6")).code())
                .isEqualTo(ErrorCode.NO_ROOM);
        east.exit = assignment -> 0;
        world.workload("render", "resources: {}, " + ONCE + ", replicas: 2").advanceSeconds(10);
        assertThat(world.storedCluster("east").status().instances()).isZero();
        world.workload("render", ONCE + ", replicas: 7, placement: {whenFull: wait}")
                .advanceSeconds(30);

        assertThat(indexesRun()).containsExactly(0, 1, 2, 3, 4, 5, 6);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);
    }

    @Test
    void aDrainAndAChangeLetItFinishAndAnOutageMovesIt() {
        world.workload("render", ONCE + ", replicas: 2").cluster("west", "");
        var drain = new Command.SetCordon(World.key("east"), null, Command.SetCordon.Step.DRAIN, false);
        assertThat(world.obstacleTo(drain)).isEmpty();
        world.accepted(drain);
        world.workload("render", ONCE.replace("render", "two")).advanceSeconds(60);
        assertThat(world.runningOn("render")).containsExactly("east", "east");

        east.exit = assignment -> assignment.index() == 0 ? Integer.valueOf(0) : null;
        world.advanceSeconds(10).link(Remote.Link.DOWN, "east").advanceSeconds(60);
        assertThat(world.remote("west").started).extracting(Assignment::index).containsExactly(1);
    }

    @Test
    void deletingItDropsTheLogsAndWaitsForNoClusterThatOnlyHasThose() {
        east.exit = assignment -> 0;
        world.workload("render", ONCE + ", replicas: 2").advanceSeconds(10).link(Remote.Link.CUT, "east");
        assertThat(world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("render"), false))
                        .effect())
                .isEqualTo(Reply.Effect.DELETED);

        world.restartAfter(Duration.ZERO).link(Remote.Link.UP, "east").advanceSeconds(20);
        assertThat(east.finished).isEmpty();
        assertThat(world.database.all(Instance.class)).isEmpty();
    }

    @Test
    void aJobCannotBecomeAService() {
        assertThat(world.workload("render", ONCE)
                        .refused(World.put("render", ""))
                        .detail())
                .contains("spec.run.restart");
    }

    @Property(tries = 60, seed = "20300602")
    void withAtMostOneEachCompletionRunsExactlyOnceWhateverBreaks(@ForAll long seed) {
        var random = new Random(seed);
        var world = World.withClusters("a", "b");
        List<Remote> remotes = List.of(world.remote("a"), world.remote("b"));
        remotes.forEach(remote -> remote.exit = assignment -> random.nextInt(8) == 0 ? Integer.valueOf(0) : null);
        world.workload("render", ONCE + ", replicas: 12, job: {parallelism: 5}, failover: {mode: atMostOne}");
        for (int step = 0; step < 10; step++) {
            if (random.nextInt(3) == 0) world.restartAfter(Duration.ofSeconds(3));
            world.link(List.of(Remote.Link.values()).get(random.nextInt(3)), random.nextBoolean() ? "a" : "b")
                    .advanceSeconds(random.nextInt(50));
        }
        world.link(Remote.Link.UP, "a", "b").advanceSeconds(400);

        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);
        assertThat(remotes.stream().flatMap(remote -> remote.started.stream()).map(Assignment::index))
                .hasSize(12)
                .doesNotHaveDuplicates();
    }

    private List<Integer> indexesRun() {
        return east.started.stream().map(Assignment::index).sorted().toList();
    }
}
