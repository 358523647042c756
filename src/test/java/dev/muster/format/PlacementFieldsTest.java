package dev.muster.format;

import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Cluster;
import dev.muster.model.Portion;
import dev.muster.model.Taint;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacementFieldsTest {
    private static final String WORKLOAD =
            "{apiVersion: muster/v1, kind: Workload, metadata: {name: web}, spec: {run: {vm: {image: i}}, %s}}";

    @Test
    void aPortionIsAWholeNumberOrPercentageHoweverItIsWritten() {
        assertThat(List.of("2", "'2'", "2.0")).map(PlacementFieldsTest::surge).containsOnly(new Portion(2, false));
        assertThat(List.of("25%", "' 25 % '", "25.0%"))
                .map(PlacementFieldsTest::surge)
                .containsOnly(new Portion(25, true));
        for (String bad : List.of("0.5", "12.5%", "-1", "'%'", "half"))
            assertThat(errorOf("rollout: {maxSurge: " + bad + "}"))
                    .contains("spec.rollout.maxSurge must be a whole number or percentage", bad.replace("'", ""));
        assertThat(errorOf("rollout: {maxSurge: 150%}")).endsWith("must be from 0 to 100, was 150");
    }

    @Test
    void eachMistakeIsNamedWithItsPathAndAWayOut() {
        Map.of(
                        "placement: {spread: [{by: regoin}]}",
                                "spec.placement.spread[0].by must be one of cluster, zone, region, country, operator, provider, or label:KEY; was \"regoin\"",
                        "placement: {spread: [{by: 'label:'}]}", "spec.placement.spread[0].by needs a key of 1 to 253",
                        "placement: {spread: [{by: zone}, {by: Zone}]}", "spec.placement.spread[1].by repeats",
                        "placement: {tiers: [{region: [a]}]}",
                                "spec.placement.tiers[0].region is not a known field; it may belong under where",
                        "placement: {near: {latitude: 91, longitude: 0}}",
                                "spec.placement.near.latitude must be from -90 to 90",
                        "placement: {tolerations: [{key: a b}]}",
                                "spec.placement.tolerations[0] needs a key of 1 to 253",
                        "placement: {awayFrom: [{workload: web}]}", "spec.placement cannot name its own workload",
                        "rollout: {maxSurge: 0}", "spec.rollout.maxSurge and maxUnavailable cannot both be 0",
                        "rollout: {waves: [{soak: 1m}]}",
                                "spec.rollout.waves[0] must have exactly one of where and share",
                        "resources: {gpu: 1}", "spec.resources.gpu is not a known field; write devices: {gpu: 1}")
                .forEach((fields, expected) -> assertThat(errorOf(fields)).contains(expected));
    }

    @Test
    void aTaintsEffectMayBeSpelledAsInKubernetes() {
        String cluster =
                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: c}, spec: {provider: external, taints: [{key: gpu, effect: %s}]}}";
        assertThat(((Cluster) resource(cluster.formatted("NoSchedule"))).spec().taints())
                .containsExactly(new Taint("gpu", "", Taint.Effect.NO_SCHEDULE));
        assertThat(error(read(cluster.formatted("never"))))
                .contains("spec.taints[0].effect must be one of noExecute, noSchedule, preferNoSchedule");
    }

    @Test
    void aWaveHasAtLeastOneCluster() {
        for (String none : List.of("0", "0%"))
            assertThat(errorOf("rollout: {waves: [{share: 1}, {share: " + none + "}]}"))
                    .contains("spec.rollout.waves[1].share must be more than 0");
    }

    @Test
    void aKeyMayTaintAClusterOnceForEachEffect() {
        String cluster =
                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: c}, spec: {provider: external, taints: [{key: gpu}, {key: gpu, %s}]}}";
        assertThat(error(read(cluster.formatted("value: a100"))))
                .contains("spec.taints[1].key repeats \"gpu:noExecute\"");
        assertThat(((Cluster) resource(cluster.formatted("effect: noSchedule")))
                        .spec()
                        .taints())
                .hasSize(2);
    }

    @Test
    void aWorkloadIsBothSoughtAndShunnedOnlyWhereBothCanHold() {
        String both = "placement: {with: [{workload: db, by: %s}], awayFrom: [{workload: db, by: %s}]}";
        for (String impossible : List.of(
                both.formatted("cluster", "cluster"),
                both.formatted("zone", "Zone"),
                both.formatted("cluster", "region")))
            assertThat(errorOf(impossible))
                    .contains("spec.placement.awayFrom[0] cannot be met", "\"db\"", "also in with");
        assertThat(((Workload) resource(WORKLOAD.formatted(both.formatted("region", "cluster"))))
                        .spec()
                        .placement()
                        .neighbours())
                .containsExactly("db", "db");
    }

    private static Portion surge(String written) {
        return ((Workload) resource(WORKLOAD.formatted("rollout: {maxSurge: " + written + "}")))
                .spec()
                .rollout()
                .maxSurge();
    }

    private static String errorOf(String fields) {
        return error(read(WORKLOAD.formatted(fields)));
    }
}
