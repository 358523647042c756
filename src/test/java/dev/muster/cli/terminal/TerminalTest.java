package dev.muster.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import java.io.ByteArrayOutputStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    @Test
    void noControlCharacterGetsThroughAndJsonKeepsItsMeaning() {
        var text = new StringBuilder("Zürich 東京 ").appendCodePoint(0x202e).appendCodePoint(0x2028);
        IntStream.range(0, 0xa0).forEach(text::appendCodePoint);
        var terminal = new Terminal(screen, screen, false);
        terminal.printLines("", Document.of(text.toString()).json());
        terminal.flush();

        String shown = screen.toString(UTF_8).stripTrailing();
        assertThat(shown).contains("Zürich 東京").doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}]");
        assertThat(Document.parse(shown).orElseThrow().text()).isEqualTo(text.toString());
    }

    @Test
    void onAScreenProgressMakesWayForWhatFollows() {
        var terminal = new Terminal(screen, screen, true);
        terminal.progress("1");
        terminal.progress("2");
        terminal.note("done");
        assertThat(screen.toString(UTF_8)).isEqualTo("\r\033[K1\r\033[K2\r\033[Kdone\n");
    }

    @Test
    void aTableAlignsWhatIsShownAndDropsEmptyColumns() {
        var table = new Table("NAME", "UNUSED", "CITY", "REASON");
        table.add("a", "", "東京都", "two\nlines");
        table.add("tab\tbed", "", "", "");
        assertThat(table.lines())
                .containsExactly("NAME       CITY     REASON", "a          東京都   two\\nlines", "tab\\tbed   -");
    }
}
