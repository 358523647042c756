package dev.muster.agent.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputLogTest {
    @TempDir
    Path folder;

    @Test
    void theTailCountsLinesWithOrWithoutALastLineEnd() throws IOException {
        var log = new OutputLog(folder.resolve("log"), 1000);
        assertThat(log.tail(5)).isEmpty();

        Files.writeString(log.file(), "one\n\nthree\n");
        assertThat(log.tail(0)).isEmpty();
        assertThat(log.tail(2)).isEqualTo("\nthree\n");
        assertThat(log.tail(9)).isEqualTo("one\n\nthree\n");

        Files.writeString(log.file(), "fo", StandardOpenOption.APPEND);
        assertThat(log.tail(2)).isEqualTo("three\nfo");
    }

    @Test
    void theFilesStayBoundedAndTheTailSpansBoth() throws IOException {
        var log = new OutputLog(folder.resolve("log"), 100);
        for (int line = 0; line < 500; line++) {
            Files.writeString(log.file(), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            log.trim();

            if (line > 1) assertThat(log.tail(3)).isEqualTo("%d\n%d\n%d\n".formatted(line - 2, line - 1, line));
        }
        assertThat(log.size() + Files.size(folder.resolve("log.1"))).isLessThanOrEqualTo(200);
    }

    @Test
    void theLastLineIsOfThisRunAndHasNoControlCharacters() throws IOException {
        var log = new OutputLog(folder.resolve("log"), 1000);
        Files.writeString(log.file(), "earlier run\n");
        long size = log.size();
        assertThat(log.lastLineSince(size)).isEmpty();

        Files.writeString(log.file(), "first\nbad\0\033thing\n\n", StandardOpenOption.APPEND);
        assertThat(log.lastLineSince(size)).isEqualTo("bad  thing");
    }
}
