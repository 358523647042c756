package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogTest {
    @Test
    void usersTextCannotForgeALineOrSteerATerminal() {
        PrintStream original = System.err;
        var written = new ByteArrayOutputStream();
        System.setErr(new PrintStream(written, true, StandardCharsets.UTF_8));
        try {
            LoggerFactory.getLogger(LogTest.class)
                    .warn("Name {}", "a\nforged \u001b[2J", new IllegalStateException("b\nforged \u001b[2J"));
        } finally {
            System.setErr(original);
        }

        assertThat(written.toString(StandardCharsets.UTF_8))
                .contains("Name a\\nforged \\u001b[2J", "IllegalStateException: b")
                .doesNotContain("\nforged", "\u001b");
    }
}
