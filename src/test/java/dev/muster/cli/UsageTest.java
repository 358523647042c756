package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the program says without a server. */
class UsageTest {
    private Cli cli;

    @BeforeEach
    void withAnEmptyDataDirectory(@TempDir Path data) {
        cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            aply                                   | Did you mean apply?
            get clusters --selektor a              | Did you mean --selector?
            get                                    | Say what to get
            get pods                               | "pods" is not a kind
            get clusters -o xml                    | must be table, wide, json or yaml
            get clusters --phase Running           | not a phase of clusters, which have Deleting
            get clusters --workload web            | pick instances
            get clusters -A -n shop                | either -n or -A
            get cluster a -l x=y                   | either names or filters
            get cluster a -A                       | use -n in place of -A
            get cluster a workload/b               | but not both
            get cluster/../../events               | The name must
            get clusters -n a?b                    | The namespace must
            get clusters --limit 3                 | --limit is for events
            get events --limit 0                   | from 1 to 5000
            get summary -l a=b                     | takes no names or filters
            get clusters --server ftp://127.0.0.1  | must be http://HOST:PORT
            apply                                  | --file
            apply -f - -f -                        | only once
            apply -f - --dry-run --wait            | cannot go with --dry-run
            apply -f - --timeout 1s                | --wait, which is not given
            delete workloads                       | give names, a filter such as -l, or --all
            delete workloads --selector=           | --selector is empty
            delete workload web --all              | either names or --all
            delete -f x -n shop                    | the files say what to delete
            scale web                              | a number of replicas
            scale web --replicas=-1                | 0 or more
            scale instance/a 3                     | is for workloads
            wait workload web --for Down           | not a phase of workloads
            wait workload web --timeout soon       | --timeout
            patch cluster a                        | with --set, -p or -f
            patch cluster a --set spec.region      | PATH=VALUE
            logs cluster/a                         | has no logs
            release                                | Name the instance
            failover                               | muster failover status
            watch --type Exploded                  | not a type of event
            join                                   | either --kubeconfig or --clouds
            join --clouds a --kubeconfig b         | either --kubeconfig or --clouds
            join --clouds a --context b            | Name a cloud with --cloud
            join --clouds a --pod-namespace b      | go with --kubeconfig
            join --kubeconfig a --network b        | go with --clouds
            join --kubeconfig a --cloud b          | go with --clouds
            plan                                   | --file
            what-if                                | Say what to suppose
            what-if --lose eu-west                 | --lose must be like region=eu-west
            what-if --drain planet=mars            | --drain has a key that must be one of cluster
            what-if --each planet                  | --each must be one of cluster
            what-if --each zone --limit 0          | from 1 to 10000
            what-if --add - --apply -              | only once
            explain                                | Name a workload or an instance
            explain cluster/a                      | muster describe cluster/a
            explain web -f x                       | the files say what to explain
            cordon workload/web                    | is for clusters
            drain a --node=                        | --node is empty
            drain a --force --cancel               | either --force or --cancel
            drain a --no-wait --timeout 1s         | cannot go with --no-wait
            drain a --cancel --timeout 1s          | nothing to wait for
            move web-0 --to a --cancel             | --cancel cannot go with --to
            move web-0 --to-namespace shop         | --to, which is not given
            rollout                                | status, history, pause, resume or undo
            rollout stauts web                     | Did you mean status?
            rollout status                         | Name the workload
            rollout -n shop undo --to-version 0    | must be 1 or more
            -n shop rollout undo --to-version 0    | must be 1 or more
            --ca ca.crt rollout undo --to-version 0 | must be 1 or more
            """)
    void wrongUsageIsExplainedBeforeAnyServerIsLookedFor(String line, String expected) {
        assertThat(cli.run(line).failedWith(2)).contains(expected, "--help");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "apply",
                "get",
                "describe",
                "logs",
                "watch",
                "wait",
                "scale",
                "patch",
                "delete",
                "release",
                "failover",
                "plan",
                "what-if",
                "explain",
                "cordon",
                "uncordon",
                "drain",
                "move",
                "rollout status",
                "rollout history",
                "rollout pause",
                "rollout resume",
                "rollout undo"
            })
    void eachCommandHasHelpWithExamples(String verb) {
        assertThat(cli.run(verb + " --help").ok()).contains("Examples:", "  muster " + verb, "--server");
    }

    @ParameterizedTest
    @ValueSource(strings = {"serve", "serve --parts site", "restore x", "agent --join 127.0.0.1:1 --cluster c"})
    void anEmptyWordIsNotTakenForTheWorkingDirectory(String line) {
        assertThat(cli.run(line, "--data", "").failedWith(2)).contains("--data needs a directory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"what-if --add", "what-if --apply", "serve --apply"})
    void aBadPathIsNotBlamedOnAnotherOption(String line) {
        assertThat(cli.run(line, "no-such.yaml").failedWith(1))
                .contains("no such file")
                .doesNotContain(" -f");
        assertThat(cli.run(line, "").failedWith(2)).contains("empty word").doesNotContain(" -f");
    }

    @ParameterizedTest
    @ValueSource(strings = {"serve", "agent", "simulator", "token list"})
    void theOthersHaveHelpToo(String verb) {
        assertThat(cli.run(verb + " --help").ok()).contains("muster " + verb, "Show this help.");
    }

    @Test
    void helpIsAlsoACommand() {
        assertThat(cli.run("help").ok()).contains("Commands:", "describe");
        assertThat(cli.run("help scale").ok()).contains("--replicas");
        assertThat(cli.run("").failedWith(2)).contains("Commands:");
    }

    @Test
    void tellsItsVersion() {
        assertThat(cli.run("--version").ok()).startsWith("muster ");
    }

    @Test
    void withoutAServerItSaysHowToStartOne() {
        assertThat(cli.run("get clusters").failedWith(1))
                .contains(cli.environment().get("MUSTER_DATA"), "muster serve --demo");
    }

    @Test
    void wordsOfTheUserCannotControlTheTerminal() {
        assertThat(cli.run("get", "\033[2J").failedWith(2))
                .contains("\\u001b[2J")
                .doesNotContain("\033");
        assertThat(cli.run("\033[2J").failedWith(2)).doesNotContain("\033");
    }

    @Test
    void anArgumentThatTheLocaleMangledIsNotStored() {
        assertThat(cli.run("patch cluster a --set spec.region=Z\uFFFDrich").failedWith(2))
                .contains("LC_ALL");
    }
}
