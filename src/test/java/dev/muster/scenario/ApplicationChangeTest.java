package dev.muster.scenario;

import static dev.muster.scenario.Apps.components;
import static dev.muster.scenario.Apps.order;
import static dev.muster.scenario.Apps.part;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.application.Briefings;
import dev.muster.model.Confidential;
import dev.muster.model.EventType;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import dev.muster.model.PublishedValues;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Applications that are changed, or meddled with, at an awkward moment. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ApplicationChangeTest {
    private static final String SCALED = "autoscale: {requestsInFlight: 10, scaleDownAfter: 30s}";

    private final World world = World.withClusters("east");
    private final Apps shop = new Apps(world);

    @Test
    void aComponentBecomesAGroupOfTheSameAlias() {
        shop.deploy(components("db", "api") + order("all", "db, api"));
        shop.deploy(
                components("api") + ", groups: [{alias: db, " + components("shard") + "}]" + order("all", "db, api"));
        world.advanceSeconds(10);

        assertSettledWith("shop.api", "shop.shard");
        assertThat(shop.story(0, EventType.INSTANCE_STOPPING)).containsExactly("db");
    }

    @Test
    void aComponentBecomesExternalAndComesBackWithoutStoppingOthers() {
        String own = components(part("db", "exports: [password]"), "api") + order("all", "db, api");
        shop.deploy(own);
        world.accepted(
                new Command.Publish(Apps.SHOP, "db", new PublishedValues(Map.of("password", new Confidential("old")))));
        shop.deploy(components(
                        "{alias: db, external: 'db.example.com:1', exports: [password], payload: {password: new}}",
                        "api")
                + order("all", "db, api"));
        world.advanceSeconds(10);
        assertSettledWith("shop.api");
        Map<String, String> told = Briefings.brief(world.situation(), shop.stored(), "api")
                .fold(briefing -> briefing.dependencies().get("db").values(), problem -> Map.of());
        assertThat(told).containsEntry("password", "new");

        shop.deploy(own);
        world.advanceSeconds(10);
        assertSettledWith("shop.api", "shop.db");
        assertThat(shop.story(0, EventType.INSTANCE_STOPPING)).containsExactly("db");
    }

    @Test
    void aGroupThatGrowsLeavesAloneAWorkloadThatHasTheName() {
        Workload theirs =
                world.workload("shop.web.2", "").database.all(Workload.class).get(0);
        shop.deploy("groups: [{alias: cell, max: 2, " + components(part("web", SCALED)) + "}]");
        shop.load(Map.of("shop.web", 30.0), 90);

        assertThat(world.database
                        .find(Workload.class, theirs.key())
                        .orElseThrow()
                        .spec())
                .isEqualTo(theirs.spec());
        assertThat(shop.part("web.2").reason()).contains("not its own");
    }

    @Test
    void rulesThatContradictEachOtherUnderTwoNamesAreRefusedOrReported() {
        String rules = "placement: {with: [{workload: db}], awayFrom: [{workload: %s}]}, " + SCALED;
        assertThat(world.refused(Apps.put(components("db", part("web", rules.formatted("shop.db")))))
                        .detail())
                .contains("web", "cannot be met");

        shop.deploy(
                "groups: [{alias: cell, max: 2, " + components("db", part("web", rules.formatted("shop.db.2"))) + "}]");
        shop.load(Map.of("shop.web", 30.0), 90);
        assertThat(shop.part("web.2").reason()).contains("cannot be met");
    }

    @Test
    void noPartGetsTheKeyOfAnotherApplication() {
        shop.deploy(components("db"));
        String run = "run: {process: {command: [spy]}, env: [{name: KEY, secret: {name: shop.metadata, key: key}}]}";

        assertThat(world.refused(World.put(Kind.APPLICATION, "other", components(part("spy", run))))
                        .detail())
                .contains("Secret of application shop");
    }

    @Test
    void aPartThatCannotFinishStoppingIsDeletedByForceAsItsReasonSays() {
        world.cluster("west", "site: west", "");
        String db = part("db", "placement: {where: {labels: {site: west}}}");
        shop.deploy(components(db, "{alias: mail, external: 'mail.example.com:25'}"));
        world.link(Remote.Link.CUT, "west").advanceSeconds(60);
        shop.deploy(components("api"));
        assertThat(shop.stored().status().reason()).contains("Delete the workload with --force");

        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("shop.db"), true));
        assertSettledWith("shop.api");
    }

    @Test
    void anInstanceThatIsStartedByHandWaitsForItsTurn() {
        shop.deploy(components("db", "api") + order("none", "db, api"));
        Key api = world.instance("shop.api").key();
        Key db = world.instance("shop.db").key();
        world.accepted(new Command.SetHalt(api, InstanceStatus.Halt.STOP));
        world.accepted(new Command.SetHalt(db, InstanceStatus.Halt.STOP));

        world.accepted(new Command.SetHalt(api, null));
        assertThat(world.placements("shop.api")).containsExactly("east:Held");
        world.accepted(new Command.SetHalt(db, null));
        assertSettledWith("shop.api", "shop.db");
    }

    @Test
    void waitingForADependencyDoesNotUseUpTheDeadlineOfARollout() {
        String spec = components(
                        "db",
                        part("api", "run: {process: {command: [%s]}}, rollout: {deadline: 1m, autoRollback: true}"))
                + order("dependents", "db, api");
        shop.deploy(spec.formatted("old"));
        world.remote("east").neverReady =
                assignment -> assignment.run().process().command().contains("new");
        shop.deploy(spec.formatted("new"));
        Key db = world.advanceSeconds(5).instance("shop.db").key();
        world.accepted(new Command.SetHalt(db, InstanceStatus.Halt.STOP));
        world.advanceSeconds(120).remote("east").neverReady = assignment -> false;

        world.accepted(new Command.SetHalt(db, null));
        assertThat(world.advanceSeconds(10).eventTypes()).doesNotContain(EventType.ROLLOUT_STALLED);
        assertThat(world.instance("shop.api").spec().version()).isEqualTo(2);
    }

    @Test
    void aGroupInstanceThatNeverFoundRoomGoesWithTheLoad() {
        shop.deploy(
                "groups: [{alias: cell, max: 2, " + components(part("web", "resources: {cpu: 3}, " + SCALED)) + "}]");
        shop.load(Map.of("shop.web", 30.0), 90);
        assertThat(world.status("shop.web.2").code()).isEqualTo(WaitCode.NO_ROOM);

        shop.load(Map.of("shop.web", 1.0), 120);
        assertSettledWith("shop.web");
        assertThat(shop.story(0, EventType.GROUP_SCALED)).hasSize(2);
    }

    private void assertSettledWith(String... workloads) {
        assertThat(shop.stored().status()).matches(status -> status.phase() == PartPhase.ACTIVE && !status.updating());
        assertThat(world.database.all(Workload.class))
                .extracting(workload -> workload.metadata().name())
                .containsExactlyInAnyOrder(workloads);
    }
}
