package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
    private final Cli cli = new Cli(Map.of());

    @TempDir
    Path home;

    @Test
    void writesEveryExampleAndKeepsProgramsRunnable() throws IOException {
        Path folder = home.resolve("my things/new");

        String said = cli.run("init", folder.toString()).ok();

        Path originals = Path.of("examples");
        List<Path> names = filesOf(originals);
        assertThat(filesOf(folder)).isEqualTo(names);
        for (Path name : names) {
            assertThat(folder.resolve(name)).hasSameBinaryContentAs(originals.resolve(name));
            assertThat(Files.isExecutable(folder.resolve(name)))
                    .as("%s can be run", name)
                    .isEqualTo(Files.isExecutable(originals.resolve(name)));
        }
        assertThat(said)
                .contains("Wrote " + names.size() + " files", "serve --demo", "apply -f '" + folder + "/simulated'");
    }

    @Test
    void addsWhatIsMissingAndOverwritesNothing() throws IOException {
        cli.run("init", home.toString()).ok();
        Path edited = Files.writeString(home.resolve("simulated/fleet.yaml"), "mine");
        Path link = home.resolve("batch/primes.yaml");
        Files.delete(link);
        Files.createSymbolicLink(link, home.resolve("elsewhere"));
        Files.delete(home.resolve("README.md"));

        assertThat(cli.run("init", home.toString()).ok()).contains("Wrote 1 file to", "that existed");

        assertThat(edited).hasContent("mine");
        assertThat(home.resolve("elsewhere")).doesNotExist();
        assertThat(home.resolve("README.md")).isNotEmptyFile();
    }

    @Test
    void saysWhatIsInTheWay() throws IOException {
        Path file = Files.writeString(home.resolve("taken"), "mine");

        assertThat(cli.run("init", file.toString()).failedWith(1)).contains(file + " is not a folder");
        assertThat(file).hasContent("mine");
        assertThat(cli.run("init", "").failedWith(2)).contains("empty word");
    }

    private static List<Path> filesOf(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            return tree.filter(Files::isRegularFile)
                    .map(folder::relativize)
                    .filter(name -> !name.toString().matches("(.*/)?(__pycache__/|\\.).*"))
                    .sorted()
                    .toList();
        }
    }
}
