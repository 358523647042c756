package dev.muster.format;

import static dev.muster.format.Inputs.CLUSTER;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What is still found in a file whose syntax is broken, and what is not made up. */
class BrokenFilesTest {
    @Test
    void everyDocumentOfAFileIsChecked() {
        String text = String.join(
                "---\n",
                CLUSTER.replace("256Gi", "512m"),
                WORKLOAD.replace("web}", "web").replace("256Mi", "1GB"),
                CLUSTER.replace("osl-1", "b").replace("  zones", "\tzones").replace("price", "prise"),
                CLUSTER.replace("osl-1", "c").replace("  provider: fake\n", ""));
        assertThat(errors(read(text)))
                .satisfiesExactly(
                        error -> assertThat(error).startsWith("12:31").contains("write 512Mi"),
                        error -> assertThat(error).contains("the '{' on line 17 needs its '}'"),
                        error -> assertThat(error).startsWith("25:").contains("write 1Gi"),
                        error -> assertThat(error).startsWith("39:1").contains("a tab"),
                        error -> assertThat(error).startsWith("40:3").contains("did you mean price?"),
                        error -> assertThat(error).contains("spec.provider is required"));
    }

    @Test
    void eachLineWithATabIsListedAndNothingElse() {
        assertThat(errors(read(CLUSTER.replace("  ", "\t")))).hasSize(9).allMatch(error -> error.contains("a tab"));
        assertThat(error(read(WORKLOAD.replace("  run", "\trun")))).startsWith("6:1");
    }

    @Test
    void aDocumentWhoseFormatIsLostIsNotHeldToOurs() {
        assertThat(error(read(Inputs.ALLOCATION.replaceFirst(": ", ":\u00a0")))).contains("no-break space");
    }

    @Test
    void aMissingFieldIsSpelledLikeItsNeighbours() {
        assertThat(error(read(Inputs.ALLOCATION.replace(
                        "virtual_machine: {image: debian-12}", "virtual_machin: {image: a}"))))
                .contains("did you mean virtual_machine?");
    }

    @Test
    void theIndentationTellsWhereABraceOfJsonIsMissing() {
        String text = Styles.json(CLUSTER).replaceFirst("    }\n  },", "  },");
        assertThat(error(read(text)))
                .startsWith("10:3")
                .contains("the '{' on line 4 needs its '}', most likely before this");
    }

    @Test
    void curlyQuotesThatYamlCutsShortAreNotMisread() {
        assertThat(List.of(CLUSTER.replace("Tromsø", "“Rack #4”"), CLUSTER.replace("north-1", "“north, 1”")))
                .allSatisfy(text -> assertThat(error(read(text))).contains("use straight quotes"));
        assertThat(error(read("uuid: a\nconfig: {ip: h, username: u, password: “p”}")))
                .contains("is in curly quotes");
    }

    @Test
    void aMisspeltFieldThatAnotherSystemsFormatCanDoWithoutIsWarnedOfAtItsPlace() {
        assertThat(Inputs.warnings(Inputs.ORKA.replace("registry", "regisrty")))
                .singleElement()
                .asString()
                .contains("(in.yaml, line 6, column 3; did you mean registry?)");
    }

    @Test
    void theWorkThatAliasesAskForFollowsTheSizeOfTheFile() {
        String text = "a: &a [%s]\nb: [%s]".formatted("1,".repeat(500), "*a,".repeat(500));
        assertThat(error(read(text))).contains("the aliases expand to too much");
    }

    @Test
    void aPatchComesInAnyEncodingAndIsBounded() {
        assertThat(taken(MergePatch.text(new Source("", "\ufeff{\"spec\": {}}\r\n".getBytes(UTF_16LE)))))
                .isEqualTo("{\"spec\": {}}\n");
        assertThat(error(MergePatch.text(source("{\"a\": [" + "1,".repeat(50_000) + "1]}"))))
                .contains("more than 50000 values");
    }
}
