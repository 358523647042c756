package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands that explain, plan and steer, against one packaged server. Each test has a namespace of its own. */
@Timeout(120)
@Tag("backends")
class SchedulingIT {
    @TempDir
    static Path data;

    private static MusterProcess server;
    private static Cli cli;

    private String namespace;

    @BeforeAll
    static void start() {
        server = MusterProcess.serve(data, "providers.fake.enabled=true", "collector.interval=100ms");
        cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private Cli.Result run(String line) {
        return cli.run(line + " -n " + namespace);
    }

    private String cluster(String name, String fake) {
        return "---\n{apiVersion: muster/v1, kind: Cluster, metadata: {name: %s, namespace: %s}, spec: {provider: fake, capacity: {cpu: 4}, fake: {%s}}}\n"
                .formatted(name, namespace, fake);
    }

    private String web(String spec) {
        return "---\n{apiVersion: muster/v1, kind: Workload, metadata: {name: web, namespace: %s}, spec: {run: {container: {image: one}}, resources: {cpu: 1}, %s}}\n"
                .formatted(namespace, spec);
    }

    private static void running(String documents) {
        cli.feed(documents, "apply -f - --wait").ok();
    }

    private List<String> instances(String field) {
        return run("get instances -o json").json().list("items").stream()
                .map(item -> item.text(field))
                .toList();
    }

    @Test
    void theTravelExampleIsPlannedPlacedExplainedAndHeldToItsQuota() {
        namespace = "travel";
        Cli.Result plan = cli.run("plan -f examples/simulated/travel.yaml");
        assertThat(plan.ok())
                .contains("namespace/travel would be created")
                .containsPattern("travel/booking +warsaw +2 +0");
        assertThat(plan.err()).contains("6 instances would start and 0 would stop");
        assertThat(run("get all").ok()).isEmpty();

        cli.run("apply -f examples/simulated/travel.yaml --wait").ok();
        assertThat(instances("spec.cluster"))
                .containsExactlyInAnyOrder("paris", "paris", "milan", "milan", "warsaw", "warsaw");
        assertThat(cli.run("plan -f examples/simulated/travel.yaml").ok()).isEqualTo("Nothing would change.\n");
        assertThat(run("explain booking").ok()).contains("would go to warsaw", "1 cluster not within near.withinKm");
        assertThat(run("explain " + instances("metadata.name").get(0)).ok()).contains("paris (here)");
        assertThat(run("explain nobody").failedWith(1)).contains("no workload or instance nobody");

        assertThat(cli.run("get namespaces").ok()).containsPattern("travel +Active +6/20 +6/16 +3Gi/16Gi");
        assertThat(run("scale booking 17").failedWith(1)).contains("over the quota");
    }

    @Test
    void aRefusalIsForetoldWithItsNearestMiss() {
        namespace = "refused";
        running(cluster("a", "") + web("replicas: 1"));
        String bigger = web("replicas: 1").replace("cpu: 1", "cpu: 6");
        Cli.Result plan = cli.feed(bigger, "plan -f -");
        assertThat(plan.failedWith(1)).contains("lacks 2 of cpu", "1 refused");
        assertThat(plan.out()).contains("~ spec.resources.cpu: \"1\" -> \"6\"");
        assertThat(cli.feed(bigger, "explain -f -").ok()).contains("would be refused", "lacks 2 of cpu");
    }

    @Test
    void aDrainIsRefusedForcedCancelledAndFinishedOnceThereIsRoom() {
        namespace = "drain";
        running(cluster("a", "") + web("replicas: 2"));
        assertThat(run("drain a").failedWith(1)).contains("nothing was changed", "--force");
        assertThat(run("drain a --force --timeout 100ms").failedWith(1))
                .contains("0 of 2 instances gone", "muster drain cluster/a -n drain --cancel");
        assertThat(run("get clusters").ok()).contains("draining(0/2)");
        assertThat(run("drain a --cancel").ok()).contains("stays cordoned");

        running(cluster("b", ""));
        assertThat(run("drain a --dry-run").ok()).contains("would be drained of 2 instances");
        assertThat(instances("spec.cluster")).containsExactly("a", "a");
        assertThat(run("drain a").ok()).endsWith("cluster/a (drain) is drained\n");
        assertThat(instances("spec.cluster")).containsExactly("b", "b");
        run("uncordon a").ok();
        assertThat(run("get clusters").ok()).doesNotContain("CORDON");
    }

    @Test
    void oneNodeIsDrainedAndStaysCordonedUntilItIsNamed() {
        namespace = "node";
        running(cluster("a", "nodes: 2") + web("replicas: 1"));
        assertThat(run("cordon a --node node-9").failedWith(1)).contains("`muster describe cluster a -n node`");
        run("drain a --node node-1").ok();
        assertThat(instances("spec.node")).containsExactly("node-2");
        run("cordon a").ok();
        assertThat(run("uncordon a").err()).contains("Still cordoned", "node node-1");
        assertThat(run("describe cluster a").ok()).containsPattern("node-1 +yes +drained");
    }

    @Test
    void aMoveNamesTheInstanceThatTookItsPlace() {
        namespace = "move";
        running(cluster("a", "") + web("replicas: 1"));
        String original = instances("metadata.name").get(0);
        assertThat(run("move " + original).failedWith(1)).contains("cannot be moved");
        assertThat(run("move " + original + " --to a").ok()).contains("is already on cluster/a");

        running(cluster("slow", "startDelay: 1h") + cluster("b", ""));
        assertThat(run("move " + original + " --to slow").ok()).contains("is moving to cluster/slow");
        assertThat(run("move " + original + " --cancel").ok()).contains("stays on cluster/a");
        eventually(() -> assertThat(instances("metadata.name")).containsExactly(original));

        Cli.Result moved = run("move " + original + " --to b --wait");
        moved.ok();
        assertThat(instances("spec.cluster")).containsExactly("b");
        assertThat(moved.err()).contains(instances("metadata.name").get(0) + " (move) has taken its place");
    }

    @Test
    void aRolloutIsPausedResumedAndUndone() {
        namespace = "rollout";
        running(cluster("a", "") + web("replicas: 2, rollout: {waves: [{share: 1}]}"));
        assertThat(run("rollout undo web").failedWith(1)).contains("`muster rollout history web -n rollout`");
        run("rollout pause web").ok();
        run("patch workload web --set spec.run.container.image=two").ok();
        Cli.Result paused = run("rollout status web --timeout 100ms");
        assertThat(paused.failedWith(1)).contains("0 of 2 updated", "muster rollout resume workload/web -n rollout");
        assertThat(paused.out()).containsPattern("1 +the first 1 +0s +paused");
        assertThat(run("describe workload web").ok()).contains("`muster rollout resume web -n rollout`");

        run("rollout resume web").ok();
        assertThat(run("rollout status web").ok()).contains("is at version 2, with 2 of 2 ready");
        assertThat(run("rollout history web").ok()).containsPattern("2 +current,stable +two .*run.container.image");
        assertThat(run("rollout undo web --wait").err()).contains("is at version 1, with 2 of 2 ready");
        assertThat(run("get workloads").ok()).containsPattern("web +Ready +2/2 +2 +2 +one");
    }

    @Test
    void aRolloutThatStallsOrIsRolledBackFails() {
        namespace = "stall";
        running(cluster("a", "") + web("replicas: 1, rollout: {deadline: 1s}"));
        run("patch cluster a --set spec.fake.failStarts=true").ok();
        // The simulated cluster has taken the change once a poll shows what came with it.
        run("patch cluster a --set spec.fake.nodes=2").ok();
        eventually(() -> assertThat(run("describe cluster a").ok()).contains("node-2"));

        run("patch workload web --set spec.run.container.image=bad").ok();
        assertThat(run("rollout status web").failedWith(1))
                .contains("to version 2 has stalled", "`muster rollout undo web -n stall`");
        run("rollout undo web --wait").ok();
        assertThat(
                        run("patch workload web --set spec.run.container.image=worse --set spec.rollout.autoRollback=true --wait")
                                .failedWith(1))
                .contains("stalled, and was rolled back");
        assertThat(run("rollout status web").failedWith(1)).contains("Back from version 3 to version 1");
    }

    @Test
    void aSchedulerIsAppliedListedAndDeletedWithoutANamespace() {
        running("{apiVersion: muster/v1, kind: Scheduler, metadata: {name: second}}");
        assertThat(cli.run("get schedulers").ok()).containsPattern("second +Ready +\\d+ +built-in");
        assertThat(cli.run("describe scheduler/second").ok())
                .contains("in the server", "SchedulerCreated")
                .doesNotContain("Namespace:");
        assertThat(cli.run("delete scheduler second").ok()).isEqualTo("scheduler/second deleted\n");
        assertThat(cli.run("delete scheduler scheduler-1").failedWith(1)).contains("is the only one");
    }
}
