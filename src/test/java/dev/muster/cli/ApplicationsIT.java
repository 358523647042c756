package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class ApplicationsIT {
    private static final String FILES = """
            {apiVersion: muster/v1, kind: Secret, metadata: {name: db, namespace: NS}, spec: {data: {password: p}}}
            ---
            {apiVersion: muster/v1, kind: Component, metadata: {name: db, namespace: NS},
             spec: {exports: [user], run: {container: {image: pg}, env: [{name: P, secret: {name: db, key: password}}]}}}
            ---
            {apiVersion: muster/v1, kind: Component, metadata: {name: api, namespace: NS}, spec: {run: {container: {image: "api:1"}}}}
            ---
            {apiVersion: muster/v1, kind: Group, metadata: {name: data, namespace: NS}, spec: {components: [db]}}
            ---
            {apiVersion: muster/v1, kind: Group, metadata: {name: shard, namespace: NS},
             spec: {components: [api], groups: [data], dependencies: {startupOrders: [{aliases: [data, api]}]}}}
            ---
            apiVersion: muster/v1
            kind: Application
            metadata: {name: shop, namespace: NS}
            spec:
              components:
                - {alias: mail, external: "mail.invalid:25"}
                - {alias: web, min: 2, max: 5, autoscale: {requestsInFlight: 20}, run: {container: {image: web}}}
              groups: [{group: shard}]
              dependencies: {startupOrders: [{aliases: [mail, shard, web]}]}
            """;

    private static MusterProcess server;
    private static Cli cli;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(data, "providers.fake.enabled=true", "collector.interval=200ms");
        cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
        cli.feed(
                        "{apiVersion: muster/v1, kind: Cluster, metadata: {name: east}, spec: {provider: fake, sharedWith: ['*'], hostAccess: ['*'], fake: {startDelay: 300ms}}}",
                        "apply -f - --wait")
                .ok();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void anApplicationIsFollowedShownChangedAndDeletedWithItsDefinitions(@TempDir Path folder) throws IOException {
        String revision = cli.run("get events -o json").json().text("revision");
        Path file = Files.writeString(folder.resolve("shop.yaml"), FILES.replace("NS", "one"));
        Cli.Result applied = cli.run("apply --wait -f", folder.toString());
        applied.ok();
        System.out.println(applied.err()
                + cli.run("describe app shop -n one").ok()
                + cli.run("get all -n one").ok()); // DEBUG
        assertThat(applied.err())
                .containsSubsequence(
                        "application/shop (one): web is Waiting: Waiting for shard to be active.",
                        "api is Active",
                        "web is Active",
                        "are ready.");
        assertThat(cli.run("wait application shop -n one"))
                .isEqualTo(new Cli.Result(0, "application/shop (one) is ready\n", ""));

        assertThat(cli.run("get all -n one").ok())
                .containsPattern("db +Active +pg +user")
                .containsPattern("shard +Active +api +data +data>api")
                .containsPattern("shop +Active +4/4")
                .containsPattern("shop.web +Ready +2/2 +2-5");
        assertThat(cli.run("describe application shop -n one")
                        .ok()
                        .replaceAll(" [0-9]+s ", " ")
                        .replaceAll("(?<=[^ \\n│]) +", " "))
                .contains("""
                          ├─ mail Active - (external)
                          ├─ shard Active 1/1
                          │  └─ shard#1 Active 2/2
                          │     ├─ data Active 1/1
                          │     │  └─ data#1 Active 1/1
                          │     │     └─ db Active 1/1 east
                          │     └─ api Active 1/1 east
                          └─ web Active 2/2 east (2)
                        """);
        assertThat(cli.run("describe workload shop.web -n one").ok())
                .contains(
                        "2-5 replicas, aiming at requestsInFlight 20 for each; down after 5m",
                        "web of application shop");
        assertThat(cli.run("logs shop.api -n one").ok()).isNotEmpty();
        assertThat(cli.run("logs app/shop -n one").failedWith(2)).contains("shop.ALIAS");
        assertThat(cli.run("watch app shop -n one --type ComponentActive --count 3 --after", revision)
                        .ok())
                .containsPattern("ComponentActive +application/shop \\(one\\) +db is active\\.\n.* api is active");

        Files.writeString(file, FILES.replace("NS", "one").replace("api:1", "api:2"));
        cli.run("apply --wait -f", folder.toString()).ok();
        assertThat(versions("shop.api")).containsOnly(2L);
        assertThat(cli.run("rotate-key shop -n one --wait").ok()).contains("application/shop (one) has a new key");
        assertThat(versions("shop.web")).containsOnly(2L);
        assertThat(cli.run("rotate-key nothing").failedWith(1)).contains("nothing");

        assertThat(cli.run("delete component db -n one").failedWith(1)).contains("in use by application shop");
        assertThat(cli.run("delete --dry-run -f", folder.toString()).ok())
                .contains("group/data (one) deleted only if all its users are (dry run)");
        Cli.Result deleted = cli.run("delete -f", folder.toString());
        // Groups are asked for side by side, and reported as they are listed.
        assertThat(deleted.ok())
                .containsSubsequence(
                        "application/shop (one) deleted", "group/shard (one) deleted", "component/db (one) deleted")
                .containsSubsequence(
                        "application/shop (one) deleted",
                        "group/data (one) deleted",
                        "component/db (one) deleted",
                        "secret/db (one) deleted");
        System.out.println(deleted.err()); // DEBUG
        assertThat(cli.run("get all -n one").ok()
                        + cli.run("get secrets -n one").ok())
                .isEmpty();
    }

    @Test
    void aPruneTakesTheApplicationInReverseOrderAndThenItsDefinitions() {
        String revision = cli.run("get events -o json").json().text("revision");
        cli.feed(FILES.replace("NS", "two"), "apply -f - --owner two --prune --wait")
                .ok();
        String prune = "apply -f - --owner two --prune --allow-empty --wait";

        assertThat(cli.run(prune).ok()).contains("application/shop (two) pruned", "component/db (two) postponed");
        assertThat(cli.run("watch -n two --type InstanceStopping --count 4 --after", revision)
                        .ok())
                .containsSubsequence("shop.web", "shop.web", "shop.api", "shop.db");
        assertThat(cli.run(prune).ok()).contains("component/db (two) pruned", "group/data (two) pruned");
        assertThat(cli.run("get all -n two").ok()
                        + cli.run("get secrets -n two").ok())
                .isEmpty();
    }

    @Test
    void deletingAllLeavesThePartsToTheirApplication() {
        cli.feed(FILES.replace("NS", "three"), "apply -f - --wait").ok();

        assertThat(cli.run("delete all --all -n three").ok()).doesNotContain("workload/", "instance/");
        assertThat(cli.run("get all -n three").ok()).isEmpty();
    }

    private static List<Long> versions(String workload) {
        return cli
                .run("get instances -n one -o json --phase Running --workload", workload)
                .json()
                .list("items")
                .stream()
                .map(instance -> instance.number("spec.version"))
                .toList();
    }
}
