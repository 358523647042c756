package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Run;
import dev.muster.model.Version;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class RolloutTest {
    private static final Key WEB = World.key("web");

    private static String version(String name) {
        return "run: {process: {command: [" + name + "]}}, ";
    }

    private static World slowStarts(String... clusters) {
        var world = World.withClusters(clusters);
        for (String cluster : clusters) {
            world.remote(cluster).startDelay = Duration.ofSeconds(3);
            world.remote(cluster).neverReady =
                    assignment -> assignment.run().process().command().contains("bad");
        }
        return world;
    }

    private static List<String> versions(World world) {
        return world.instances("web").stream()
                .map(instance ->
                        instance.spec().cluster() + ":" + instance.spec().version())
                .sorted()
                .toList();
    }

    @Test
    void surgeAndUnavailabilityStayWithinTheirLimitsAndAreUsed() {
        String spec = "replicas: 8, rollout: {maxSurge: 25%, maxUnavailable: 1}";
        var world =
                slowStarts("a", "b", "c").workload("web", version("one") + spec).advanceSeconds(10);
        var running = new TreeSet<Integer>();
        var serving = new TreeSet<Integer>();
        world.always(() -> {
            running.add(world.runningOn("web").size());
            serving.add(world.servingOn("web").size());
        });
        world.workload("web", version("two") + spec).advanceSeconds(60);
        assertThat(running.last()).isEqualTo(10);
        assertThat(serving.first()).isEqualTo(7);
        assertThat(world.status("web").updated()).isEqualTo(8);
        assertThat(world.status("web").rollout()).isNull();
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.ROLLOUT_FINISHED);
    }

    @Test
    void fullClusterSaysHowToGoOnAndStopFirstDoes() {
        var world = slowStarts("a")
                .workload("web", version("one") + "replicas: 4")
                .advanceSeconds(10)
                .workload("web", version("two"));
        assertThat(world.status("web").reason()).contains("a lacks 1 of cpu", "stopFirst");
        world.always(() -> assertThat(world.servingOn("web")).hasSizeGreaterThanOrEqualTo(3));
        assertThat(versions(world.workload("web", version("two") + "rollout: {order: stopFirst}")
                        .advanceSeconds(40)))
                .containsOnly("a:2");
    }

    @Test
    void wavesGoInOrderAndEachSoaksFirst() {
        String spec = "replicas: 4, rollout: {waves: [{where: {cluster: [d]}, soak: 1m}, {share: 50%, soak: 1m}]}";
        var world = slowStarts("a", "b", "c", "d")
                .workload("web", version("one") + spec)
                .advanceSeconds(10);
        assertThat(versions(world.workload("web", version("two") + spec).advanceSeconds(60)))
                .containsExactly("a:1", "b:1", "c:1", "d:2");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.SOAKING);
        assertThat(versions(world.restartAfter(Duration.ZERO).advanceSeconds(60)))
                .containsExactly("a:2", "b:2", "c:1", "d:2");
        assertThat(versions(world.advanceSeconds(30))).containsExactly("a:2", "b:2", "c:2", "d:2");
    }

    @Test
    void offlineClusterIsSkippedNamedAndCaughtUpLater() {
        String spec = "replicas: 3, failover: {mode: never}, rollout: {waves: [{share: 2}]}";
        var world = slowStarts("a", "b", "c")
                .workload("web", version("one") + spec)
                .advanceSeconds(10)
                .link(Remote.Link.CUT, "a")
                .advanceSeconds(20);
        assertThat(versions(world.workload("web", version("two") + spec).advanceSeconds(600)))
                .containsExactly("a:1", "b:2", "c:2");
        assertThat(world.status("web").reason()).contains("cluster a is Unreachable", "The rollout skips it");
        assertThat(versions(world.link(Remote.Link.UP, "a").advanceSeconds(20))).containsExactly("a:2", "b:2", "c:2");
        assertThat(world.status("web").phase()).isEqualTo(WorkloadPhase.READY);
    }

    @Test
    void versionThatNeverTurnsReadyStopsTheRolloutAndUndoKeepsTheOldInstances() {
        var world = slowStarts("a", "b")
                .workload("web", version("one") + "replicas: 3")
                .advanceSeconds(10);
        List<Instance> old = world.instances("web");
        world.always(() -> assertThat(world.servingOn("web")).hasSize(3))
                .workload("web", version("bad"))
                .advanceSeconds(301);
        assertThat(world.status("web").code()).isEqualTo(WaitCode.ROLLOUT_STALLED);
        assertThat(world.status("web").reason()).contains("muster rollout undo web");
        assertThat(world.instances("web")).hasSize(4);

        world.accepted(new Command.UndoRollout(WEB, null));
        assertThat(world.instances("web")).isEqualTo(old);
        assertThat(world.status("web").history()).extracting(Version::number).containsExactly(2);
        assertThat(world.status("web").phase()).isEqualTo(WorkloadPhase.READY);
    }

    @Test
    void goodSpecAfterABadOneRecoversEvenOnAFullCluster() {
        String spec = "replicas: 4, rollout: {order: stopFirst}";
        var world = slowStarts("a")
                .workload("web", version("one") + spec)
                .advanceSeconds(10)
                .workload("web", version("bad") + spec)
                .advanceSeconds(400);
        world.always(() -> assertThat(world.servingOn("web")).hasSizeGreaterThanOrEqualTo(3));
        assertThat(versions(world.workload("web", version("three") + spec).advanceSeconds(40)))
                .containsExactly("a:3", "a:3", "a:3", "a:3");
    }

    @Test
    void automaticRollbackReturnsToTheLastVersionThatWasReady() {
        String spec = "replicas: 2, rollout: {autoRollback: true, deadline: 30s, maxUnavailable: 1}";
        var world = slowStarts("a").workload("web", version("one") + spec).advanceSeconds(10);
        world.workload("web", version("bad, first") + spec)
                .advanceSeconds(10)
                .workload("web", version("bad, second") + spec)
                .advanceSeconds(60);
        assertThat(versions(world)).containsExactly("a:1", "a:1");
        assertThat(world.database.all(Workload.class).get(0).spec().run()).isEqualTo(Run.ofProcess("one"));
        assertThat(world.eventTypes())
                .containsSubsequence(EventType.ROLLOUT_STALLED, EventType.ROLLOUT_UNDONE, EventType.ROLLOUT_FINISHED);
    }

    @Test
    void failoverDuringAStalledRolloutStartsTheVersionThatWorks() {
        var world = slowStarts("a", "b")
                .workload("web", version("one") + "replicas: 3")
                .advanceSeconds(10)
                .workload("web", version("bad"))
                .advanceSeconds(400);
        assertThat(world.link(Remote.Link.DOWN, "b").advanceSeconds(60).servingOn("web"))
                .containsExactly("a", "a", "a");
    }

    @Test
    void pauseHoldsAChangeBackUntilItIsResumed() {
        var world =
                slowStarts("a").workload("web", version("one") + "replicas: 2").advanceSeconds(10);
        world.accepted(new Command.PauseRollout(WEB, true));
        assertThat(versions(world.workload("web", version("two")).advanceSeconds(600)))
                .containsExactly("a:1", "a:1");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.PAUSED);
        world.accepted(new Command.PauseRollout(WEB, false));
        assertThat(versions(world.advanceSeconds(20))).containsExactly("a:2", "a:2");
    }

    @Test
    void historyIsBoundedAndUndoNeedsAVersionOnRecord() {
        var world = World.withClusters("a").workload("web", "");
        assertThat(world.refused(new Command.UndoRollout(WEB, null)).detail()).contains("no earlier version");
        for (int i = 0; i < 15; i++) world.workload("web", version("v" + i));
        assertThat(world.status("web").history()).hasSize(10);
        assertThat(world.refused(new Command.UndoRollout(WEB, 2)).detail()).contains("no version 2");
    }
}
