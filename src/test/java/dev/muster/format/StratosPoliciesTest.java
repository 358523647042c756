package dev.muster.format;

import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.resources;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static dev.muster.format.Inputs.warnings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Application;
import dev.muster.model.Autoscale;
import dev.muster.model.ComponentUse;
import dev.muster.model.Manifest;
import dev.muster.model.Placement;
import java.util.List;
import org.junit.jupiter.api.Test;

class StratosPoliciesTest {
    private static final String PLACED = """
            ---
            {applicationId: fair, components: {cartridges: [{type: kiosk, subscribableInfo: {deploymentPolicy: grounds}}]}}
            """;
    private static final String SCALED = PLACED.replace("deploymentPolicy: grounds", "autoscalingPolicy: crowd");
    private static final String CROWD = """
            ---
            {id: crowd, loadThresholds: {requestsInFlight: {threshold: "30"}, memoryConsumption: {threshold: 0}, loadAverage: {threshold: 65}}}
            """;
    private static final String GROUNDS = """
            ---
            id: grounds
            networkPartitions:
              - {id: east, partitionAlgo: one-after-another, partitions: [{id: a, partitionMax: 2}, {id: b, partitionMax: 3}]}
              - {id: west, partitionAlgo: round-robin, partitions: [{id: c, partitionMax: 3}, {id: d, partitionMax: 3}]}
            ---
            [{id: east, partitions: [{id: a}, {id: b}]}, {id: west, partitions: [{id: c}, {id: d}]}]
            """;
    private static final String WEST_FIRST =
            "---\n{id: order, algorithm: one-after-another, networkPartitions: [west, east]}\n";

    @Test
    void thresholdsBecomeTargetsWhereverThePolicyStands() {
        assertThat(part(SCALED + CROWD).autoscale())
                .isEqualTo(part(CROWD + SCALED).autoscale())
                .isEqualTo(taken(Documents.readBody(source("{cpu: 65, requestsInFlight: 30}"), Autoscale.class)));
        assertThat(error(read(SCALED + CROWD.replace("65", "0.5"))))
                .contains("loadThresholds.loadAverage.threshold must be from 1");
        assertThat(part(SCALED + "---\n{id: crowd, loadThresholds: {}}").autoscale())
                .isNull();
    }

    @Test
    void aMissingPolicyIsAnErrorAndALonePolicyAWarning() {
        assertThat(error(read(SCALED)))
                .contains("subscribableInfo.autoscalingPolicy names the autoscaling policy \"crowd\"");
        assertThat(error(read(PLACED + CROWD.replace("crowd", "grounds"))))
                .contains("names the deployment policy \"grounds\"");
        Documents lone = taken(read(CROWD));
        assertThat(lone.manifests()).isEmpty();
        assertThat(lone.warnings()).singleElement().asString().contains("policies are not stored");
    }

    @Test
    void partitionsBecomeTiersInTheOrderOfTheApplicationPolicy() {
        assertThat(tiers(PLACED + GROUNDS + WEST_FIRST)).containsExactly("[c, d] 6", "[a] 2", "[b] 3");
        assertThat(part(PLACED + GROUNDS + WEST_FIRST).placement().spread())
                .containsExactly(new Placement.Spread("anyLabel:c,d,a,b", 3));
        assertThat(warnings(PLACED + GROUNDS + WEST_FIRST)).isEmpty();

        assertThat(tiers(PLACED + GROUNDS)).containsExactly("[a] 2", "[b] 3", "[c, d] 6");
        assertThat(warnings(PLACED + GROUNDS)).singleElement().asString().contains("no application policy");
    }

    @Test
    void whatTheApplicationPolicyLeavesOutIsNotUsed() {
        String files = PLACED + GROUNDS + WEST_FIRST.replace("west, ", "");
        assertThat(tiers(files)).containsExactly("[a] 2", "[b] 3");
        assertThat(part(files).placement().spread()).isEmpty();
        assertThat(warnings(files)).singleElement().asString().contains("west, which is not used");
    }

    @Test
    void networkPartitionsThatAreUsedAtOnceShareTheirTiers() {
        String grouped =
                WEST_FIRST.replace("]}", "], properties: [{name: networkPartitionGroups, value: west | east}]}");
        for (String policy : List.of(grouped, WEST_FIRST.replace("one-after-another", "all-at-once"))) {
            assertThat(tiers(PLACED + GROUNDS + policy)).containsExactly("[c, d, a] 8", "[b] 3");
            assertThat(warnings(PLACED + GROUNDS + policy).toString())
                    .contains("west and east in use at once", "partitionMax for a that holds only in sum");
        }
        assertThat(tiers(PLACED + GROUNDS + grouped.replace("west | east", "'east,west'")))
                .containsExactly("[a] 2", "[b] 3", "[c, d] 6");
        assertThat(error(read(PLACED + GROUNDS + grouped.replace("| east", "| north"))))
                .contains("\"north\" in networkPartitionGroups");
    }

    @Test
    void aPartitionIdThatComesAgainTakesTheNameOfItsNetworkPartition() {
        String files = PLACED + GROUNDS.replace("id: c", "id: a") + WEST_FIRST;
        assertThat(tiers(files)).containsExactly("[a, d] 6", "[east/a] 2", "[b] 3");
        assertThat(warnings(files)).singleElement().asString().contains("label east/a");
    }

    @Test
    void aNetworkPartitionIsNeededOnlyForAPolicyThatListsNoPartitions() {
        String bare = PLACED + "---\n{id: grounds, networkPartitions: [{id: east}]}\n";
        assertThat(tiers(bare + "---\n{id: east, partitions: [{id: a}, {id: b}]}"))
                .containsExactly("[a] null", "[b] null");
        assertThat(errors(read(bare)).get(0)).contains("east, which no file of this apply defines");

        String listed = bare.replace("east", "east, partitions: [{id: a, partitionMax: 0}, {id: b, partitionMax: 1}]");
        assertThat(tiers(listed)).containsExactly("[b] 1");
        assertThat(warnings(listed)).singleElement().asString().contains("east, which no file");
        assertThat(error(read(listed.replace("Max: 1", "Max: 0")))).contains("leaves no partition to run in");
    }

    @Test
    void theMaximumOfAGroupsPartitionIsNoLimitOnReplicas() {
        String files =
                "{applicationId: fair, components: {groups: [{name: g, groupMaxInstances: 3, deploymentPolicy: grounds}]}}\n"
                        + GROUNDS + WEST_FIRST;
        Placement placement =
                ((Application) resource(files)).spec().groups().get(0).placement();
        assertThat(placement.tiers()).hasSize(3).allMatch(tier -> tier.max() == null);
        assertThat(placement.spread().get(0).max()).isNull();
        assertThat(warnings(files)).singleElement().asString().contains("partitionMax below groupMaxInstances");
    }

    @Test
    void anApplicationTakesTheNearestPolicyOfAnId() {
        List<Manifest> read = taken(Documents.read(List.of(
                        file("all/crowd.yaml", CROWD.replace("65", "10")),
                        file("all/one/app.yaml", SCALED),
                        file("all/one/crowd.yaml", CROWD),
                        file("all/one/old/crowd.yaml", CROWD.replace("65", "20")),
                        file("all/two/app.yaml", SCALED.replace("fair", "show")))))
                .manifests();
        assertThat(read)
                .map(each -> ((Application) each.resource())
                        .spec()
                        .components()
                        .get(0)
                        .autoscale()
                        .cpu())
                .containsExactly(65.0, 10.0);
    }

    @Test
    void policiesThatAreEquallyNearMustAgree() {
        assertThat(resources(SCALED + CROWD + CROWD)).hasSize(1);
        assertThat(error(read(SCALED + CROWD + CROWD.replace("65", "10"))))
                .contains("is not the same at in.yaml, line 4");
        assertThat(error(read(PLACED
                        + GROUNDS
                        + WEST_FIRST
                        + WEST_FIRST.replace("order", "other").replace("west, east", "east, west"))))
                .contains("is ordered in one way");
    }

    private static Source file(String name, String text) {
        return new Source(name, text.getBytes(UTF_8));
    }

    private static ComponentUse part(String files) {
        return ((Application) resource(files)).spec().components().get(0);
    }

    private static List<String> tiers(String files) {
        return part(files).placement().tiers().stream()
                .map(tier -> tier.where().anyLabel() + " " + tier.max())
                .toList();
    }
}
