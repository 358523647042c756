package dev.muster.format;

import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Plan;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadStatus;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DifferencesTest {
    @Test
    void aChangedAnAddedAndARemovedFieldEachHaveTheirPath() {
        String after = WORKLOAD.replace("replicas: 6", "replicas: 2").replace("memory: 256Mi", "eips: 1");
        assertThat(between(WORKLOAD, after))
                .containsExactly(
                        new Plan.Difference("spec.replicas", "6", "2"),
                        new Plan.Difference("spec.resources.memory", "\"256Mi\"", null),
                        new Plan.Difference("spec.resources.eips", null, "1"));
    }

    @Test
    void aListIsOneValue() {
        assertThat(between(WORKLOAD, WORKLOAD.replace(", eu-north", "")))
                .containsExactly(new Plan.Difference(
                        "spec.placement.where.region", "[\"eu-west\",\"eu-north\"]", "[\"eu-west\"]"));
    }

    @Test
    void labelsAndAnnotationsCountOneByOne() {
        assertThat(between(WORKLOAD, WORKLOAD.replace("name: web", "name: web, labels: {a: b}, annotations: {c: d}")))
                .containsExactly(
                        new Plan.Difference("metadata.labels.a", null, "\"b\""),
                        new Plan.Difference("metadata.annotations.c", null, "\"d\""));
    }

    @Test
    void aMappingThatIsEmptyButGivenIsADifference() {
        String without = WORKLOAD.replace("failover: {mode: atMostOne, after: 10s}", "");
        String with = without.replace("placement:", "placement:\n    prefer: {}");
        assertThat(between(without, with))
                .isNotEmpty()
                .allMatch(each -> each.path().startsWith("spec.placement.prefer"));
    }

    @Test
    void spellingStatusAndTheServersMetadataAreNoDifference() {
        assertThat(between(WORKLOAD, WORKLOAD.replace("500m", "0.5").replace("10s", "10000ms") + "  priority: 0\n"))
                .isEmpty();
        var workload = (Workload) resource(WORKLOAD);
        Workload stored = workload.withMetadata(workload.metadata().created("u", Instant.EPOCH))
                .withStatus(WorkloadStatus.placing(6));
        assertThat(Differences.between(workload, stored)).isEmpty();
    }

    private static List<Plan.Difference> between(String before, String after) {
        return Differences.between(resource(before), resource(after));
    }
}
