package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.testing.MusterProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Owners, pruning and drift, against one server. Each test has a namespace and an owner of that name. */
@Tag("backends")
class GitOpsIT {
    private static final String CLUSTER = doc("Cluster", "site", "{provider: external, capacity: {cpu: 8}}");
    private static final String WEB = doc("Workload", "web", "{replicas: 0, run: {container: {image: web}}}");
    private static final String SPARE = doc("Workload", "spare", "{replicas: 0, run: {container: {image: spare}}}");

    private static MusterProcess server;
    private static Cli cli;
    private static int tests;

    private final String team = "team-" + ++tests;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(data, "providers.fake.enabled=true", "collector.interval=200ms");
        cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void whatLeftTheFilesIsPrunedButClustersOnlyWhenAsked() {
        String config = doc("ProviderConfig", "keys", "{custom: {secrets: {a: b}}}");
        String cluster = doc("Cluster", "site", "{provider: fake, providerConfig: keys, capacity: {cpu: 8}}");
        send("apply", SPARE).ok();
        sync("apply --wait", config + cluster + WEB + doc("Workload", "old", "{run: {container: {image: old}}}"))
                .ok();

        Cli.Result plan = sync("plan --exit-code", WEB);
        plan.failedWith(1);
        assertThat(plan.out())
                .contains(named("workload/old") + " would be pruned")
                .containsPattern("old +site +0 +1");
        assertThat(syncsAsPlanned("", WEB))
                .containsExactly("Workload old pruned", "ProviderConfig keys kept", "Cluster site kept");
        eventually(() -> assertThat(names("workloads")).containsExactly("spare", "web"));
        assertThat(sync("plan --exit-code", WEB).ok())
                .contains("would be kept: Clusters are pruned only with --prune-clusters.");

        assertThat(syncsAsPlanned("--prune-clusters", WEB))
                .containsExactly("Cluster site pruned", "ProviderConfig keys pruned");
        assertThat(sync("plan --exit-code --prune-clusters", WEB).ok()).contains("Nothing would change.");
    }

    @Test
    void credentialsOutliveTheDrainOfTheirCluster() {
        String config = doc("ProviderConfig", "keys", "{custom: {secrets: {a: b}}}");
        String cluster = doc("Cluster", "site", "{provider: fake, providerConfig: keys, capacity: {cpu: 8}}");
        sync("apply --wait", config + cluster + WEB + doc("Workload", "old", "{run: {container: {image: old}}}"))
                .ok();

        assertThat(syncsAsPlanned("--prune-clusters", WEB))
                .containsExactly("Workload old pruned", "Cluster site pruned", "ProviderConfig keys postponed");
        eventually(() -> assertThat(names("clusters")).isEmpty());
        assertThat(syncsAsPlanned("--prune-clusters", WEB)).containsExactly("ProviderConfig keys pruned");
    }

    @Test
    void aSecretGoesAfterItsLastUse() {
        String secrets = doc("Secret", "a", "{data: {key: one}}") + doc("Secret", "b", "{data: {key: two}}");
        String user = "{replicas: 0, run: {container: {image: web}, env: [{name: KEY, secret: {name: %s, key: key}}]}}";
        sync(
                        "apply",
                        secrets
                                + doc("Workload", "web", user.formatted("a"))
                                + doc("Workload", "old", user.formatted("b")))
                .ok();

        assertThat(syncsAsPlanned("", WEB))
                .containsExactly("Workload old pruned", "Secret b pruned", "Secret a postponed");
        sync("plan --exit-code", WEB).failedWith(1);
        assertThat(syncsAsPlanned("", WEB)).containsExactly("Secret a pruned");
    }

    @Test
    void nothingIsPrunedOnInputThatIsInvalidRefusedOrEmpty(@TempDir Path empty) {
        sync("apply", CLUSTER + WEB + SPARE).ok();

        assertThat(sync("apply", WEB + doc("Workload", "bad", "{}")).failedWith(1))
                .contains("is required");
        String huge = WEB + doc("Workload", "huge", "{run: {container: {image: huge}}, resources: {cpu: 100}}");
        for (String verb : List.of("apply", "plan"))
            assertThat(sync(verb, huge).failedWith(1)).contains("Nothing is pruned, because a document is refused.");
        for (String nothing : List.of("", "# all gone\n", "{\"items\": []}", "[]"))
            assertThat(sync("apply", nothing).failedWith(1)).contains("--allow-empty");
        cli.run("apply --prune --owner " + team + " -f", empty.toString()).failedWith(1);
        cli.run(
                        "apply --prune --allow-empty --owner " + team + " -f",
                        empty.resolve("typo").toString())
                .failedWith(1);
        send("apply --prune", WEB).failedWith(2);
        assertThat(server.api().post("apply?prune=true", inTeam(WEB)).body()).contains("needs an owner");
        assertThat(names("workloads")).containsExactly("spare", "web");

        assertThat(cli.run("apply --wait --prune --allow-empty --owner " + team + " -f", empty.toString())
                        .ok())
                .contains(named("workload/web") + " pruned");
        assertThat(names("workloads")).isEmpty();
        assertThat(names("clusters")).containsExactly("site");
    }

    @Test
    void aResourceChangesItsOwnerOnlyByForce() {
        send("apply", WEB).ok();
        assertThat(sync("apply", WEB).ok()).contains("changed").doesNotContain("unchanged");
        assertThat(send("apply", WEB).ok()).contains("unchanged");
        assertThat(send("apply", WEB.replace("name: web,", "name: web, labels: {muster/owner: other},"))
                        .err())
                .contains("is ignored");
        for (String verb : List.of("apply", "plan"))
            assertThat(send(verb + " --owner other", WEB).failedWith(1)).contains("belongs to owner " + team);
        assertThat(names("workloads?selector=muster/owner=" + team)).containsExactly("web");

        send("apply --owner other --force", WEB).ok();
        assertThat(syncsAsPlanned("", SPARE)).isEmpty();
        assertThat(names("workloads?selector=muster/owner=other")).containsExactly("web");
    }

    @Test
    void aRepeatedRequestDoesNotPruneWhatCameAfterIt() {
        String route = "apply?prune=true&owner=" + team;
        server.api().send("POST", route, inTeam(WEB), "Idempotency-Key", team).ok();
        sync("apply", WEB + SPARE).ok();

        assertThat(server.api()
                        .send("POST", route, inTeam(WEB), "Idempotency-Key", team)
                        .ok()
                        .at("/leftovers/0/result")
                        .asText())
                .isEqualTo("postponed");
        assertThat(names("workloads")).containsExactly("spare", "web");
    }

    @Test
    void volumesAreNotPrunedWithTheirWorkload() {
        String store =
                doc("Workload", "store", "{run: {container: {image: db}, volumes: [{name: data, path: /data}]}}");
        sync("apply", CLUSTER + store).ok();
        String volume = names("volumes?selector=muster/owner=" + team).get(0);

        assertThat(sync("apply", CLUSTER).err()).contains("Its volumes are kept.");
        report(0, "{\"phase\": \"Stopped\"}");
        assertThat(syncsAsPlanned("", CLUSTER)).isEmpty();
        assertThat(cli.run("get volumes -n " + team).ok()).containsPattern(volume + " +Kept +store +0 +site");
        assertThat(cli.run("describe volume -n " + team, volume).ok()).contains("cluster site", "VolumeCreated");
        cli.run("delete volume -n " + team, volume).ok();
        assertThat(names("volumes")).isEmpty();
    }

    @Test
    void aJobThatHasSucceededEndsEveryWaitAndIsNoDrift() {
        String files =
                CLUSTER + doc("Workload", "job", "{replicas: 2, run: {container: {image: job}, restart: never}}");
        sync("apply", files).ok();
        report(0, "{\"phase\": \"Succeeded\", \"exitCode\": 0}");
        assertThat(cli.run("wait workload job --timeout 0s -n " + team).failedWith(1))
                .contains("Gave up", "1 of 2 succeeded");
        report(1, "{\"phase\": \"Succeeded\", \"exitCode\": 0}");
        List<String> instances = names("instances");

        assertThat(cli.run("wait workload job -n " + team).ok()).contains("has succeeded");
        assertThat(cli.run("rollout status job -n " + team).ok()).contains("is Succeeded (2 of 2 succeeded)");
        assertThat(sync("plan --exit-code", files).ok()).contains("Nothing would change.");
        assertThat(sync("apply --wait", files).err()).contains("2 unchanged", "ready or have succeeded");
        assertThat(names("instances")).isEqualTo(instances);
        assertThat(cli.run("get workloads -n " + team).ok()).containsPattern("job +Succeeded +2/2");
        assertThat(cli.run("describe workload job -n " + team).ok()).contains("indexes 0-1", "EXIT");
    }

    @Test
    void aJobThatHasFailedFailsEveryWait() {
        String files = CLUSTER + doc("Workload", "job", "{run: {container: {image: job}, restart: never}}");
        sync("apply", files).ok();
        report(0, "{\"phase\": \"Failed\", \"exitCode\": 3}");

        for (String line : List.of("wait workload job", "wait workload job --for Succeeded", "rollout status job"))
            assertThat(cli.run(line + " -n " + team).failedWith(1)).contains("is Failed (0 of 1 succeeded, 1 failed)");
        assertThat(sync("apply --wait", files).failedWith(1)).contains("is Failed");
        cli.run("wait workload job --for Failed -n " + team).ok();
    }

    /** Gives what became of each leftover, after checking that a plan and a dry run foretold it. */
    private List<String> syncsAsPlanned(String options, String files) {
        Document plan = sync("plan -o json " + options, files).json();
        Document dry = sync("apply --dry-run -o json " + options, files).json();
        Document real = sync("apply -o json " + options, files).json();
        assertThat(real.text("leftovers")).isEqualTo(plan.text("leftovers")).isEqualTo(dry.text("leftovers"));
        return real.list("leftovers").stream()
                .map(each -> each.text("kind") + " " + each.text("name") + " " + each.text("result"))
                .toList();
    }

    private Cli.Result sync(String line, String files) {
        return send(line + " --prune --owner " + team, files);
    }

    private Cli.Result send(String line, String files) {
        return cli.feed(inTeam(files), line + " -f -");
    }

    private void report(int position, String sighting) {
        server.api()
                .post("namespaces/" + team + "/instances/" + names("instances").get(position) + "/report", sighting)
                .ok();
    }

    private List<String> names(String list) {
        return server.api().list("namespaces/" + team + "/" + list).stream()
                .map(item -> item.at("/metadata/name").asText())
                .toList();
    }

    private String named(String resource) {
        return resource + " (" + team + ")";
    }

    private String inTeam(String files) {
        return files.replace("TEAM", team);
    }

    private static String doc(String kind, String name, String spec) {
        return "---\n{apiVersion: muster/v1, kind: %s, metadata: {name: %s, namespace: TEAM}, spec: %s}\n"
                .formatted(kind, name, spec);
    }
}
