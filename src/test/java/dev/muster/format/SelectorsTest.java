package dev.muster.format;

import static dev.muster.format.Inputs.refusal;
import static dev.muster.format.Inputs.taken;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.LabelTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorsTest {
    @Test
    void everyKindOfTermIsRead() {
        assertThat(taken(Selectors.parse("a=1, b == 2,c!=3,d in (4, 5),e notin(6),example.org/f,!g,h=")))
                .containsExactly(
                        new LabelTest("a", List.of("1"), false),
                        new LabelTest("b", List.of("2"), false),
                        new LabelTest("c", List.of("3"), true),
                        new LabelTest("d", List.of("4", "5"), false),
                        new LabelTest("e", List.of("6"), true),
                        new LabelTest("example.org/f", List.of(), false),
                        new LabelTest("g", List.of(), true),
                        new LabelTest("h", List.of(""), false));
    }

    @Test
    void aBlankSelectorHasNoTerms() {
        assertThat(taken(Selectors.parse(" "))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {",", "=a", "a=b=c", "a in ()", "a in (b", "a b", "!a=b", "a>1", "a='b'", "a=\0"})
    void aBadSelectorIsRefusedAndNeverSelectsEverything(String selector) {
        assertThat(refusal(Selectors.parse(selector)).detail())
                .startsWith("selector ")
                .doesNotContain("\0");
    }
}
