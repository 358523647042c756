package dev.muster.format;

import static dev.muster.format.Inputs.CLUSTER;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.model.Cluster;
import dev.muster.model.Default;
import dev.muster.model.ErrorCode;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.Kind;
import dev.muster.model.Page;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Sighting;
import dev.muster.model.Summary;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JsonTest {
    private record Tree(
            String name,
            List<Tree> children,
            Set<String> tags,
            @Default("true") boolean open) {}

    @Test
    void thePublicFormHasTheHeaderDefaultsAndDerivedFields() {
        assertThat(Json.show(resource(WORKLOAD)))
                .startsWith(
                        "{\"apiVersion\":\"muster/v1\",\"kind\":\"Workload\",\"metadata\":{\"name\":\"web\",\"namespace\":\"default\"")
                .contains(
                        "\"resources\":{\"cpu\":\"500m\",\"memory\":\"256Mi\"}",
                        "\"mode\":\"atMostOne\",\"after\":\"10s\"")
                .contains("\"status\":{\"phase\":\"Ready\",\"wanted\":0", "\"deleting\":false")
                .doesNotContain("null", "[]", "{}");
    }

    @Test
    void theStoredFormKeepsDefaultsAndDropsWhatIsDerived() {
        assertThat(Json.store(resource(WORKLOAD)))
                .contains("\"restart\":\"always\"", "\"whenFull\":\"refuse\"", "\"interval\":\"2s\"")
                .doesNotContain("phase", "apiVersion", "false");
    }

    @Test
    void bothFormsAreReadBackByKind() {
        Resource cluster = resource(CLUSTER);
        assertThat(Json.read(Json.store(cluster), Resource.class)).isEqualTo(cluster);
        assertThat(Json.read(Json.show(cluster), Cluster.class)).isEqualTo(cluster);
    }

    @Test
    void whatClientsLookIntoIsThereWhenEmpty() {
        assertThat(Json.show(Summary.EMPTY)).contains("\"clusters\":{}", "\"workloads\":{}", "\"instances\":{}");
        assertThat(Json.show(resource(CLUSTER))).contains("\"allocated\":{}", "\"conditions\":[");
    }

    @Test
    void anEmptyListStillHasItems() {
        assertThat(Json.show(new Page<>(List.of(), null, 7))).isEqualTo("{\"items\":[],\"revision\":7}");
    }

    @Test
    void mapKeysAreSorted() {
        assertThat(Json.show(Map.of("b", 1, "c", List.of(Kind.CLUSTER), "a", 0.0004)))
                .isEqualTo("{\"a\":0.0004,\"b\":1,\"c\":[\"Cluster\"]}");
    }

    @Test
    void aNewerServersFieldsAreSkipped() {
        assertThat(Json.read(
                        "{\"code\":\"NoRoom\",\"detail\":\"d\",\"remedy\":\"r\",\"trace\":{\"a\":[1]}}", Problem.class))
                .isEqualTo(new Problem(ErrorCode.NO_ROOM, "d", "r"));
    }

    @Test
    void anyRecordWorksEvenOneThatContainsItself() {
        var tree = new Tree("root", List.of(new Tree("leaf", List.of(), Set.of("b", "a"), false)), Set.of(), true);
        assertThat(Json.read(Json.store(tree), Tree.class)).isEqualTo(tree);
    }

    @Test
    void textFromAnAgentSurvivesStorageWhateverIsInIt() {
        var sighting = new Sighting("u", InstancePhase.FAILED, false, List.of(), 1, 0, 0, "a\0b\ud83d");
        assertThat(Json.store(sighting)).matches("[ -~]+");
        assertThat(Json.read(Json.store(sighting), Sighting.class)).isEqualTo(sighting);
    }

    @Test
    void loadedResourcesShareWhatTheyRepeat() {
        String stored = Json.store(new InstanceSpec(
                "web",
                "w-1",
                0,
                1,
                "osl-1",
                "default",
                "c-1",
                null,
                Resources.of(500, 1024),
                List.of(),
                null,
                null,
                null));
        InstanceSpec first = Json.read(stored, InstanceSpec.class);
        InstanceSpec second = Json.read(stored, InstanceSpec.class);
        assertThat(second.clusterUid()).isSameAs(first.clusterUid());
        assertThat(second.resources()).isSameAs(first.resources());
    }

    @Test
    void whatIsNotOurJsonIsRefusedWithTheCause() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Json.read("<html>", Problem.class))
                .withMessageContaining("Expected JSON");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Json.read("{}", Problem.class))
                .withMessageContaining("code is required");
    }

    @Test
    void yamlQuotesOnlyWhatAReaderCouldMistake() {
        assertThat(
                        Yaml.fromJson(
                                "{\"country\":\"NO\",\"v\":\"1.10\",\"count\":2,\"size\":\"2Gi\",\"list\":[\"a: b\"],\"none\":[],\"text\":\"a\\nb\\n\"}"))
                .isEqualTo("""
                        country: "NO"
                        v: "1.10"
                        count: 2
                        size: 2Gi
                        list:
                          - 'a: b'
                        none: []
                        text: |
                          a
                          b
                        """);
    }
}
