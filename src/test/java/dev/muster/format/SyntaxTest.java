package dev.muster.format;

import static dev.muster.format.Inputs.CLUSTER;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.refusal;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.resources;
import static dev.muster.format.Inputs.taken;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Cluster;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save and type them. */
class SyntaxTest {
    private static final Resource CLEAN = resource(CLUSTER);
    private static final String JSON = Json.show(CLEAN);

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void everyUnicodeEncodingIsReadWithOrWithoutItsMark(String charset) {
        for (String text : List.of(CLUSTER, JSON, "\ufeff" + CLUSTER.replace("\n", "\r\n"), "\ufeff" + JSON)) {
            Outcome<Documents> outcome =
                    Documents.read(List.of(new Source("", text.getBytes(Charset.forName(charset)))));
            assertThat(taken(outcome).manifests()).containsExactly(new Manifest(CLEAN, List.of()));
        }
    }

    @Test
    void anOldEncodingIsRefusedAndNotGuessed() {
        assertThat(error(Documents.read(List.of(new Source("", CLUSTER.getBytes(ISO_8859_1))))))
                .startsWith("8:21")
                .contains("save the file as UTF-8");
    }

    @Test
    void untidyFilesMeanTheSame() {
        assertThat(List.of(
                        "---\n# first\n---\n" + CLUSTER + "...\n---\n",
                        CLUSTER.replace("\n", "\r"),
                        CLUSTER.replace("cpu: 64", "cpu: '64000m'")
                                .replace("0.04", "\"4e-2\"")
                                .replace("ready", "READY"),
                        CLUSTER.replace("Oslo", "“Oslo”"),
                        JSON.replaceAll("(?<!\\{)}", ",}").replace("]", ",]"),
                        JSON.replaceAll("\"([^\"]*)\"", "“$1”").replace(",", ",\u00a0"),
                        "// exported\n" + JSON.replace(",", ", /* and */\n\t"),
                        "---\n" + JSON,
                        CLUSTER + "# no line end",
                        "```yaml\n" + CLUSTER + "```\n",
                        "\n```\n" + JSON + "\n```",
                        CLUSTER.replace("Cluster", "Ｃｌｕｓｔｅｒ"),
                        "[" + JSON + "]"))
                .allSatisfy(text -> assertThat(resource(text)).isEqualTo(CLEAN));
    }

    @Test
    void curlyQuotesInsideTextAreKept() {
        String text = JSON.replace("Tromsø", "the “north”, ");
        assertThat(((Cluster) resource(text)).spec().description()).startsWith("the “north”, ");
    }

    @Test
    void jsonDocumentsComeInAnArrayOrOneAfterAnother() {
        String other = Json.show(resource(WORKLOAD));
        assertThat(List.of("[" + JSON + "," + other + "]", JSON + other, JSON + "\n" + other, JSON + "\n---\n" + other))
                .allSatisfy(text -> assertThat(resources(text)).containsExactly(CLEAN, resource(WORKLOAD)));
    }

    @Test
    void ownKeysWinOverMergedOnes() {
        List<Resource> both = resources("""
                - &first
                  apiVersion: muster/v1
                  kind: Cluster
                  metadata: {name: a}
                  spec: &spec {provider: fake, region: north}
                - metadata: {name: b}
                  <<: *first
                  spec: {<<: [*spec], region: south}
                """);
        assertThat(both)
                .extracting(each -> each.key() + " " + ((Cluster) each).spec().region())
                .containsExactly("a north", "b south");
    }

    @Test
    void brokenYamlGetsItsPlaceAndLikelyFix() {
        assertThat(error(read(WORKLOAD.replace("  replicas", "\treplicas"))))
                .startsWith("5:1")
                .contains("it has a tab");
        assertThat(error(read(WORKLOAD.replace("web}", "web")))).contains("the '{' on line 3 needs its '}'");
        assertThat(error(read(WORKLOAD.replace("live", "\"live")))).contains("the quote on line 8 is never closed");
        assertThat(error(read(WORKLOAD.replace("  resources", " resources"))))
                .startsWith("11:2")
                .contains("check the indentation");
        assertThat(error(read(WORKLOAD.replace("kind: ", "kind "))))
                .startsWith("2:1")
                .contains("needs a ':'");
        assertThat(error(read(WORKLOAD.replace(": ", ":\u00a0")))).contains("no-break space");
        assertThat(error(read(WORKLOAD.replace("kind: ", "kind:\u00a0"))))
                .startsWith("2:1")
                .contains("no-break space");
        assertThat(error(read(WORKLOAD.replace(": 6", ": {{ count }}")))).contains("template");
        assertThat(error(read(WORKLOAD.replace("live", "\u0007"))))
                .startsWith("8:31")
                .contains("U+0007");
    }

    @Test
    void brokenJsonGetsItsPlaceAndLikelyFix() {
        assertThat(error(read("{\"spec\":\n {\"a\": 1}"))).contains("the '{' on line 1 needs its '}'");
        assertThat(error(read("{\"a\": 1\n \"b\": 2}"))).startsWith("2:2").contains("a ',' or '}' is missing");
        assertThat(error(read("{\"a\": }"))).contains("a value is expected");
        assertThat(error(read("{\"a\": 500m}"))).contains("quotes");
        assertThat(error(read("{\"a\": \"C:\\dir\"}"))).contains("backslash");
        assertThat(error(read(JSON + "}"))).contains("closes nothing");
        assertThat(error(read("[" + JSON))).contains("needs its ']'");
    }

    @Test
    void aCommentWithNoLineEndIsNotTakenForJson() {
        assertThat(error(read("# {\"a\": " + "#".repeat(100_000)))).contains("there are no documents");
    }

    @Test
    void nestingIsBounded() {
        assertThat(List.of(
                        "[".repeat(10_000), "{\"a\":".repeat(10_000), "a: " + "[".repeat(10_000), "- ".repeat(10_000)))
                .allSatisfy(text -> assertThat(error(read(text))).contains("nested more than 64 deep"));
    }

    @Test
    void aliasesCannotMultiplyADocument() {
        var text = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) text.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        assertThat(error(read(text.toString()))).contains("the aliases expand to too much");
        assertThat(error(read("a: &a [*a]"))).contains("no anchor before it");
    }

    @Test
    void theListOfErrorsIsBounded() {
        Problem problem = refusal(read("kind: Cluster\n---\n".repeat(5000)));
        assertThat(problem.errors()).hasSize(Findings.MOST_ERRORS);
        assertThat(problem.detail()).contains("more than 100 errors");
    }

    @Test
    void oneApplyTakesAHundredThousandDocuments() {
        String text = IntStream.range(0, 100_000)
                .mapToObj(i -> "{\"apiVersion\":\"muster/v1\",\"kind\":\"Cluster\",\"metadata\":{\"name\":\"c" + i
                        + "\"},\"spec\":{\"provider\":\"fake\"}}")
                .collect(Collectors.joining(",", "[", "]"));
        assertThat(resources(text)).hasSize(100_000);
        assertThat(error(read("{\"items\":[]}".repeat(ReadingLimits.MOST_DOCUMENTS + 1))))
                .contains("apply them in parts");
    }

    @Test
    void aLongTextOfAnyScriptIsReadWhole() {
        for (String lead : List.of("", "x")) {
            String description = lead + "🛰".repeat(200_000);
            assertThat(((Cluster) resource(CLUSTER.replace("Tromsø 北 🛰", description)))
                            .spec()
                            .description())
                    .isEqualTo(description);
        }
    }
}
