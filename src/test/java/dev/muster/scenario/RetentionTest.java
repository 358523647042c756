package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Writes;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.WorkloadPhase;
import dev.muster.model.WorkloadStatus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final String ONCE = "run: {process: {command: [render]}, restart: never}";

    private final World world = new World("instances.keepFinished=10m").cluster("east", "");
    private final Remote east = world.remote("east");

    @Test
    void finishedInstancesGoWithTheirLogsAndTheJobDoesNotNotice() {
        east.exit = assignment -> assignment.index() == 1 ? 3 : 0;
        world.workload("render", ONCE + ", replicas: 3, job: {retries: 1}").advanceSeconds(60);
        WorkloadStatus over = world.status("render");
        assertThat(over.phase()).isEqualTo(WorkloadPhase.FAILED);
        int written = world.database.rowsWritten;

        world.advanceSeconds(8 * 60);
        assertThat(world.instances("render")).hasSize(4);
        assertThat(world.database.rowsWritten).isEqualTo(written);

        world.advanceSeconds(2 * 60);
        assertThat(world.instances("render")).isEmpty();
        assertThat(east.finished).isEmpty();
        assertThat(world.database.events).anyMatch(event -> event.message().contains("kept for 10m"));
        world.restartAfter(Duration.ZERO).advanceSeconds(60);
        assertThat(world.status("render")).isEqualTo(over);
        assertThat(east.starts).isEqualTo(4);
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.WORKLOAD_FAILED);
    }

    @Test
    void eachCountsFromItsOwnEndAcrossRestartsWhileTheJobGoesOn() {
        east.exit = assignment -> assignment.index() == 0 ? Integer.valueOf(0) : null;
        world.workload("render", ONCE + ", replicas: 3").advanceSeconds(5 * 60);
        east.exit = assignment -> assignment.index() == 1 ? Integer.valueOf(0) : null;
        world.advanceSeconds(20).restartAfter(Duration.ofMinutes(5)).advanceSeconds(20);
        assertThat(world.instances("render"))
                .extracting(instance -> instance.spec().index())
                .containsExactly(1, 2);

        world.advanceSeconds(5 * 60);
        assertThat(world.placements("render")).containsExactly("east:Running");
        assertThat(world.status("render").job().succeededIndexes()).isEqualTo("0-1");
        assertThat(east.starts).isEqualTo(3);
    }

    @Test
    void theRecordStaysUntilItsClusterHasDroppedTheLogs() {
        east.exit = assignment -> 0;
        world.workload("render", ONCE)
                .advanceSeconds(10)
                .link(Remote.Link.CUT, "east")
                .advanceSeconds(15 * 60);
        assertThat(world.instance("render").phase()).isEqualTo(InstancePhase.STOPPING);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);

        world.restartAfter(Duration.ZERO).link(Remote.Link.UP, "east").advanceSeconds(60);
        assertThat(world.instances("render")).isEmpty();
        assertThat(east.finished).isEmpty();
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.INSTANCE_STOPPING);
    }

    @Test
    void oneThatWasStoredWithoutItsTimeIsKeptInFullFromTheFirstLook() {
        east.exit = assignment -> 0;
        world.workload("render", ONCE).advanceSeconds(10);
        Instance stored = world.instance("render");
        var saved = new Writes.Saved(stored.withStatus(stored.status().withFinishedAt(null)), stored);
        world.database.commit(
                new Writes(List.of(saved), List.of(), List.of(), List.of(), List.of(), world.database.summary));

        world.restartAfter(Duration.ofDays(1))
                .advanceSeconds(5)
                .restartAfter(Duration.ofMinutes(9))
                .advanceSeconds(5);
        assertThat(world.placements("render")).containsExactly("east:Succeeded");
        assertThat(world.advanceSeconds(70).instances("render")).isEmpty();
    }

    @Test
    void aBacklogIsSpreadOverSeveralCommits() {
        east.exit = assignment -> 0;
        world.workload("render", "resources: {}, " + ONCE + ", replicas: 250").advanceSeconds(30);
        assertThat(world.status("render").phase()).isEqualTo(WorkloadPhase.SUCCEEDED);

        world.restartAfter(Duration.ofDays(1)).advanceSeconds(1);
        assertThat(world.instances("render"))
                .filteredOn(instance -> !instance.isDismissed())
                .hasSize(50);
        assertThat(world.advanceSeconds(20).instances("render")).isEmpty();
    }

    @Test
    void aLostInstanceIsKeptHoweverLongItsStopTakes() {
        world.workload("web", "").advanceSeconds(10);
        world.cluster("west", "").link(Remote.Link.DOWN, "east").advanceSeconds(20 * 60);
        assertThat(world.placements("web")).contains("east:Lost");
    }
}
