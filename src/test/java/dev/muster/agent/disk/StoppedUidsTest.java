package dev.muster.agent.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoppedUidsTest {
    @TempDir
    Path folder;

    @Test
    void theLatestAreKeptAndTheFileStaysBounded() throws IOException {
        Path file = folder.resolve("stopped");
        var stopped = new StoppedUids(file, 3);
        for (int i = 0; i < 20; i++) {
            stopped.addAll(List.of("uid-" + i));
            assertThat(Files.readAllLines(file)).hasSizeLessThanOrEqualTo(6);
        }

        var reopened = new StoppedUids(file, 3);

        assertThat(IntStream.range(0, 20).filter(i -> reopened.contains("uid-" + i)))
                .containsExactly(17, 18, 19);
    }

    @Test
    void halfALineFromACrashSpoilsNoOther() throws IOException {
        Path file = Files.writeString(folder.resolve("stopped"), "first\nsec");

        new StoppedUids(file, 10).addAll(List.of("third"));

        assertThat(Files.readAllLines(file)).containsExactly("first", "third");
    }
}
