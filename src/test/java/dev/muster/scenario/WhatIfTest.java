package dev.muster.scenario;

import static dev.muster.scenario.Questions.ask;
import static dev.muster.scenario.Questions.draining;
import static dev.muster.scenario.Questions.losing;
import static dev.muster.scenario.Questions.supposing;
import static dev.muster.scenario.World.key;
import static dev.muster.scenario.World.taken;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.Command;
import dev.muster.core.rehearsal.Drill;
import dev.muster.core.rehearsal.EveryLoss;
import dev.muster.core.rehearsal.Rehearsal;
import dev.muster.format.Json;
import dev.muster.model.ErrorCode;
import dev.muster.model.FailureDomain;
import dev.muster.model.Impact;
import dev.muster.model.Kind;
import dev.muster.model.LossRanking;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Role;
import dev.muster.model.WaitCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WhatIfTest {
    private static final String CHEAPEST = "placement: {prefer: {price: 1}}";
    private static final Principal SHOP = new Principal("shop", "shop", Role.VIEWER, List.of("shop"), null);

    /** All work goes to the first while that has room. */
    private final World world = new World()
            .cluster("cheap", "rack: r1", "region: eu, zones: [eu-a, eu-b], operator: 'Acme, Inc.', price: 0.1")
            .cluster("dear", "region: us, price: 0.3");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cluster=cheap",
                "cluster=default/cheap",
                "region=eu",
                "zone=eu-b",
                "zone=eu-a,eu-b",
                "operator=Acme, Inc.",
                "label:rack=r1",
                "label=rack=r1"
            })
    void aLossMovesTheWorkAndChangesTheCost(String choice) {
        world.workload("web", "replicas: 1, resources: {cpu: 2}, " + CHEAPEST);

        Impact impact = ask(world, losing(choice));

        assertThat(impact.lost()).containsExactly(new Impact.Struck("default", "cheap", 1));
        assertThat(impact.moves()).containsExactly(new Impact.Move(key("cheap"), key("dear"), 1));
        assertThat(impact.interrupted()).containsExactly(key("web"));
        assertThat(impact.cost()).isEqualTo(new Impact.Cost(0.2, 0.6));
        assertThat(impact.cost().change()).isEqualTo(0.4);
        assertThat(impact.verdict()).isEqualTo("Survivable: 1 instance would move.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            failover: {mode: atMostOne}                                                 | AWAITING_RELEASE
            failover: {mode: never}                                                     | PINNED
            run: {container: {image: db}, volumes: [{name: data, path: /data}]}         | PINNED
            placement: {where: {region: [eu]}}                                          | NO_ROOM
            """)
    void whatMayNotOrCannotMoveSaysWhy(String spec, WaitCode code) {
        world.workload("db", spec + (spec.contains("placement") ? "" : ", " + CHEAPEST));

        Impact impact = ask(world, losing("region=eu"));

        assertThat(impact.survivable()).isFalse();
        assertThat(impact.moves()).isEmpty();
        assertThat(impact.unplaced())
                .extracting(Impact.Unplaced::workload, Impact.Unplaced::missing, Impact.Unplaced::code)
                .containsExactly(tuple("db", 1, code));
        assertThat(impact.unplaced().get(0).reason()).contains("cluster cheap is");
    }

    @Test
    void aWorkloadOnEachClusterSurvivesWhileItRunsSomewhere() {
        world.workload("probe", "per: cluster");

        Impact one = ask(world, losing("region=eu"));

        assertThat(one.survivable()).isTrue();
        assertThat(one.unplaced()).extracting(Impact.Unplaced::tolerated).containsExactly(true);
        assertThat(ask(world, losing("region=eu", "region=us")).survivable()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cluster", "node"})
    void aDrainMayStopAWorkloadThatRunsEverywhereWhileSomeOfItIsLeft(String per) {
        world.workload("probe", "per: " + per);

        Impact one = ask(world, draining("region=eu"));
        Impact all = ask(world, draining("region=eu,us"));

        assertThat(one.totals().stopped()).isEqualTo(1);
        assertThat(one.survivable()).isTrue();
        assertThat(all.totals().stopped()).isEqualTo(2);
        assertThat(all.verdict()).isEqualTo("Not survivable: 2 replicas of 1 workload would have no place.");
        assertThat(all.unplaced())
                .extracting(Impact.Unplaced::workload, Impact.Unplaced::ready, Impact.Unplaced::code)
                .containsExactly(tuple("probe", 0, WaitCode.NO_ROOM));
        assertThat(ask(world, supposing(List.of("region=us"), List.of("region=eu"), false, List.of(), List.of()))
                        .survivable())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "0, true"})
    void aDrainIsJudgedByWhatRunsOnceTheDocumentsAreApplied(int replicas, boolean survivable) {
        String spec = "per: cluster, placement: {where: {region: [eu]}}, replicas: ";
        world.workload("probe", spec + (1 - replicas));
        Resource next = ((Command.Put) World.put("probe", spec + replicas)).resource();

        Impact impact = ask(world, supposing(List.of(), List.of("region=eu"), false, List.of(), List.of(next)));

        assertThat(impact.survivable()).isEqualTo(survivable);
    }

    @ParameterizedTest
    @CsvSource({"3, 0", "4, 1"})
    void aRolloutWithNoRoomToFinishIsWarnedOf(int replicas, int warnings) {
        String spec = "replicas: " + replicas + ", placement: {where: {region: [eu]}}";
        world.workload("web", spec);
        Resource next = ((Command.Put) World.put("web", spec + ", run: {process: {command: [newer]}}")).resource();

        Impact impact = ask(world, supposing(List.of(), List.of(), false, List.of(), List.of(next)));

        assertThat(impact.survivable()).isTrue();
        assertThat(impact.warnings())
                .hasSize(warnings)
                .allSatisfy(warning -> assertThat(warning).contains("web", "its rollout would not finish"));
    }

    @Test
    void aLossOfMostClustersIsHeldUnlessItIsResumed() {
        world.cluster("b", "region: eu, price: 1")
                .cluster("c", "region: eu, price: 1")
                .workload("web", CHEAPEST);

        Impact held = ask(world, losing("region=eu"));
        Impact resumed = ask(world, supposing(List.of("region=eu"), List.of(), true, List.of(), List.of()));

        assertThat(held.failoverHeld()).isTrue();
        assertThat(held.survivable()).isFalse();
        assertThat(held.unplaced()).extracting(Impact.Unplaced::code).containsExactly(WaitCode.FAILOVER_HELD);
        assertThat(resumed.survivable()).isTrue();
        assertThat(resumed.moves()).containsExactly(new Impact.Move(key("cheap"), key("dear"), 1));
    }

    @Test
    void aLongDelaySilencesNoClusterThatReportsOnItself() {
        world.workload("web", "failover: {after: 24h}, " + CHEAPEST)
                .cluster("own", "provider: external, heartbeat: 5s, price: 0.2");

        assertThat(ask(world, losing("region=eu")).moves())
                .containsExactly(new Impact.Move(key("cheap"), key("own"), 1));
    }

    @ParameterizedTest
    @CsvSource({"none, ''", "dependents, web", "all, db web"})
    void anApplicationStopsAsItsTerminationBehaviourSays(String behaviour, String stopped) {
        new Apps(world)
                .deploy(Apps.components(
                                Apps.part("db", "placement: {where: {region: [eu]}}"),
                                Apps.part("web", "placement: {where: {region: [us]}}"))
                        + Apps.order(behaviour, "db, web"));

        Impact impact = ask(world, losing("region=eu"));

        assertThat(impact.survivable()).isFalse();
        assertThat(impact.applications()).singleElement().satisfies(shop -> {
            assertThat(shop.recovers()).isFalse();
            assertThat(String.join(" ", shop.stoppedParts().stream().sorted().toList()))
                    .isEqualTo(stopped);
        });
        assertThat(impact.totals().stopped()).isEqualTo(stopped.isEmpty() ? 0 : 1);
    }

    @Test
    void anApplicationThatStartsAgainIsNamedAndSurvives() {
        new Apps(world)
                .deploy(Apps.components(
                                Apps.part("db", CHEAPEST), Apps.part("web", "placement: {where: {region: [us]}}"))
                        + Apps.order("dependents", "db, web"));

        Impact impact = ask(world, losing("region=eu"));

        assertThat(impact.survivable()).isTrue();
        assertThat(impact.applications())
                .extracting(Impact.Stoppage::recovers, Impact.Stoppage::stoppedParts)
                .containsExactly(tuple(true, List.of("web")));
    }

    @Test
    void aDrainInterruptsNothingAndNamesWhatCannotLeave() {
        world.workload("web", CHEAPEST).workload("db", "failover: {mode: never}, " + CHEAPEST);

        Impact impact = ask(world, draining("region=eu"));

        assertThat(impact.workloadMoves())
                .containsExactly(new Impact.WorkloadMove("default", "web", key("cheap"), key("dear"), 1));
        assertThat(impact.interrupted()).isEmpty();
        assertThat(impact.unplaced())
                .extracting(Impact.Unplaced::workload, Impact.Unplaced::code)
                .containsExactly(tuple("db", WaitCode.PINNED));
        assertThat(impact.survivable()).isFalse();
    }

    @Test
    void anAddedClusterTakesWhatHadNoPlaceAndAnAppliedWorkloadMayBeRefused() {
        world.workload("web", "replicas: 2, placement: {where: {region: [eu]}}");
        Resource spare = World.document(Kind.CLUSTER, "spare", "", "provider: fake, region: eu, capacity: {cpu: 2}");
        Resource huge = ((Command.Put) World.put("huge", "replicas: 50")).resource();
        Resource small = ((Command.Put) World.put("small", "placement: {where: {region: [us]}}")).resource();

        Impact helped =
                ask(world, supposing(List.of("cluster=cheap"), List.of(), false, List.of(spare), List.of(small)));
        Impact refused =
                ask(world, supposing(List.of(), List.of(), false, List.of(world.storedCluster("dear")), List.of(huge)));

        assertThat(helped.survivable()).isTrue();
        assertThat(helped.moves()).containsExactly(new Impact.Move(key("cheap"), key("spare"), 2));
        assertThat(helped.changes()).containsExactly(new Impact.Change("default", "small", key("dear"), 1, 0));
        assertThat(refused.survivable()).isFalse();
        assertThat(refused.refused())
                .extracting(item -> item.problem().code())
                .containsExactly(ErrorCode.ALREADY_EXISTS, ErrorCode.NO_ROOM);
    }

    @Test
    void whatWaitsAlreadyIsNotBlamedOnTheLoss() {
        world.workload("waits", "placement: {where: {region: [mars]}, whenFull: wait}");

        assertThat(ask(world, losing("region=eu")).verdict()).isEqualTo("Survivable: nothing would move.");
    }

    @Test
    void aValueThatMatchesNothingIsRefused() {
        assertThat(ask(world, Principal.ADMINISTRATOR, losing("region=eu,mars")).fold(Json::show, Problem::detail))
                .isEqualTo("lose[0] matches no cluster with region=mars.");
    }

    @Test
    void listsAreCutAndTheirTotalsAreNot() {
        world.workload("a", CHEAPEST).workload("b", CHEAPEST).workload("c", CHEAPEST);

        Impact impact = taken(new Drill(world.rehearsal(), Principal.ADMINISTRATOR, losing("region=eu")).run(2));

        assertThat(impact.workloadMoves()).hasSize(2);
        assertThat(impact.totals().workloadMoves()).isEqualTo(3);
    }

    @Test
    void everyLossIsRankedWorstFirst() {
        world.cluster("idle", "region: asia, price: 9")
                .cluster("nowhere", "price: 9")
                .workload("web", "replicas: 1, " + CHEAPEST)
                .workload("db", "placement: {where: {region: [us]}}");

        LossRanking ranking = taken(Questions.each(world, Principal.ADMINISTRATOR, "region"));

        assertThat(ranking.losses())
                .extracting(LossRanking.Loss::loss, LossRanking.Loss::survivable)
                .containsExactly(tuple("region=us", false), tuple("region=eu", true), tuple("region=asia", true));
        assertThat(ranking.survivable()).isFalse();
        assertThat(ranking.warnings()).containsExactly("Clusters that have no region were never lost: 1.");
    }

    @Test
    void anAnswerThatIsCutShortNeverPassesForSurvivable() {
        EveryLoss losses =
                taken(EveryLoss.of(world::rehearsal, Principal.ADMINISTRATOR, losing(), FailureDomain.CLUSTER));
        losses.tryNext();
        var hurried = new Rehearsal(
                world.database.snapshot(),
                world.situation().policy(),
                world.situation().now(),
                () -> true);

        assertThat(losses.ranking(10))
                .extracting(LossRanking::survivable, LossRanking::tried, LossRanking::total)
                .containsExactly(false, 1, 2);
        assertThat(taken(new Drill(hurried, Principal.ADMINISTRATOR, losing("region=eu")).run(10)))
                .extracting(Impact::survivable, Impact::complete)
                .containsExactly(false, false);
    }

    @Test
    void aGuestIsToldOfItsOwnWorkAlone() {
        world.cluster(
                        "platform/common",
                        "rack: secret",
                        "region: eu, price: 0.01, sharedWith: ['*'], hostAccess: ['*']")
                .workload("theirs", CHEAPEST)
                .workload("shop/ours", "");

        Impact impact = taken(ask(world, SHOP, losing("region=eu")));

        assertThat(impact.lost()).containsExactly(new Impact.Struck("platform", "common", 1));
        assertThat(impact.cost().before()).isEqualTo(0.01);
        assertThat(Json.show(impact)).doesNotContain("theirs", "cheap", "dear");
        assertThat(ask(world, SHOP, losing("cluster=dear")).fold(Json::show, Problem::detail))
                .contains("matches no cluster");
        assertThat(taken(Questions.each(world, SHOP, "label:rack")).losses())
                .extracting(LossRanking.Loss::loss)
                .containsExactly("cluster=platform/common");
    }
}
