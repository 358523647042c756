package dev.muster.scenario;

import static dev.muster.scenario.Apps.components;
import static dev.muster.scenario.Apps.order;
import static dev.muster.scenario.Apps.part;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.model.Assignment;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.PartPhase;
import dev.muster.model.Resource;
import dev.muster.model.SecretKey;
import dev.muster.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplicationTest {
    private static final String TIERS = components("web", "api", "db", "cron");

    private final World world = World.withClusters("east");
    private final Remote east = world.remote("east");
    private final Apps shop = new Apps(world);

    @Test
    void anApiWaitsForItsDatabaseToBeReadyAndSaysSo() {
        east.neverReady = assignment -> assignment.workload().equals("shop.db");
        shop.deploy(TIERS + order("none", "db, api, web"));
        world.advanceSeconds(600);

        assertThat(east.started).extracting(Assignment::workload).containsExactlyInAnyOrder("shop.db", "shop.cron");
        assertThat(world.placements("shop.api")).containsExactly("east:Held");
        assertThat(shop.part("api").reason()).isEqualTo("Waiting for db to be active.");
        assertThat(world.status("shop.web").reason()).isEqualTo("Waiting for api to be active.");
        assertThat(shop.stored().status().reason()).startsWith("db is Starting.");

        east.neverReady = assignment -> false;
        world.advanceSeconds(10);
        assertThat(shop.story(0, EventType.COMPONENT_ACTIVE, EventType.APPLICATION_ACTIVE))
                .containsExactly("cron", "db", "api", "web", "shop");
        assertThat(shop.story(0, EventType.COMPONENT_CREATED)).hasSize(4);
        assertThat(world.accepted(Apps.put(TIERS + order("none", "db, api, web")))
                        .effect())
                .isEqualTo(Reply.Effect.UNCHANGED);
    }

    @Test
    void itsCreationNamesItsPartsAndEachInstanceIsToldOnlyFourThings() {
        shop.deploy(components(
                part("web", "hostName: shop.example.com"), "{alias: mail, external: 'mail.example.com:25'}"));

        Event.Data created = world.database.events.stream()
                .filter(event -> event.type() == EventType.APPLICATION_CREATED)
                .findFirst()
                .orElseThrow()
                .data();
        assertThat(List.of(created.workloads(), created.aliases(), created.hostNames()))
                .containsExactly(List.of("shop.web"), List.of("web", "mail"), List.of("shop.example.com"));
        Assignment web = east.started.get(0);
        assertThat(web.run().env())
                .extracting(web::valueOf)
                .containsExactly(
                        "http://127.0.0.1/metadata/v1",
                        shop.stored().uid(),
                        web.reveal(new SecretKey("shop.metadata", "key")),
                        "web");
        assertThat(shop.phase()).isEqualTo(PartPhase.ACTIVE);
    }

    @Test
    void itIsAdmittedWholeOrNotAtAll() {
        world.cluster("west", "");
        String three = components(
                part("a", "resources: {cpu: 3}"), part("b", "resources: {cpu: 3}"), part("c", "resources: {cpu: 2}"));
        int before = world.database.rowsWritten;

        assertThat(world.refused(Apps.put(three)).detail())
                .contains("does not fit as a whole", "shop.c", "beside 2 other parts");
        assertThat(world.database.rowsWritten).isEqualTo(before);

        String fits = components(part("a", "resources: {cpu: 1}, min: 2"), part("b", "resources: {cpu: 3}, min: 2"));
        List<Outcome<Reply>> replies =
                world.atOnce(List.of(Apps.put(fits), World.put(Kind.APPLICATION, "rival", fits)), Terms.of("test"));
        assertThat(replies).filteredOn(Outcome.Ok.class::isInstance).hasSize(1);
        assertThat(world.database.all(Instance.class)).hasSize(4);
    }

    @Test
    void theQuotaCountsAllItsPartsTogether() {
        world.global(Kind.NAMESPACE, "default", "quota: {instances: 3}");
        assertThat(world.refused(Apps.put(TIERS)).detail()).contains("allows 3 instances", "asks for 4 instances more");
    }

    @Test
    void partsThatNameEachOtherAreKeptTogetherOrApart() {
        world.cluster("west", "").cluster("north", "");
        shop.deploy(components(
                part("cache", "placement: {with: [{workload: db}]}"),
                part("standby", "placement: {awayFrom: [{workload: db}]}"),
                "db"));

        assertThat(world.runningOn("shop.cache"))
                .isEqualTo(world.runningOn("shop.db"))
                .isNotEqualTo(world.runningOn("shop.standby"));
        assertThat(shop.phase()).isEqualTo(PartPhase.ACTIVE);
    }

    @Test
    void itIsRemovedInReverseOrderWithItsKey() {
        shop.deploy(TIERS.replace("delay: 0s", "delay: 5s") + order("none", "db, api, web"));
        int before = shop.now();
        world.accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        assertThat(shop.part("db").reason()).matches("Waiting for (api|web) to stop.");
        world.advanceSeconds(7).restartAfter(Duration.ZERO).advanceSeconds(30);

        assertThat(shop.story(before, EventType.INSTANCE_STOPPING, EventType.INSTANCE_STOPPED))
                .filteredOn(part -> !part.equals("cron"))
                .containsExactly("web", "web", "api", "api", "db", "db");
        assertThat(shop.story(before, EventType.COMPONENT_TERMINATED, EventType.APPLICATION_TERMINATED))
                .hasSize(5)
                .endsWith("api", "db", "shop");
        assertThat(world.database.snapshot().resources())
                .extracting(Resource::kind)
                .containsOnly(Kind.SCHEDULER, Kind.CLUSTER);
    }

    @Test
    void anUpdateGoesInOrderAndWhatLeftIsRemovedLast() {
        east.startDelay = Duration.ofSeconds(3);
        shop.deploy(TIERS + order("all", "db, api, web"));
        world.advanceSeconds(30);
        int before = shop.now();

        shop.deploy(components("web", "api", "db").replace("[one]", "[two]") + order("all", "db, api, web"));
        assertThat(shop.stored().status().updating()).isTrue();
        world.always(() -> assertThat(shop.phase()).isEqualTo(PartPhase.ACTIVE)).advanceSeconds(40);

        assertThat(shop.story(before, EventType.INSTANCE_SCHEDULED, EventType.INSTANCE_STOPPING))
                .containsSubsequence("db", "api", "web", "cron")
                .hasSize(7);
        assertThat(shop.story(before, EventType.COMPONENT_TERMINATING, EventType.COMPONENT_TERMINATED))
                .containsExactly("cron", "cron");
        assertThat(shop.stored().status().updating()).isFalse();
    }

    @Test
    void aRaisedMinimumOrANewPartIsNoFailure() {
        shop.deploy(components("db", "api") + order("all", "db, api"));
        east.startDelay = Duration.ofSeconds(3);
        east.running.replaceAll((uid, copy) -> new Remote.Copy(copy.assignment(), Instant.EPOCH));

        shop.deploy(components(part("db", "min: 3"), "api", "web") + order("all", "db, api, web"));
        world.advanceSeconds(30);

        assertThat(shop.phase()).isEqualTo(PartPhase.ACTIVE);
        assertThat(shop.story(0, EventType.INSTANCE_STOPPING, EventType.COMPONENT_INACTIVE))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"none, ''", "dependents, web api", "all, web api cron"})
    void whenTheClusterOfAPartIsLostItsBehaviourSaysWhatStops(String behaviour, String stopped) {
        world.cluster("west", "");
        String pinned = "placement: {where: {cluster: [east]}}";
        world.cluster("north", "price: 9");
        shop.deploy(components(
                        part("web", pinned),
                        part("api", pinned),
                        part("cron", pinned),
                        part("db", "placement: {where: {cluster: [west, north]}}"))
                + order(behaviour, "db, api, web"));
        world.remote("north").startDelay = Duration.ofSeconds(20);
        int before = shop.now();

        world.link(Remote.Link.CUT, "west").advanceSeconds(30);
        assertThat(shop.phase()).isEqualTo(PartPhase.INACTIVE);
        assertThat(shop.story(before, EventType.INSTANCE_STOPPING))
                .as("before the failover delay")
                .isEmpty();
        world.advanceSeconds(25);
        List<String> expected = stopped.isEmpty() ? List.of() : List.of(stopped.split(" "));
        assertThat(shop.story(before, EventType.INSTANCE_STOPPED)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(shop.story(before, EventType.INSTANCE_STOPPED))
                .filteredOn(part -> !part.equals("cron"))
                .isEqualTo(
                        expected.stream().filter(part -> !part.equals("cron")).toList());
        assertThat(world.runningOn("shop.api")).hasSize(stopped.isEmpty() ? 1 : 0);

        world.advanceSeconds(30);
        assertThat(shop.story(before, EventType.COMPONENT_ACTIVE, EventType.APPLICATION_ACTIVE))
                .filteredOn(part -> !part.equals("cron"))
                .isEqualTo(stopped.isEmpty() ? List.of("db", "shop") : List.of("db", "api", "web", "shop"));
        assertThat(shop.story(before, EventType.COMPONENT_INACTIVE, EventType.APPLICATION_INACTIVE))
                .containsExactly("db", "shop");
    }

    @Test
    void aFailureDeepInAGroupReachesTheScopesAroundIt() {
        shop.deploy(components("web") + ", groups: [{alias: back, " + components("db", "api") + order("none", "db, api")
                + "}]" + order("dependents", "back, web"));
        int before = shop.now();

        east.neverReady = assignment -> assignment.workload().equals("shop.db");
        world.advanceSeconds(10);

        assertThat(shop.story(before, EventType.COMPONENT_INACTIVE, EventType.GROUP_INSTANCE_INACTIVE))
                .containsExactly("db", "back#1");
        assertThat(shop.story(before, EventType.INSTANCE_STOPPED)).containsExactly("web");
        east.neverReady = assignment -> false;
        assertThat(world.advanceSeconds(10).servingOn("shop.web")).hasSize(1);
    }

    @Test
    void aFailoverKeepsTheOrderAndAHeldOneStopsNothing() {
        shop.deploy(components("db", "api") + order("none", "db, api"));
        world.cluster("west", "").remote("west").startDelay = Duration.ofSeconds(30);
        world.link(Remote.Link.DOWN, "east").advanceSeconds(50);
        assertThat(world.placements("shop.api")).containsExactly("east:Lost", "west:Held");
        assertThat(world.advanceSeconds(70).servingOn("shop.api")).containsExactly("west");

        var other = new Apps(World.withClusters("a", "b", "c", "d"));
        other.deploy(components(
                        part("db", "placement: {where: {cluster: [a]}}"),
                        part("api", "placement: {where: {cluster: [d]}}"))
                + order("all", "db, api"));
        assertThat(other.world()
                        .link(Remote.Link.CUT, "a", "b", "c")
                        .advanceSeconds(600)
                        .servingOn("shop.api"))
                .containsExactly("d");
        assertThat(other.story(0, EventType.INSTANCE_STOPPING)).isEmpty();
    }

    @Test
    void aJobIsActiveOnceItHasSucceeded() {
        shop.deploy(components(part("migrate", "run: {process: {command: [up]}, restart: never}"), "api")
                + order("all", "migrate, api"));
        assertThat(world.advanceSeconds(20).runningOn("shop.api")).isEmpty();

        east.exit = assignment -> 0;
        world.advanceSeconds(20);
        assertThat(shop.phase()).isEqualTo(PartPhase.ACTIVE);
    }

    @Test
    void itsWorkloadsAndItsSecretTakeNoCommands() {
        shop.deploy(components("web"));

        assertThat(
                        Stream.of(
                                new Command.Scale(World.key("shop.web"), 2),
                                new Command.Delete(Kind.WORKLOAD, World.key("shop.web"), true),
                                World.put("shop.web.2", ""),
                                new Command.Delete(Kind.SECRET, World.key("shop.metadata"), false),
                                World.put(
                                        "spy",
                                        "run: {process: {command: [x]}, env: [{name: K, secret: {name: shop.metadata, key: key}}]}")))
                .allMatch(command -> world.refused(command).detail().contains("application shop"));
    }

    @Test
    void byForceItGoesThoughItsClusterIsOut() {
        shop.deploy(TIERS);
        world.link(Remote.Link.CUT, "east")
                .advanceSeconds(20)
                .accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        assertThat(shop.phase()).isEqualTo(PartPhase.TERMINATING);

        world.accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, true));
        assertThat(world.database.all(Workload.class)).isEmpty();
        assertThat(world.link(Remote.Link.UP, "east").advanceSeconds(20).remote("east").running)
                .isEmpty();
    }
}
