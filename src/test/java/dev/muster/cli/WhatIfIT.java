package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.testing.MusterProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against one packaged server. Each test has a namespace of its own, and a token for that alone. */
@Timeout(120)
@Tag("backends")
class WhatIfIT {
    @TempDir
    static Path data;

    private static MusterProcess server;
    private static Cli admin;

    @BeforeAll
    static void start() {
        server = MusterProcess.serve(
                data, "providers.fake.enabled=true", "collector.interval=100ms", "failover.after=1s");
        admin = new Cli(Map.of("MUSTER_DATA", data.toString()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void whatItPredictsIsWhatThenHappens() {
        Cli viewer = tenant("real", "viewer");
        String before =
                admin.run("get instances -n real -o json").json().get("items").json();

        Document impact = viewer.run("what-if --lose region=eu -o json").json();

        assertThat(admin.run("get instances -n real -o json")
                        .json()
                        .get("items")
                        .json())
                .isEqualTo(before);
        Map<String, Long> predicted = impact.list("workloadMoves").stream()
                .collect(Collectors.toMap(
                        move -> move.text("workload") + "@" + move.text("to.name"), move -> move.number("count")));
        assertThat(predicted).hasSize(2);
        Document stranded = impact.list("unplaced").get(0);

        admin.run("patch cluster dublin -n real --set spec.fake.state=unreachable")
                .ok();

        eventually(() -> {
            assertThat(admin.run("get instances -n real -o json").json().list("items").stream()
                            .filter(instance -> instance.flag("status.ready"))
                            .collect(Collectors.groupingBy(
                                    instance -> instance.text("spec.workload") + "@" + instance.text("spec.cluster"),
                                    Collectors.counting())))
                    .isEqualTo(predicted);
            Document db = admin.run("get workload " + stranded.text("workload") + " -n real -o json")
                    .json();
            assertThat(List.of(db.text("status.code"), db.text("status.reason")))
                    .containsExactly(stranded.text("code"), stranded.text("reason"));
        });
    }

    /** Ranking each of so many clusters takes minutes. */
    @Test
    void rankingsWhoseAskersHungUpMakeRoomForTheNext(@TempDir Path folder) {
        try (var large = MusterProcess.serve(folder, "providers.fake.enabled=true")) {
            new Cli(Map.of("MUSTER_DATA", folder.toString()))
                    .run("fake --clusters 5000")
                    .ok();
            HttpRequest request = HttpRequest.newBuilder(URI.create(large.url() + "/api/v1/what-if/each?by=cluster"))
                    .header("Authorization", "Bearer " + large.token())
                    .header("Content-Type", "application/json")
                    .POST(BodyPublishers.ofString("{}"))
                    .build();
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            var asked = Stream.generate(() -> client.sendAsync(request, BodyHandlers.ofString()))
                    .limit(3)
                    .toList();
            eventually(() -> assertThat(asked)
                    .filteredOn(CompletableFuture::isDone)
                    .singleElement()
                    .satisfies(third -> assertThat(third.join().body()).contains("Too many rankings")));

            asked.forEach(ranking -> ranking.cancel(true));

            eventually(() -> assertThat(large.api()
                            .post("what-if/each?by=provider", "{}")
                            .ok()
                            .path("complete")
                            .asBoolean())
                    .isTrue());
        }
    }

    @Test
    void itReportsInWordsAndGatesAPipeline() {
        Cli cli = tenant("gate", "admin");

        assertThat(cli.run("what-if --lose cluster=dublin").ok())
                .contains(
                        "Lost: 1 cluster (gate/dublin)",
                        "gate/db, 1 of 1 (NoRoom)",
                        "Cost for an hour: 0.40 -> 0.70 (+0.30)")
                .containsPattern("gate/web +gate/dublin +gate/ohio +2")
                .endsWith("Not survivable: 1 replica of 1 workload would have no place.\n");
        assertThat(cli.run("what-if --drain region=eu --exit-code").status()).isEqualTo(1);
        assertThat(cli.run("what-if --lose region=us --exit-code -o yaml").ok()).contains("survivable: true");

        Cli.Result each = cli.run("what-if --each region");
        assertThat(each.status()).isEqualTo(1);
        assertThat(each.out())
                .containsPattern("(?s)region=eu +no .*region=us +yes ")
                .contains("1 of 2 losses are survivable.");
        assertThat(cli.feed(cluster("gate", "paris", "eu", 4, 0.1), "what-if --each cluster --add -")
                        .ok())
                .contains("4 of 4 losses");
        assertThat(admin.run("get clusters -n gate").ok()).doesNotContain("paris");
    }

    @Test
    void itKeepsToTheTokenAndNamesWhatIsWrong() {
        Cli viewer = tenant("narrow", "viewer");
        admin.feed(cluster("other", "hidden", "asia", 4, 0.1), "apply -f - --wait")
                .ok();

        assertThat(viewer.run("what-if --lose region=asia").failedWith(1))
                .contains("matches no cluster with region=asia");
        assertThat(viewer.run("what-if --each cluster").out())
                .contains("narrow/ohio")
                .doesNotContain("hidden");
        assertThat(viewer.run("what-if --each zone").failedWith(1)).contains("no loss to try");
        assertThat(viewer.feed(workload("narrow", "more", 1, ""), "what-if --apply -")
                        .failedWith(1))
                .contains("has the role viewer");
        assertThat(admin.feed(
                                "{apiVersion: muster/v1, kind: Workload, metadata: {name: x}, spec: {replicsa: 1}}",
                                "what-if --apply -")
                        .failedWith(1))
                .contains("<stdin>", "replicsa");
    }

    /** All its work is in Dublin, and that of one workload may not leave Europe. */
    private static Cli tenant(String namespace, String role) {
        admin.feed(
                        cluster(namespace, "dublin", "eu", 4, 0.1)
                                + cluster(namespace, "ohio", "us", 2, 0.2)
                                + cluster(namespace, "oregon", "us", 4, 0.3),
                        "apply -f - --wait")
                .ok();
        admin.feed(
                        workload(namespace, "web", 3, "") + workload(namespace, "db", 1, "where: {region: [eu]}"),
                        "apply -f - --wait")
                .ok();
        String token = admin.run("token create %s --role %s -n %s".formatted(namespace, role, namespace))
                .ok()
                .strip();
        return new Cli(Map.of("MUSTER_DATA", data.toString(), "MUSTER_TOKEN", token));
    }

    private static String cluster(String namespace, String name, String region, int cores, double price) {
        return "---\n{apiVersion: muster/v1, kind: Cluster, metadata: {name: %s, namespace: %s}, spec: {provider: fake, region: %s, capacity: {cpu: %d}, price: %s}}\n"
                .formatted(name, namespace, region, cores, price);
    }

    private static String workload(String namespace, String name, int replicas, String placement) {
        return "---\n{apiVersion: muster/v1, kind: Workload, metadata: {name: %s, namespace: %s}, spec: {replicas: %d, run: {container: {image: one}}, resources: {cpu: 1}, placement: {pack: true, prefer: {price: 1}, %s}}}\n"
                .formatted(name, namespace, replicas, placement);
    }
}
