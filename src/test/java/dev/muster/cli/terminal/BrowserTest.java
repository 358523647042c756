package dev.muster.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrowserTest {
    private static final String ADDRESS = "http://127.0.0.1:1/#token=secret";

    /** The script fails at its end, so that the wait for a browser to start is cut short. */
    @Test
    void theAddressReachesTheBrowserInAPrivateFileThatIsThenRemoved(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("browser"), """
                #!/bin/sh
                printf %s "$*" > "$0.arguments"
                cp -p "${1#file://}" "$0.page"
                exit 1
                """);
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        Browser browser = Browser.find(Map.of("BROWSER", script.toString())).orElseThrow();

        assertThat(browser.open(ADDRESS, Duration.ofMinutes(1))).isFalse();

        String arguments = Files.readString(folder.resolve("browser.arguments"));
        assertThat(arguments).doesNotContain("secret");
        assertThat(Path.of(URI.create(arguments))).doesNotExist();
        assertThat(folder.resolve("browser.page")).content().contains("url=" + ADDRESS);
        assertThat(Files.getPosixFilePermissions(folder.resolve("browser.page")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void onlyAProgramThatStartsCountsAsOpened() {
        assertThat(new Browser("true").open(ADDRESS, Duration.ZERO)).isTrue();
        assertThat(new Browser("/no/such/browser").open(ADDRESS, Duration.ZERO)).isFalse();
        assertThat(Browser.find(Map.of("SSH_CONNECTION", "any"))).isEmpty();
    }
}
