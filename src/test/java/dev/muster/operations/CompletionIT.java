package dev.muster.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class CompletionIT {
    @TempDir
    static Path folder;

    private static MusterProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = MusterProcess.serve(folder.resolve("data"), "providers.fake.enabled=true");
        server.api().apply(MetricsIT.FLEET).ok();
        String java = MusterProcess.command(null, List.of()).stream().collect(Collectors.joining("' '", "'", "'"));
        Path muster = Files.writeString(folder.resolve("muster"), "#!/bin/sh\nexec " + java + " \"$@\"\n");
        assertThat(muster.toFile().setExecutable(true)).isTrue();
        Files.writeString(folder.resolve("my fleet.yaml"), "");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** Each line is typed at a terminal, and then shown instead of run. */
    @Test
    void bashCompletesAtTab() throws Exception {
        String typed = """
                source <(muster completion bash); bind '"\\C-t": "\\C-aecho got \\C-m"'
                muster desc\t^muster get clus\tea\t--out\ty\t^muster -n default drain w\t^muster get cluster/e\t^\
                muster get all --output=j\t^muster rollout und\t^muster apply -f my\t^muster drain --server http://127.0.0.1:1 w\t^exit
                """.replace("^", "\024");
        assertThat(run(typed, "script", "--quiet", "--command", "bash --norc", "/dev/null")
                        .lines()
                        .filter(line -> line.startsWith("got ")))
                .containsExactly(
                        "got muster describe",
                        "got muster get clusters east --output yaml",
                        "got muster -n default drain west",
                        "got muster get cluster/east",
                        "got muster get all --output=json",
                        "got muster rollout undo",
                        "got muster apply -f my fleet.yaml",
                        "got muster drain --server http://127.0.0.1:1 w");
    }

    @Test
    void zshIsGivenTheCandidates() throws Exception {
        String script = """
                autoload -U compinit && compinit -u -D && source <(muster completion zsh)
                compadd() { shift; print -l -- "$@" }
                words=(muster cordon '') CURRENT=3; $_comps[muster]
                """;
        assertThat(run("", "zsh", "-fc", script).lines()).containsExactly("east", "west");
    }

    @Test
    void fishCompletes() throws Exception {
        String script =
                "muster completion fish | source; complete -C 'muster failover '; complete -C 'muster apply -f my'";
        assertThat(run("", "fish", "--no-config", "-c", script).lines())
                .containsExactly("resume", "status", "my fleet.yaml");
    }

    private static String run(String input, String... command) throws Exception {
        var shell = new ProcessBuilder(command).directory(folder.toFile());
        shell.environment().keySet().removeIf(name -> name.startsWith("MUSTER_"));
        shell.environment().merge("PATH", folder.toString(), (path, own) -> own + ":" + path);
        shell.environment()
                .putAll(Map.of(
                        "MUSTER_DATA", folder.resolve("data").toString(), "HOME", folder.toString(), "TERM", "dumb"));
        return Program.run(input, shell).ok();
    }
}
