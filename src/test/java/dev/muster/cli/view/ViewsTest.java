package dev.muster.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import java.time.Instant;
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
        var room = ClusterRoom.of(document("""
                {'spec': {'capacity': {'cpu': 64, 'storage': {'ssd': '1536Gi'}}},
                 'status': {'allocated': {'cpu': '1500m', 'memory': '256Mi'},
                            'room': {'total': {'cpu': 16, 'memory': '16700000000'}, 'usedByOthers': {'cpu': 4}}}}"""));
        assertThat(room.share("cpu")).isEqualTo("1.5/12");
        assertThat(room.share("memory")).isEqualTo("256Mi/15.5Gi");
        assertThat(room.table().lines())
                .map(line -> line.replaceAll(" +", " "))
                .contains("cpu 64 16 4 1.5 10.5", "storage/ssd 1.5Ti - - 0 1.5Ti");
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
