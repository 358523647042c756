package dev.muster.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.model.Kind;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulingViewsTest {
    private static final Instant NOW = Instant.parse("2030-01-03T00:00:00Z");

    private static Document document(String json) {
        return Document.parse(json.replace('\'', '"')).orElseThrow();
    }

    private static List<String> squeezed(List<String> lines) {
        return lines.stream().map(line -> line.strip().replaceAll(" +", " ")).toList();
    }

    @Test
    void anExplanationLeavesOutThePartsThatDecideNothingAndNamesOtherNamespaces() {
        String parts = "'parts': {'price': 1, 'distance': 0, 'room': 0.75, 'balance': 0.5}";
        Document explanation = document("""
    {'summary': 'Placed.', 'nearestMiss': 'c lacks 2Gi of memory',
     'candidates': [{'cluster': 'a', 'clusterNamespace': 'shop', 'current': true, 'fits': 3, 'score': 0.87549, %s},
                    {'cluster': 'b', 'clusterNamespace': 'infra', 'fits': 1, 'score': 0.5, %s}],
     'ruledOut': [{'filter': 'room', 'clusters': 2, 'reason': 'without room'}]}""".formatted(parts, parts));
        assertThat(squeezed(ExplanationView.lines(explanation, "shop")))
                .containsSubsequence(
                        "Placed.",
                        "CLUSTER FITS SCORE FOR ROOM FOR BALANCE",
                        "a (here) 3 0.875 0.750 0.500",
                        "infra/b 1 0.500 0.750 0.500",
                        "room 2 clusters without room",
                        "Nearest miss: c lacks 2Gi of memory");
    }

    @Test
    void aPlanShowsDifferencesThenInstancesThenWhatWouldWait() {
        String web = "'namespace': 'default', 'workload': 'web'";
        var view = new PlanView(document("""
    {'items': [{'kind': 'Cluster', 'namespace': 'default', 'name': 'a', 'result': 'unchanged'},
               {'kind': 'Workload', 'namespace': 'default', 'name': 'web', 'result': 'changed', 'differences': [
                 {'path': 'x', 'to': '1'}, {'path': 'y', 'from': '2'}, {'path': 'z', 'from': '3', 'to': '4'}]}],
     'starts': [{%1$s, 'cluster': 'b', 'clusterNamespace': 'default', 'count': 3}],
     'stops': [{%1$s, 'cluster': 'a', 'clusterNamespace': 'default', 'count': 1}],
     'waiting': [{%1$s, 'code': 'NoRoom', 'reason': 'Full.'}]}""".formatted(web)));
        assertThat(squeezed(view.lines()))
                .containsExactly(
                        "workload/web would be changed",
                        "+ x: 1",
                        "- y: 2",
                        "~ z: 3 -> 4",
                        "",
                        "Instances:",
                        "WORKLOAD CLUSTER START STOP",
                        "web a 0 1",
                        "web b 3 0",
                        "",
                        "Would wait:",
                        "workload/web (NoRoom): Full.");
        assertThat(view.count()).startsWith("3 instances would start and 1 would stop.");
        assertThat(view.placements()).startsWith("workload/web would be taken, and would wait.");
    }

    @Test
    void aRolloutShowsItsWavesAndTheSoakThatIsLeft() {
        Document workload = document("""
    {'spec': {'rollout': {'waves': [{'where': {'region': ['eu', 'us']}, 'soak': '1m'}, {'share': '50%', 'soak': '30s'}]}},
     'status': {'phase': 'Progressing', 'code': 'Soaking', 'reason': 'Soaking.', 'version': 2, 'wanted': 6, 'ready': 6, 'updated': 3,
                'rollout': {'wave': 1, 'soakingUntil': '2030-01-03T00:00:17.250Z'}}}""");
        assertThat(RolloutView.isOver(workload)).isFalse();
        assertThat(RolloutView.brief(workload)).isEqualTo("v2:soaking(2/2)");
        assertThat(RolloutView.progress(workload, NOW))
                .isEqualTo("Version 2: 3 of 6 updated, 6 ready. Wave 2 of 2 soaks for up to 20s more.");
        assertThat(squeezed(RolloutView.waves(workload)))
                .containsExactly(
                        "WAVE CLUSTERS SOAK STATE",
                        "1 region eu or us 1m done",
                        "2 the first 50% 30s soaking until 2030-01-03T00:00:17Z",
                        "then the rest - waiting");
    }

    @Test
    void aDescriptionGivesTheReasonOfAStallOnce() {
        Document workload = document("""
    {'metadata': {'name': 'web', 'namespace': 'default'}, 'spec': {},
     'status': {'code': 'RolloutStalled', 'reason': 'Never ready.', 'version': 2, 'rollout': {'stalled': true}}}""");
        assertThat(String.join("\n", new Description(Kind.WORKLOAD, workload, NOW).lines()))
                .containsOnlyOnce("Never ready.")
                .contains("It has stalled.");
        assertThat(RolloutView.progress(workload, NOW)).endsWith("It has stalled. Never ready.");
    }

    @Test
    void aNodeShowsItsOwnDrainBeforeTheClustersCordon() {
        Document cluster = document(
                "{'status': {'cordons': [{}, {'node': 'n1', 'draining': true}], 'drain': {'total': 5, 'remaining': 3}}}");
        assertThat(CordonView.brief(cluster)).isEqualTo("cordoned,n1:draining(2/5)");
        assertThat(CordonView.ofNode(cluster, "n1")).isEqualTo("draining(2/5)");
        assertThat(CordonView.ofNode(cluster, "n2")).isEqualTo("cordoned");
    }

    @Test
    void aQuotaOfZeroIsALimitAndOneThatIsLeftOutIsNone() {
        var use = QuotaUse.of(
                document(
                        "{'spec': {'quota': {'instances': 0, 'cpu': 4, 'devices': {'gpu': 2}}}, 'status': {'instances': 1, 'used': {'cpu': 6, 'memory': '1Gi'}}}"));
        assertThat(use.share(QuotaUse.INSTANCES)).isEqualTo("1/0");
        assertThat(use.otherShares()).endsWith("gpu=0/2");
        assertThat(squeezed(use.table().lines())).contains("cpu 6 4 0", "memory 1Gi no limit");
    }
}
