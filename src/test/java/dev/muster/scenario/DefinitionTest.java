package dev.muster.scenario;

import static dev.muster.scenario.Apps.components;
import static dev.muster.scenario.Apps.order;
import static dev.muster.scenario.Apps.part;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.application.Definitions;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Group;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import dev.muster.model.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;

class DefinitionTest {
    private static final String RUN = "run: {process: {command: [one]}}";

    private final World world = World.withClusters("east")
            .global(Kind.COMPONENT, "mysql", RUN)
            .global(Kind.COMPONENT, "php", RUN)
            .global(Kind.GROUP, "inner", "components: [php, mysql]" + order("none", "cartridge.mysql, php"))
            .global(Kind.GROUP, "outer", "groups: [inner]");
    private final Apps shop = new Apps(world);

    @Test
    void membersThatAnApplicationLeavesOutGetTheirNamesAndAChangeReachesThem() {
        shop.deploy(
                "groups: [{group: outer, groups: [{group: inner, alias: site, min: 2, components: [{component: mysql, alias: db}]}]}]");
        assertThat(shop.stored().status().parts())
                .extracting(ApplicationStatus.Part::id)
                .containsExactly("outer", "outer#1", "site", "site#1", "db", "php", "site#2", "db.1.2", "php.1.2");
        assertThat(shop.phase()).isEqualTo(PartPhase.ACTIVE);

        world.global(Kind.COMPONENT, "php", RUN.replace("one", "two")).advanceSeconds(5);
        assertThat(world.instance("shop.php.1.2").spec().version()).isEqualTo(2);
        assertThat(world.instance("shop.db").spec().version()).isEqualTo(1);
    }

    @Test
    void whatIsInUseCannotBeDeleted() {
        shop.deploy("groups: [{group: outer}]");
        assertThat(world.refused(new Command.Delete(Kind.COMPONENT, World.key("php"), true))
                        .detail())
                .contains("application shop, group inner");

        world.accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        world.accepted(new Command.Delete(Kind.GROUP, World.key("outer"), false));
        assertThat(world.database.all(Group.class)).hasSize(1);
    }

    @Test
    void unknownNamesRepeatedAliasesAndCyclesAreRefusedWithThePath() {
        assertThat(refusal("groups: [{alias: g, components: [{component: nope}]}]"))
                .contains("spec.groups[0].components[0].component", "shop -> g -> nope");
        assertThat(refusal(components("php") + ", groups: [{group: outer}]"))
                .contains("shop -> php and shop -> outer -> inner -> php");
        assertThat(refusal(components("a", "b", "c") + order("none", "a, b", "b, c, a")))
                .contains("a -> b -> c -> a");
        assertThat(refusal(components("a") + order("none", "a, z"))).contains("\"z\", which is no member of shop");
        assertThat(refusal("groups: [{group: inner, " + components("x") + "}]")).contains("is not in Group inner");
        assertThat(refusal(components(
                        part("a", "run: {process: {command: [x]}, restart: never}, max: 2, autoscale: {cpu: 50}"))))
                .contains("spec.components[0].autoscale");
        assertThat(refusal("groups: [{alias: g, max: 1000, " + components("a", "b") + "}]"))
                .contains("at most 1000");
        assertThat(world.refused(World.put(Kind.GROUP, "inner", "groups: [outer]"))
                        .detail())
                .contains("inner -> outer -> inner");
        assertThat(world.refused(World.put(Kind.GROUP, "g", "components: [nope]"))
                        .detail())
                .contains("g -> nope");
    }

    @Test
    void aCycleAmongTheNewGroupsOfOneApplyIsFound() {
        List<Resource> groups = List.of(
                World.document(Kind.GROUP, "a", "", "groups: [b]"), World.document(Kind.GROUP, "b", "", "groups: [a]"));
        assertThat(Definitions.checker(world.situation().fleet().library(), groups)
                        .apply(groups.get(0))
                        .orElseThrow()
                        .detail())
                .contains("a -> b -> a");
    }

    @Test
    void aGroupMayGetAheadOfItsApplicationAndMayNotBreakIt() {
        shop.deploy(components("cache") + ", groups: [{group: inner}]");
        assertThat(world.accepted(World.put(Kind.GROUP, "inner", "components: [php, mysql]" + order("none", "db, php")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("\"db\"");

        world.global(Kind.COMPONENT, "cache", RUN);
        assertThat(world.refused(World.put(Kind.GROUP, "inner", "components: [php, cache]"))
                        .detail())
                .contains("would break application shop");
    }

    @Test
    void aChangeOfAComponentThatIsRefusedLeavesNoTrace() {
        shop.deploy("components: [{component: php}]");
        Application before = shop.stored();
        int events = shop.now();

        String withSecret = "run: {process: {command: [two]}, env: [{name: P, secret: {name: absent, key: value}}]}";
        assertThat(world.refused(World.put(Kind.COMPONENT, "php", withSecret)).detail())
                .contains("In component php", "Secret absent");
        assertThat(world.eventTypes().subList(events, shop.now())).isEmpty();
        assertThat(shop.stored()).isEqualTo(before);
    }

    @Test
    void tiersOfLabelsThatNoClusterHasPlaceAnywhereWithAWarning() {
        String spec = components(part("a", "placement: {tiers: [{where: {anyLabel: [rack-1]}}]}"));
        assertThat(world.accepted(Apps.put(spec)).warnings())
                .singleElement()
                .asString()
                .contains("rack-1", "anywhere");
        assertThat(world.runningOn("shop.a")).containsExactly("east");

        world.cluster("west", "rack-1: ''", "").accepted(Apps.put(spec));
        assertThat(world.advanceSeconds(5).runningOn("shop.a")).containsExactly("west");
    }

    private String refusal(String spec) {
        return world.refused(Apps.put(spec)).detail();
    }
}
