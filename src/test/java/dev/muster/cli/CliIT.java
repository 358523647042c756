package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every command against one packaged server, found through its data directory. Each test has a namespace of its own. */
@Timeout(120)
@Tag("backends")
class CliIT {
    @TempDir
    static Path data;

    private static MusterProcess server;
    private static Cli cli;

    @BeforeAll
    static void start() {
        server = MusterProcess.serve(
                data, "providers.fake.enabled=true", "collector.interval=100ms", "failover.after=1h");
        cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static String cluster(String namespace, String name) {
        return """
                ---
                apiVersion: muster/v1
                kind: Cluster
                metadata: {name: %s, namespace: %s}
                spec: {provider: fake, capacity: {cpu: 4, memory: 4Gi}}
                """.formatted(name, namespace);
    }

    private static String workload(String namespace, String name, String spec) {
        return """
                ---
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: %s, namespace: %s}
                spec: {run: {container: {image: app}}, resources: {cpu: 1}, %s}
                """.formatted(name, namespace, spec);
    }

    private static void running(String... documents) {
        cli.feed(String.join("", documents), "apply -f - --wait").ok();
    }

    private static List<String> names(String get) {
        return cli.run(get + " -o json").json().list("items").stream()
                .map(item -> item.text("metadata.name"))
                .toList();
    }

    @Test
    void theExamplesCanBeAppliedReadScaledAndDeleted() {
        assertThat(cli.run("apply -f examples/simulated/fleet.yaml --dry-run").ok())
                .contains("cluster/oslo created (dry run)");
        assertThat(names("get clusters")).isEmpty();

        Cli.Result applied =
                cli.run("apply -f examples/simulated/fleet.yaml examples/simulated/storefront.yaml --wait");
        assertThat(applied.ok().lines())
                .containsExactly(
                        "cluster/lisbon created",
                        "cluster/oslo created",
                        "cluster/vienna created",
                        "workload/storefront created");
        assertThat(applied.err()).contains("4 documents: 4 created.", "All 4 are ready.");
        assertThat(cli.run("apply -f examples/simulated/fleet.yaml -f examples/simulated/storefront.yaml")
                        .err())
                .contains("4 unchanged");

        assertThat(cli.run("get all").ok())
                .containsPattern("vienna +Ready +fake +eu-central +0 +0/32 +0/128Gi")
                .containsPattern("storefront +Ready +4/4");
        assertThat(names("get cl -l tier=edge --phase ready")).containsExactly("lisbon", "oslo");
        assertThat(names("get cluster/oslo wl/storefront")).containsExactly("oslo", "storefront");
        assertThat(cli.run("get summary").ok()).containsPattern("clusters +\\d+ +.*\\d+ Ready");
        assertThat(cli.run("describe cluster vienna").ok())
                .contains("Conditions:", "Room:", "storage/ssd", "Nodes:", "ClusterRegistered");
        assertThat(cli.run("describe workload/storefront").ok())
                .contains("4 wanted", "image: nginx:1.27", "Instances:", "WorkloadCreated");

        assertThat(cli.run("scale storefront 6 --dry-run").ok()).contains("(dry run)");
        assertThat(names("get instances --workload storefront")).hasSize(4);
        cli.run("scale workload/storefront --replicas 6 --wait").ok();
        assertThat(names("get instances --workload storefront --phase Running")).hasSize(6);

        assertThat(cli.run("apply -f examples/simulated --wait").err()).contains("7 created", "All 11 are ready.");
        assertThat(cli.run("delete -f examples/simulated --wait").ok())
                .contains("workload/storefront deleted", "cluster/oslo deleted", "namespace/travel deleted");
        Cli.Result none = cli.run("get all");
        assertThat(none.ok()).isEmpty();
        assertThat(none.err())
                .contains("There are no clusters, components, groups, applications, workloads or instances");
    }

    @Test
    void aFaultInOneFileIsPointedAtAndNothingIsStored(@TempDir Path files) throws IOException {
        Files.writeString(files.resolve("a.yaml"), cluster("faulty", "good"));
        Path bad = Files.writeString(files.resolve("b c.yaml"), workload("faulty", "bad", "replicas: many"));

        assertThat(cli.run("apply -f", files.toString()).failedWith(1))
                .containsPattern(Pattern.quote(bad + ":5:") + "\\d+: spec.replicas");
        assertThat(names("get clusters -n faulty")).isEmpty();
    }

    @Test
    void aRefusalGivesItsReasonAndTheRestIsTaken() {
        Cli.Result applied = cli.feed(cluster("full", "a") + workload("full", "big", "replicas: 9"), "apply -f -");
        assertThat(applied.failedWith(1)).contains("error: workload/big (full): ", "cpu", "1 created, 1 refused");
        assertThat(applied.out()).isEqualTo("cluster/a (full) created\nworkload/big (full) refused\n");

        Cli.Result listed = cli.run("get clusters a b -n full");
        assertThat(listed.failedWith(1)).contains("Cluster b does not exist in namespace full");
        assertThat(listed.out().lines()).hasSize(2);
    }

    @Test
    void aWaitThatRunsOutSaysWhatIsInTheWay() {
        running(cluster("stuck", "a"));
        cli.feed(workload("stuck", "big", "replicas: 9, placement: {whenFull: wait}"), "apply -f -")
                .ok();
        cli.run("wait workloads --all -n stuck --for degraded").ok();

        assertThat(cli.run("wait workload big -n stuck --timeout 100ms").failedWith(1))
                .contains(
                        "Gave up waiting after 100ms",
                        "workload/big (stuck) is Degraded",
                        "of 9 ready",
                        "cpu",
                        "muster describe workload/big -n stuck");
        assertThat(cli.run("wait clusters -l no=such -n stuck --timeout 0s").failedWith(1))
                .contains("no clusters with selector no=such");
        assertThat(cli.run("wait workload typo -n stuck").failedWith(1)).contains("does not exist");
    }

    @Test
    void whatGetPrintsCanBeAppliedAgain() {
        running(cluster("again", "a"), cluster("again", "b"), workload("again", "web", "replicas: 1"));
        cli.run(
                        "patch cluster a -n again --set",
                        "spec.description=Zürich\033[31m\n" + Character.toString(0x202e) + "no")
                .ok();

        for (String form : List.of("json", "yaml")) {
            String printed =
                    cli.run("get clusters,workloads -n again -o " + form).ok();
            assertThat(printed).contains("Zürich").doesNotContain("\033", Character.toString(0x202e));
            assertThat(cli.feed(printed, "apply -f -").err()).contains("3 documents: 3 unchanged.");
        }
    }

    @Test
    void aWatchShowsAFailureAsItHappens() throws Exception {
        running(cluster("watched", "a"));
        long revision = cli.run("get events -o json").json().number("revision");
        var watch = new FutureTask<>(
                () -> cli.run("watch cluster/a -n watched --type ClusterDetached --count 1 --after " + revision));
        new Thread(watch).start();

        cli.feed("{\"spec\": {\"fake\": {\"state\": \"down\"}}}", "patch cluster/a -n watched -f -")
                .ok();

        assertThat(watch.get(60, TimeUnit.SECONDS).ok()).containsPattern("ClusterDetached +cluster/a \\(watched\\)");
        assertThat(cli.run("get events cluster a -n watched").ok()).contains("ClusterRegistered", "ClusterDetached");
        assertThat(cli.run("get clusters -A --phase Down").ok())
                .contains("NAMESPACE", "REASON")
                .containsPattern("watched +a +Down");
    }

    @Test
    void logsComeFromOneInstanceOrFromEachOfAWorkload() {
        running(cluster("logs", "a"), workload("logs", "web", "replicas: 2"));
        List<String> instances = names("get instances -n logs");

        assertThat(cli.run("logs web -n logs").ok())
                .contains("[" + instances.get(0) + "] ", "[" + instances.get(1) + "] ");
        assertThat(cli.run("logs -n logs --lines 1", instances.get(0)).ok())
                .hasLineCount(1)
                .doesNotContain("[" + instances.get(0) + "]");
        assertThat(cli.run("logs nobody -n logs").failedWith(1)).contains("no instance or workload nobody");
    }

    @Test
    void aReleasedInstanceIsReplaced() {
        running(cluster("release", "a"), workload("release", "db", "failover: {mode: atMostOne, after: 0s}"));
        running(cluster("release", "b"));
        String original = names("get instances -n release").get(0);
        cli.run("patch cluster a -n release --set spec.fake.state=down").ok();
        eventually(() ->
                assertThat(cli.run("describe workload db -n release").ok()).contains("AwaitingRelease"));

        assertThat(cli.run("release -n release", original).ok()).contains("released");
        assertThat(cli.run("wait instances --cluster b -n release").ok())
                .contains("is ready")
                .doesNotContain(original);
    }

    @Test
    void aDeletionSaysWhatItWaitsForAndForceWhatItLeavesBehind() {
        running(cluster("force", "a"), workload("force", "web", "replicas: 1"));
        cli.run("patch cluster a -n force -p", "{\"spec\": {\"fake\": {\"state\": \"down\"}}}")
                .ok();
        cli.run("wait cluster/a -n force --for Down").ok();

        assertThat(cli.run("delete workload web -n force").ok()).containsPattern("is being deleted: \\w+");
        Cli.Result forced = cli.run("delete workloads --all -n force --force");
        assertThat(forced.ok()).isEqualTo("workload/web (force) deleted\n");
        assertThat(forced.err()).contains("warning: 1 instance may still run");

        assertThat(cli.run("delete workload web -n force").failedWith(1)).contains("does not exist");
        cli.run("delete workload web -n force --ignore-not-found").ok();
        cli.run("wait workload web -n force --for deleted").ok();
    }

    @Test
    void aHeldFailoverIsShownAndCanBeResumed() {
        String many =
                IntStream.range(0, 30).mapToObj(i -> cluster("held", "c" + i)).collect(Collectors.joining());
        running(many);
        assertThat(cli.run("failover status").ok()).contains("not held");

        cli.feed(many.replace("provider: fake", "provider: fake, fake: {state: unreachable}"), "apply -f -")
                .ok();
        assertThat(cli.run("wait clusters --all -n held --for Unreachable").ok())
                .isEqualTo("All 30 are Unreachable.\n");
        eventually(() -> assertThat(cli.run("failover status").ok()).contains("Failover is held"));

        assertThat(cli.run("failover resume").ok()).contains("resumed");
        assertThat(cli.run("failover status -o json").json().flag("held")).isFalse();
        assertThat(cli.run("delete clusters --all -n held --wait").ok()).contains("cluster/c29 (held) deleted");
        assertThat(names("get clusters -n held")).isEmpty();
    }

    @Test
    void optionsOutrankTheEnvironmentAndThatTheDataDirectory() {
        var stranger =
                new Cli(Map.of("MUSTER_DATA", data.toString(), "MUSTER_SERVER", server.url(), "MUSTER_TOKEN", "wrong"));
        assertThat(stranger.run("get summary").failedWith(1)).contains("does not accept the token");
        stranger.run("get summary --token", server.token()).ok();
    }

    @Test
    void theJarWritesUtf8InAnyLocaleAndExitsWithTheStatus() {
        running(cluster("jar", "a"));
        cli.run("patch cluster a -n jar --set spec.region=Zürich").ok();

        try (var get = MusterProcess.start(
                Map.of("LC_ALL", "C"), "get", "clusters", "a", "b", "-n", "jar", "--data", data.toString())) {
            assertThat(get.awaitExit()).isEqualTo(1);
            assertThat(get.output())
                    .startsWith("NAME")
                    .contains("Zürich", "error: Cluster b does not exist")
                    .hasLineCount(4);
        }
    }
}
