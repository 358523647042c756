package dev.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RulesTest {
    @Test
    void onlyKnownVariablesAreExpandedAndOnlyOnce() {
        var variables = Map.of("A", "$(B) \\1", "B", "b");

        assertThat(Variables.expand(
                        List.of("$(A)", "x$(B)$(B)", "$$(B)", "$$$(B)", "$(C)", "$B", "$(", "$"), variables))
                .containsExactly("$(B) \\1", "xbb", "$(B)", "$b", "$(C)", "$B", "$(", "$");
    }

    @Test
    void thePauseBeforeARestartDoublesUpToHalfAMinute() {
        assertThat(IntStream.of(1, 2, 3, 7, 8, Integer.MAX_VALUE)
                        .mapToObj(crashes -> Crashes.backoffAfter(crashes).toMillis()))
                .containsExactly(250L, 500L, 1000L, 16_000L, 30_000L, 30_000L);
    }
}
