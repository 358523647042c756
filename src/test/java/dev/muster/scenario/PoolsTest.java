package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Tally;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Scheduler;
import dev.muster.model.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PoolsTest {
    private static final HostPort REMOTE = new HostPort("127.0.0.1", 7000);

    /** Thirty around each of Lisbon and Tokyo. */
    private static World twoCities(String... settings) {
        var world = new World(settings);
        for (int i = 0; i < 60; i++) {
            world.cluster(
                    (i % 2 == 0 ? "lis-" : "tyo-") + i,
                    "location: {latitude: %s, longitude: %s}".formatted(35 + i / 20.0, i % 2 == 0 ? -9 : 139));
        }
        return world;
    }

    private static Map<String, String> homes(World world) {
        return world.database.all(Cluster.class).stream()
                .collect(Collectors.toMap(
                        cluster -> cluster.metadata().name(),
                        cluster -> cluster.status().homeScheduler()));
    }

    private static List<Integer> poolSizes(World world) {
        return world.database.all(Scheduler.class).stream()
                .map(scheduler -> scheduler.status().clusters())
                .toList();
    }

    private static World withRemoteScheduler() {
        var world = World.withClusters("near")
                .cluster("far", "homeScheduler: remote")
                .cluster("near", "homeScheduler: scheduler-1")
                .global(Kind.SCHEDULER, "remote", "address: '" + REMOTE + "'");
        world.observe(new Observation.SchedulerProbed("remote", REMOTE, null));
        return world.settle();
    }

    private static Function<Inquiry, Optional<Answer>> remoteAnswers(Function<Inquiry, Answer> answer) {
        return inquiry -> inquiry.address() == null ? Optional.empty() : Optional.of(answer.apply(inquiry));
    }

    @Test
    void twoSchedulersSplitTheMapEvenly() {
        Map<String, String> homes = homes(twoCities().global(Kind.SCHEDULER, "second", ""));
        assertThat(homes.keySet().stream()
                        .map(name -> name.substring(0, 3) + homes.get(name))
                        .distinct())
                .hasSize(2);
        assertThat(Collections.frequency(homes.values(), "second")).isEqualTo(30);
    }

    @Test
    void addingOrRemovingASchedulerMovesOnlyItsShare() {
        var world = twoCities().global(Kind.SCHEDULER, "second", "").global(Kind.SCHEDULER, "third", "");
        Map<String, String> three = homes(world);
        Map<String, String> four = homes(world.restartAfter(Duration.ZERO).global(Kind.SCHEDULER, "fourth", ""));
        assertThat(poolSizes(world)).containsExactly(15, 15, 15, 15);
        four.forEach((cluster, home) -> assertThat(home).isIn("fourth", three.get(cluster)));

        world.accepted(new Command.Delete(Kind.SCHEDULER, Key.global("second"), false));
        assertThat(poolSizes(world)).containsExactly(20, 20, 20);
        homes(world).forEach((cluster, home) -> assertThat(four.get(cluster)).isIn("second", home));
    }

    @Test
    void clustersThatComeLaterAreSharedEvenlyToo() {
        var world = new World().global(Kind.SCHEDULER, "second", "").global(Kind.SCHEDULER, "third", "");
        for (int i = 10; i < 40; i++) world.cluster("c-" + i, "region: r-" + i);
        assertThat(poolSizes(world)).containsExactly(10, 10, 10);
    }

    @Test
    void pinFallsBackWithAWarningUntilItsSchedulerExists() {
        var world = new World();
        Reply reply = world.accepted(World.put(Kind.CLUSTER, "a", "provider: fake, homeScheduler: edge"));
        assertThat(reply.warnings()).singleElement().asString().contains("no scheduler edge");
        assertThat(homes(world)).containsEntry("a", "scheduler-1");
        assertThat(homes(world.global(Kind.SCHEDULER, "edge", ""))).containsEntry("a", "edge");
    }

    @Test
    void lastSchedulerCannotBeDeleted() {
        assertThat(new World()
                        .refused(new Command.Delete(Kind.SCHEDULER, Key.global("scheduler-1"), false))
                        .code())
                .isEqualTo(ErrorCode.CONFLICT);
    }

    @Test
    void clusterIsHandedBetweenDispatchersWithoutARestart() {
        var world = twoCities("dispatchers.count=2")
                .cluster("solo", "homeDispatcher: dispatcher-1")
                .workload("web", "placement: {where: {cluster: [solo]}}");
        assertThat(world.database.all(Cluster.class))
                .filteredOn(cluster -> cluster.status().homeDispatcher().equals("dispatcher-2"))
                .hasSize(30);
        world.cluster("solo", "homeDispatcher: dispatcher-2").advanceSeconds(10);
        assertThat(world.remote("solo").starts).isEqualTo(1);
        world.accepted(new Command.Scale(World.key("web"), 0));
        assertThat(world.runningOn("web")).isEmpty();
    }

    @Test
    void deadSchedulersPoolGoesToTheOthersWithoutFailingTheRequest() {
        var world = withRemoteScheduler();
        world.interference = remoteAnswers(inquiry -> new Answer.Unreachable("connection refused"));
        assertThat(world.workload("web", "replicas: 8").runningOn("web")).hasSize(8);
        assertThat(homes(world)).containsEntry("far", "scheduler-1");

        world.interference = inquiry -> Optional.empty();
        world.observe(new Observation.SchedulerProbed("remote", REMOTE, null));
        assertThat(homes(world.settle())).containsEntry("far", "remote");
    }

    @Test
    void wrongProposalIsRejectedAndNothingIsStored() {
        var world = withRemoteScheduler();
        for (String cluster : List.of("near", "far")) {
            var offer = new Offer(
                    List.of(new Offer.Candidate(world.storedCluster(cluster).uid(), 9, 100)), Tally.EMPTY, null);
            world.interference = remoteAnswers(inquiry ->
                    new Answer.Offers(Collections.nCopies(inquiry.questions().size(), offer)));
            assertThat(world.refused(World.put("web", "resources: {cpu: 5}")).detail())
                    .startsWith("Scheduler remote proposed "
                            + (cluster.equals("far")
                                    ? "far, a cluster without room"
                                    : "a cluster that is not in its pool"));
        }
        assertThat(world.refused(World.put("web", "replicas: 9")).code())
                .as("it claims room for 100")
                .isEqualTo(ErrorCode.NO_ROOM);
        assertThat(world.database.all(Workload.class)).isEmpty();
    }

    @Test
    void anotherProgramsTallyAndProposalsGiveNoHiddenClusterAway() {
        var world = withRemoteScheduler().cluster("other/xyzzy", "homeScheduler: remote");
        var tally = new Tally(Map.of(Filter.ROOM, 2), new Tally.Miss("other/xyzzy lacks a little", 0));
        var proposal = new Offer.Candidate(world.storedCluster("other/xyzzy").uid(), 9, 100);
        var told = new ArrayList<String>();
        for (Offer offer :
                List.of(new Offer(List.of(), tally, null), new Offer(List.of(proposal), Tally.EMPTY, null))) {
            world.interference = remoteAnswers(inquiry ->
                    new Answer.Offers(Collections.nCopies(inquiry.questions().size(), offer)));
            told.add(world.refused(World.put("web", "resources: {cpu: 5}")).detail());
        }

        assertThat(told).noneMatch(detail -> detail.contains("xyzzy"));
        assertThat(told.get(0)).contains("Ruled out: 2 clusters without room");
        assertThat(told.get(1)).contains("The proposal was rejected");
    }

    @Test
    void oneSchedulersErrorKeepsNoFailoverFromAnotherPool() {
        var world = withRemoteScheduler().workload("web", "");
        world.interference = remoteAnswers(inquiry -> new Answer.Failed("broken"));
        assertThat(world.link(Remote.Link.DOWN, "far").advanceSeconds(40).servingOn("web"))
                .containsExactly("near");
    }
}
