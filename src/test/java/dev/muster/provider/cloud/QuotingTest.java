package dev.muster.provider.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Any text comes back as it was from the real reader of each syntax. */
class QuotingTest {
    private static final List<String> PIECES = List.of(
            "'",
            "\"",
            "\\",
            "\n",
            "\r",
            "\t",
            " ",
            "$(echo a)",
            "`echo a`",
            "$HOME",
            "*",
            ";",
            "#",
            ": ",
            "- ",
            "{",
            "]]>",
            "<a>",
            "&amp;",
            "%s",
            "!",
            "\u0085",
            "\u2028",
            "é",
            "😀",
            "---",
            "a");

    private final Random random = new Random(10);
    private final List<String> texts = Stream.generate(() -> random.ints(random.nextInt(8), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining()))
            .limit(500)
            .toList();

    @Test
    void forAShell() throws IOException {
        Process shell = new ProcessBuilder("/bin/sh").start();
        try (var script = shell.getOutputStream()) {
            script.write(texts.stream()
                    .map(Quoting::shell)
                    .collect(Collectors.joining(" ", "printf '%s\\0' ", "\n"))
                    .getBytes(UTF_8));
        }
        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8)).isEqualTo(String.join("\0", texts) + "\0");
    }

    @Test
    void forYaml() {
        String document =
                texts.stream().map(text -> "- " + Quoting.yaml(text) + "\n").collect(Collectors.joining());
        assertThat(new Load(LoadSettings.builder().build()).loadFromString(document))
                .isEqualTo(texts);
    }

    @Test
    void forXml() {
        for (String text : texts) {
            Xml read = Xml.parse(Buffer.buffer("<a b=\"%1$s\">%1$s</a>".formatted(Xml.escape(text))))
                    .orElseThrow();
            assertThat(List.of(read.text(), read.attribute("b").orElseThrow())).containsOnly(text);
            assertThat(read.children()).isEmpty();
        }
    }
}
