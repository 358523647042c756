package dev.muster.scenario;

import static dev.muster.scenario.Apps.components;
import static dev.muster.scenario.Apps.order;
import static dev.muster.scenario.Apps.part;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.application.Briefings;
import dev.muster.model.Application;
import dev.muster.model.Briefing;
import dev.muster.model.Confidential;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.PublishedValues;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BriefingTest {
    private final World world = World.withClusters("east");
    private final Apps shop = new Apps(world)
            .deploy("payload: {stage: live}, "
                    + components(
                            part("web", "payload: {theme: dark}"),
                            "{alias: mail, external: 'mail.example.com:25', exports: [user], payload: {user: shop}}",
                            "loner")
                    + ", groups: [{alias: shard, min: 2, " + components(part("db", "exports: [password]"), "api")
                    + order("none", "db, api") + "}]"
                    + order("none", "mail, shard, web"));

    @Test
    void aPartSeesWhatStartsBeforeItInItsOwnGroupInstanceAndFurtherOut() {
        publish("db", "password", "first");
        publish("db.2", "password", "second");

        assertThat(brief("api.2").dependencies()).containsOnlyKeys("db", "mail");
        assertThat(brief("api.2").dependencies().get("db").values()).containsExactly(Map.entry("password", "second"));
        assertThat(brief("api").dependencies().get("mail").values()).containsExactly(Map.entry("user", "shop"));
        assertThat(brief("web").dependencies().get("api").addresses()).hasSize(2);
        assertThat(brief("web").payload()).isEqualTo(Map.of("stage", "live", "theme", "dark"));
        assertThat(brief("loner").dependencies()).isEmpty();
        assertThat(world.database.events.toString()).doesNotContain("second");
        assertThat(world.database.all(Instance.class))
                .allMatch(instance -> instance.spec().version() == 1);
    }

    @Test
    void itsVersionChangesOnlyWithWhatItHoldsAndAddressesFollowAFailover() {
        String before = brief("api").version();
        publish("db.2", "password", "x");
        world.restartAfter(Duration.ZERO);
        assertThat(brief("api").version()).isEqualTo(before);

        world.cluster("west", "").link(Remote.Link.DOWN, "east").advanceSeconds(60);
        assertThat(brief("api").version()).isNotEqualTo(before);
        assertThat(brief("api").dependencies().get("db").addresses())
                .extracting(Briefing.Address::cluster)
                .containsExactly("west");
    }

    @Test
    void onlyExportedKeysCanBePublished() {
        assertThat(world.refused(new Command.Publish(
                                Apps.SHOP, "db", new PublishedValues(Map.of("other", new Confidential("x")))))
                        .detail())
                .contains("[password]");
    }

    @Test
    void aKeyOpensOnlyItsOwnApplicationCanBeRotatedAndDiesWithIt() {
        String id = shop.stored().uid();
        String first = keyOf("shop.web");
        world.accepted(World.put(Kind.APPLICATION, "other", components("web")));
        assertThat(List.of(opens(id, first), opens(id, keyOf("other.web")), opens("nobody", first)))
                .containsExactly(true, false, false);

        int before = shop.now();
        world.accepted(new Command.RotateKey(Apps.SHOP));
        String second = keyOf("shop.web");
        assertThat(List.of(opens(id, first), opens(id, second))).containsExactly(false, true);
        assertThat(shop.story(before, EventType.INSTANCE_SCHEDULED)).containsSubsequence("db", "api", "web");

        world.accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        assertThat(opens(id, second)).isFalse();
    }

    @Test
    void anApplicationOfTheSameNameInAnotherNamespaceIsAStranger() {
        publish("db", "password", "ours");
        world.cluster("other/west", "")
                .accepted(World.put(
                        Kind.APPLICATION,
                        "other/shop",
                        components(part("db", "exports: [password]"), "api") + order("none", "db, api")));
        Application twin =
                world.database.find(Application.class, World.key("other/shop")).orElseThrow();
        Briefing theirs = ((Outcome.Ok<Briefing>) Briefings.brief(world.situation(), twin, "api")).value();

        assertThat(opens(twin.uid(), keyOf("shop.web"))).isFalse();
        assertThat(theirs.dependencies().get("db").values()).isEmpty();
        assertThat(theirs.dependencies().get("db").addresses())
                .extracting(Briefing.Address::cluster)
                .containsExactly("west");
        String ours = world.instances("shop.db").get(0).key().name();
        assertThat(Briefings.instanceOf(world.situation().fleet(), twin, "db", ours))
                .isInstanceOf(Outcome.Refused.class);
    }

    private boolean opens(String id, String key) {
        return Briefings.admit(world.situation().fleet(), id, key) instanceof Outcome.Ok<Application>;
    }

    private String keyOf(String workload) {
        return world.remote("east")
                .running
                .get(world.instance(workload).uid())
                .assignment()
                .secrets()
                .values()
                .iterator()
                .next()
                .text();
    }

    private void publish(String part, String key, String value) {
        world.accepted(new Command.Publish(Apps.SHOP, part, new PublishedValues(Map.of(key, new Confidential(value)))));
    }

    private Briefing brief(String part) {
        return World.taken(Briefings.brief(world.situation(), shop.stored(), part));
    }
}
