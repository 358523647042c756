package dev.muster.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.model.Kind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewsTest {
    private static final Instant NOW = Instant.parse("2030-01-03T00:00:00Z");

    private static Document document(String json) {
        return Document.parse(json.replace('\'', '"')).orElseThrow();
    }

    @Test
    void agesUseTheUnitThatReadsBest() {
        assertThat(Stream.of(-5, 119, 120, 7200, 172_800)
                        .map(seconds -> Figures.age(NOW.minusSeconds(seconds).toString(), NOW)))
                .containsExactly("0s", "119s", "2m", "2h", "2d");
    }

    @Test
    void aClusterShowsWhatIsReservedOutOfWhatMusterMayUse() {
        Document cluster = document("""
                {'spec': {'capacity': {'cpu': 64, 'storage': {'ssd': '1536Gi'}}},
                 'status': {'allocated': {'cpu': '1500m', 'memory': '256Mi'},
                            'room': {'total': {'cpu': 16, 'memory': '16700000000'}, 'usedByOthers': {'cpu': 4}}}}""");
        assertThat(ClusterRoom.share(cluster, "cpu")).isEqualTo("1.5/12");
        assertThat(ClusterRoom.share(cluster, "memory")).isEqualTo("256Mi/15.5Gi");
        assertThat(ClusterRoom.of(cluster).table().lines())
                .map(line -> line.replaceAll(" +", " "))
                .contains("cpu 64 16 4 1.5 10.5", "storage/ssd 1.5Ti - - 0 1.5Ti");
    }

    @Test
    void eachFieldErrorIsShownOnceWithItsPlace() {
        String price = "{'path': 'spec.price', 'message': 'is low', 'file': 'a.yaml', 'line': 4, 'column': 9}";
        String zones = "{'path': 'spec.zones', 'message': 'is odd', 'line': 7, 'column': 2}";
        String problem =
                "{'detail': 'a.yaml, line 4, column 9: spec.price is low.%s', 'remedy': 'Fix.', 'errors': [%s]}";

        assertThat(Failure.of(document(problem.formatted("", price))).lines("error: "))
                .containsExactly("error: a.yaml:4:9: spec.price is low.", "Fix.");
        assertThat(Failure.of(document(problem.formatted(" There are 2 errors.", price + "," + zones)))
                        .lines("error: "))
                .containsExactly(
                        "error: There are 2 errors.",
                        "  a.yaml:4:9: spec.price is low",
                        "  line 7:2: spec.zones is odd",
                        "Fix.");
    }

    @Test
    void onlyAWideTableHasALongReasonInFull() {
        String reason = "No room. ".repeat(30).strip();
        for (boolean wide : List.of(false, true)) {
            var table = new ResourceTable(Kind.WORKLOAD, false, wide, NOW);
            table.add(document("{'status': {'reason': '" + reason + "'}}"));
            assertThat(table.table().lines().get(1)).endsWith(wide ? reason : " ...");
        }
    }

    @Test
    void anApplyFoldsRepeatedWarningsAndGivesEachRefusalItsRemedy() {
        String clusters = IntStream.range(0, 5)
                .mapToObj(i -> "{'kind': 'Cluster', 'namespace': 'default', 'name': 'c" + i
                        + "', 'result': 'created', 'warnings': ['No provider.']},")
                .collect(Collectors.joining());
        var report = new ApplyReport(document("{'items': [" + clusters + """
                {'kind': 'Workload', 'namespace': 'shop', 'name': 'web', 'result': 'refused', 'warnings': ['Odd.'],
                 'problem': {'detail': 'No room.', 'remedy': 'Add some.'}}]}"""), false);

        assertThat(report.results()).hasSize(6).endsWith("cluster/c4 created", "workload/web (shop) refused");
        assertThat(report.warnings())
                .containsExactly("warning: cluster/c0 and 4 more: No provider.", "warning: workload/web (shop): Odd.");
        assertThat(report.refusals()).containsExactly("error: workload/web (shop): No room.", "Add some.");
        assertThat(report.count()).isEqualTo("6 documents: 5 created, 1 refused.");
        assertThat(report.taken()).hasSize(5);
    }
}
