package dev.muster.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Expose;
import dev.muster.model.Run;
import java.util.List;
import org.junit.jupiter.api.Test;

class PortNumbersTest {
    @Test
    void aPortWithoutANumberGetsTheNextThatNoOtherHas() {
        var numbers = new PortNumbers(List.of(
                new Run.Port("http", null, Expose.CLUSTER),
                new Run.Port("admin", null, Expose.NONE),
                new Run.Port("fixed", 20_001, Expose.PUBLIC)));

        assertThat(List.of("http", "admin", "fixed", "8080"))
                .map(numbers::of)
                .containsExactly(20_000, 20_002, 20_001, 8080);
    }
}
