package dev.muster.provider.hosts;

import static dev.muster.provider.Samples.assignment;
import static dev.muster.provider.Samples.berth;
import static dev.muster.provider.Samples.running;
import static dev.muster.provider.Samples.shown;
import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.ErrorCode;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.Samples;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class HostClusterTest {
    private static final Vertx VERTX = Vertx.vertx();
    private static final Authority AUTHORITY = new Authority("test", 1);

    private final Box one = new Box("one");
    private final Box two = new Box("two");
    private List<Host> connected = List.of(two, one);
    private Instant now = Instant.EPOCH;
    private final HostCluster cluster =
            new HostCluster(VERTX, Duration.ofMillis(20), () -> Future.succeededFuture(connected), () -> {}, () -> now);

    @AfterAll
    static void close() {
        await(VERTX.close());
    }

    @Test
    void roomIsTheSumOfTheHostsThatAnswer() {
        assertThat(room().total()).isEqualTo(Resources.of(2000, 200));
        assertThat(room().usedByOthers()).isEqualTo(Resources.of(20, 2));

        one.hung = true;

        assertThat(room().total()).isEqualTo(Resources.of(1000, 100));
        assertThat(room().nodes())
                .extracting(Room.Node::name, Room.Node::ready)
                .containsExactly(tuple("one", false), tuple("two", true));
    }

    @Test
    void theClusterSupportsWhatAnyHostDoesAndEachNodeSaysWhatItLacks() {
        one.supports = List.of(Feature.SECRETS, Feature.FILES, Feature.EXPOSE, Feature.GRACE);
        two.runs = List.of(RunKind.PROCESS, RunKind.CONTAINER);

        assertThat(room().runs()).isEqualTo(two.runs);
        assertThat(room().supports()).isEqualTo(Feature.ALL);
        assertThat(room().nodes())
                .extracting(Room.Node::lacks)
                .containsExactly(
                        new Room.Gaps(List.of(RunKind.CONTAINER), List.of(Feature.VOLUMES, Feature.JOBS)),
                        Room.Gaps.NONE);

        Room whole = room();
        for (Box present : List.of(one, two)) {
            connected = List.of(present);
            assertThat(room().runs()).isEqualTo(whole.runs());
            assertThat(room().nodes().stream().map(Room.Node::lacks))
                    .isEqualTo(whole.nodes().stream().map(Room.Node::lacks).toList());
        }
    }

    @Test
    void aHostThatMissedTheMapGetsTheLatestWhenItCan() {
        connected = List.of(two);
        await(cluster.publish(AUTHORITY, Samples.map(2, "default", "web")));
        await(cluster.publish(AUTHORITY, Samples.map(1, "default", "web")));
        connected = List.of(one, two);
        room();
        room();
        assertThat(one.maps).isEqualTo(two.maps).containsExactly(2L);

        one.refusing = true;
        assertThatThrownBy(() -> await(cluster.publish(new Authority("test", 2), Samples.map(1, "default", "web"))))
                .hasMessageContaining("host one: its disk is full");
        one.refusing = false;
        room();
        assertThat(one.maps).isEqualTo(two.maps).containsExactly(2L, 1L);
    }

    @Test
    void aVolumeIsErasedOnlyOnTheWordOfEveryHostThatMayHaveIt() {
        var anywhere = new Plot("default", "a", null);
        var onTwo = new Plot("default", "c", "two");
        List<Plot> plots = List.of(anywhere, new Plot("default", "b", "one"), onTwo);
        assertThat(await(cluster.erase(AUTHORITY, plots))).isEqualTo(plots);

        connected = List.of(two);
        assertThat(await(cluster.erase(AUTHORITY, plots))).containsExactly(onTwo);
    }

    @Test
    void aHostThatLeftIsNotReadyUntilItReturns() {
        room();
        connected = List.of(two);
        assertThat(room().nodes()).extracting(Room.Node::ready).containsExactly(false, true);
        assertThat(await(cluster.list(AUTHORITY)).whole()).isFalse();

        connected = List.of(one, two);
        assertThat(room().nodes()).extracting(Room.Node::ready).containsExactly(true, true);
        assertThat(await(cluster.list(AUTHORITY)).whole()).isTrue();
    }

    @Test
    void aHostThatStaysAwayIsForgotten() {
        room();
        connected = List.of(two);
        room();

        now = now.plus(Roster.REMEMBERED).minusSeconds(1);
        assertThat(room().nodes()).extracting(Room.Node::name).containsExactly("one", "two");

        now = now.plusSeconds(1);
        assertThat(room().nodes()).extracting(Room.Node::name).containsExactly("two");
        assertThat(await(cluster.list(AUTHORITY)).speaksFor(berth("a", "one"))).isFalse();
    }

    @Test
    void namesAndUsageComeFromTheHostsThatAnswer() {
        one.running.add("a");
        two.running.add("b");
        one.hung = true;

        assertThat(await(cluster.berths(AUTHORITY))).containsExactly(berth("b", "two"));
        assertThat(await(cluster.usage(List.of(berth("a", "one"), berth("b", null), berth("c", "three")))))
                .extracting(Usage::uid)
                .containsExactly("b");
    }

    @Test
    void onlyTheLatestHostsThatLeftAreRemembered() {
        connected = IntStream.range(0, Roster.MOST_GONE + 50)
                .<Host>mapToObj(i -> new Box("box-" + i))
                .toList();
        room();
        connected = List.of(one);

        assertThat(room().nodes()).hasSize(Roster.MOST_GONE + 1);
    }

    @Test
    void withNoHostAnsweringPollsAndListingsFail() {
        one.hung = true;
        two.hung = true;
        assertThatThrownBy(this::room).hasMessageContaining("host one: no answer within 20ms");
        assertThatThrownBy(() -> await(cluster.list(AUTHORITY))).hasMessageContaining("no answer");

        connected = List.of();
        assertThatThrownBy(this::room).hasMessageContaining("no host is connected");
    }

    @Test
    void aHungHostFailsNoCallToAnother() {
        one.hung = true;

        assertThat(await(cluster.start(AUTHORITY, List.of(assignment("a", "one"), assignment("b", "two")))))
                .containsExactly(running("b"));
        Listing listing = await(cluster.list(AUTHORITY));
        assertThat(listing.sightings()).containsExactly(running("b"));
        assertThat(listing.speaksFor(berth("a", "one"))).isFalse();
        assertThat(listing.speaksFor(berth("b", "two"))).isTrue();
        assertThat(await(cluster.stop(AUTHORITY, List.of(berth("a", "one"), berth("b", "two")))))
                .containsExactly(shown("b", InstancePhase.STOPPED));
    }

    @Test
    void instancesWithoutANodeAreSpreadAndStayWhereTheyAre() {
        List<Assignment> many = IntStream.range(0, 40)
                .mapToObj(i -> assignment("web-" + i, null))
                .toList();
        await(cluster.start(AUTHORITY, many));
        assertThat(one.running).isNotEmpty().doesNotContainAnyElementsOf(two.running);
        assertThat(two.running).hasSize(40 - one.running.size()).isNotEmpty();

        var three = new Box("three");
        connected = List.of(one, two, three);

        assertThat(await(cluster.start(AUTHORITY, many))).hasSize(40);
        assertThat(three.running).isEmpty();
    }

    @Test
    void anInstanceWithoutANodeWaitsWhileAHostThatMayHaveItIsSilent() {
        one.running.add("a");
        one.hung = true;

        assertThat(await(cluster.start(AUTHORITY, List.of(assignment("a", null)))))
                .isEmpty();
        assertThat(two.running).isEmpty();
        assertThat(await(cluster.stop(AUTHORITY, List.of(berth("a", null))))).isEmpty();

        one.hung = false;
        assertThat(await(cluster.stop(AUTHORITY, List.of(berth("a", null)))))
                .containsExactly(shown("a", InstancePhase.STOPPED));
    }

    @Test
    void logsComeFromTheHostThatHasThem() {
        two.running.add("a");

        assertThat(await(cluster.logs(berth("a", null), 5))).isEqualTo(new Outcome.Ok<>("on two"));
        assertThat(await(cluster.logs(berth("a", "three"), 5)).<String>fold(text -> text, Problem::detail))
                .contains("three", "not connected");
    }

    private Room room() {
        return ((Probe.Healthy) await(cluster.poll())).room();
    }

    private static final class Box implements Host {
        final Set<String> running = new TreeSet<>();
        boolean hung;
        private final String name;

        private final List<Long> maps = new ArrayList<>();
        private List<RunKind> runs = List.of(RunKind.PROCESS);
        private List<Feature> supports = Feature.ALL;
        private boolean refusing;

        Box(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Future<Inventory> inventory() {
            return answer(() -> new Inventory(Resources.of(1000, 100), Resources.of(10, 1), runs, supports));
        }

        @Override
        public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
            return answer(() -> plots);
        }

        @Override
        public Future<Void> publish(Authority authority, NetworkMap map) {
            return refusing
                    ? Future.failedFuture("its disk is full")
                    : answer(() -> maps.add(map.sequence())).mapEmpty();
        }

        @Override
        public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
            return answer(() -> {
                assignments.forEach(each -> running.add(each.berth().uid()));
                return assignments.stream()
                        .map(each -> running(each.berth().uid()))
                        .toList();
            });
        }

        @Override
        public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
            return answer(() -> {
                berths.forEach(each -> running.remove(each.uid()));
                return berths.stream()
                        .map(each -> shown(each.uid(), InstancePhase.STOPPED))
                        .toList();
            });
        }

        @Override
        public Future<List<Sighting>> list(Authority authority) {
            return answer(() -> running.stream().map(Samples::running).toList());
        }

        @Override
        public Future<Outcome<String>> logs(Berth berth, int lines) {
            return answer(() -> running.contains(berth.uid())
                    ? new Outcome.Ok<>("on " + name)
                    : new Outcome.Refused<>(new Problem(ErrorCode.NOT_FOUND, "Not here.", "Look elsewhere.")));
        }

        @Override
        public Future<List<Berth>> berths(Authority authority) {
            return answer(() -> running.stream().map(uid -> berth(uid, null)).toList());
        }

        @Override
        public Future<List<Usage>> usage(List<Berth> berths) {
            return answer(() -> berths.stream()
                    .map(Berth::uid)
                    .filter(running::contains)
                    .map(uid -> new Usage(uid, new Cpu(1), new Bytes(1)))
                    .toList());
        }

        private <T> Future<T> answer(Supplier<T> answer) {
            return hung ? Promise.<T>promise().future() : Future.succeededFuture(answer.get());
        }
    }
}
