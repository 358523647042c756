package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.model.ErrorCode;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resources;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private static List<Command> twenty(String spec) {
        return IntStream.range(0, 20)
                .mapToObj(i -> World.put("job-" + i, "resources: {cpu: 2}, " + spec))
                .toList();
    }

    @Test
    void twentyRequestsAtOnceForRoomForTwoPlaceTwoAndRefuseTheRestWithTheReason() {
        var world = World.withClusters("east");
        List<Outcome<Reply>> replies = world.atOnce(twenty(""), Terms.of("test"));
        assertThat(replies.subList(0, 2)).allMatch(Outcome.Ok.class::isInstance);
        assertThat(replies.subList(2, 20)).allSatisfy(reply -> {
            Problem problem = ((Outcome.Refused<Reply>) reply).problem();
            assertThat(problem.code()).isEqualTo(ErrorCode.NO_ROOM);
            assertThat(problem.detail())
                    .contains("no place for 1 instance (2 of cpu)", "1 cluster without room", "east lacks 2 of cpu");
        });
        assertThat(world.database.all(Workload.class)).hasSize(2);
        assertThat(world.database.all(Instance.class)).hasSize(2);
    }

    @Test
    void thoseThatWaitArePlacedOldestFirstAsRoomAppears() {
        var world = World.withClusters("east");
        for (Command command : twenty("placement: {whenFull: wait}"))
            world.advanceSeconds(1).accepted(command);
        assertThat(world.status("job-19").code()).isEqualTo(WaitCode.NO_ROOM);
        assertThat(world.status("job-19").reason()).contains("east lacks 2 of cpu");

        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("job-0"), false));
        assertThat(world.database.all(Instance.class))
                .extracting(instance -> instance.spec().workload())
                .containsExactly("job-1", "job-2");
    }

    @Test
    void refusalStoresNothingOfAWorkloadThatFitsInPart() {
        var world = World.withClusters("east");
        int events = world.database.events.size();
        assertThat(world.refused(World.put("web", "replicas: 5")).detail()).contains("only 4 of 5 instances");
        assertThat(world.database.events).hasSize(events);
        assertThat(world.database.all(Instance.class)).isEmpty();
    }

    @Test
    void waitingWorkloadGetsWhatFitsAndTheRestLater() {
        var world = World.withClusters("east").workload("web", "replicas: 6, placement: {whenFull: wait}");
        assertThat(world.status("web").placed()).isEqualTo(4);
        assertThat(world.cluster("west", "").status("web").ready()).isEqualTo(6);
    }

    @Test
    void refusedScaleKeepsTheOldCountAndAskingForLessIsNeverRefused() {
        var world = World.withClusters("east").workload("web", "replicas: 4");
        assertThat(world.refused(new Command.Scale(World.key("web"), 5)).code()).isEqualTo(ErrorCode.NO_ROOM);
        assertThat(world.status("web").wanted()).isEqualTo(4);

        world.link(Remote.Link.DOWN, "east").advanceSeconds(60).accepted(new Command.Scale(World.key("web"), 3));
        assertThat(world.status("web").wanted()).isEqualTo(3);
    }

    @Test
    void biggerInstancesAreAdmittedOnlyIfTheyFitOnceTheOldOnesAreGone() {
        var world = World.withClusters("east").workload("web", "replicas: 2");
        assertThat(world.refused(World.put("web", "resources: {cpu: 3}")).detail())
                .contains("only 1 of 2 instances")
                .doesNotContain("lacks");
        assertThat(world.refused(World.put("web", "resources: {cpu: 5}")).detail())
                .contains("east lacks 1 of cpu");
        assertThat(world.accepted(World.put("web", "resources: {cpu: 2}")).effect())
                .isEqualTo(Reply.Effect.CHANGED);
    }

    @Test
    void lostRaceIsRetriedOnAnotherCluster() {
        var world = World.withClusters("east", "west");
        world.interference = inquiry -> {
            world.observe(new Observation.HealthReported(World.key("east"), null, Health.State.DOWN, "Just now."));
            return Optional.empty();
        };
        assertThat(world.workload("web", "").runningOn("web")).containsExactly("west");
    }

    @Test
    void commandsAboutOneWorkloadTakeEffectInTheirOrder() {
        var world = World.withClusters("east");
        Key web = World.key("web");
        List<Outcome<Reply>> replies = world.atOnce(
                List.of(
                        World.put("web", ""),
                        new Command.Scale(web, 9),
                        new Command.Scale(web, 3),
                        new Command.Scale(web, 2)),
                Terms.of("test"));
        assertThat(replies).extracting(Outcome.Ok.class::isInstance).containsExactly(true, false, true, true);
        assertThat(world.runningOn("web")).hasSize(2);
    }

    @Test
    void whatOthersUseIsNotSoldAndAnInstanceMustFitOneNode() {
        var world = new World();
        world.remote("rack").nodes = 2;
        world.remote("rack").usedByOthers = Resources.of(1000, 0);
        world.cluster("rack", "");
        assertThat(world.refused(World.put("big", "resources: {cpu: 3}")).detail())
                .contains("its best node lacks 1 of cpu");
        assertThat(world.refused(World.put("many", "replicas: 4")).detail()).contains("only 3 of 4");
    }

    @Test
    void whereAndSharingDecideWhichClustersCount() {
        var world = new World()
                .cluster("ams", "tier: edge", "region: eu, zones: [eu-1], location: {country: NL}")
                .cluster("fra", "region: eu, zones: [eu-2], operator: acme")
                .cluster("other/nyc", "region: us, sharedWith: [default], hostAccess: [default]")
                .cluster("other/sfo", "region: us");
        assertThat(world.workload("a", "replicas: 2, placement: {where: {labels: {tier: edge}, country: [NL]}}")
                        .runningOn("a"))
                .containsOnly("ams");
        assertThat(world.workload("b", "replicas: 2, placement: {where: {zone: [eu-2], operator: [acme]}}")
                        .runningOn("b"))
                .containsOnly("fra");
        assertThat(world.workload("c", "replicas: 4, placement: {where: {region: [us]}}")
                        .runningOn("c"))
                .containsOnly("nyc");
        assertThat(world.refused(World.put("d", "placement: {where: {region: [us]}}"))
                        .detail())
                .contains("Ruled out: 2 clusters outside where.region, 1 cluster without room");
    }

    @Test
    void dryRunAnswersAsTheWriteWouldAndStoresNothing() {
        var world = World.withClusters("east");
        var dry = new Terms(Principal.unrestricted("test"), true, null);
        int written = world.database.rowsWritten;
        assertThat(world.ask(World.put("web", "replicas: 4"), dry)).isInstanceOf(Outcome.Ok.class);
        assertThat(world.ask(World.put("web", "replicas: 5"), dry)).isInstanceOf(Outcome.Refused.class);
        assertThat(world.database.rowsWritten).isEqualTo(written);
    }

    @Test
    void putThatChangesNothingWritesNothingAndLeftOutReplicasAreKept() {
        var world = World.withClusters("east").workload("web", "replicas: 3");
        int written = world.database.rowsWritten;
        assertThat(world.accepted(World.put("web", "")).effect()).isEqualTo(Reply.Effect.UNCHANGED);
        assertThat(world.cluster("east", "").database.rowsWritten).isEqualTo(written);
    }
}
