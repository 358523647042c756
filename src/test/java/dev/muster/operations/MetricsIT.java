package dev.muster.operations;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.meter.Meter;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class MetricsIT {
    private static final String RULES = "deploy/prometheus/alerts.yaml";
    static final String FLEET = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: east}, spec: {provider: fake, capacity: {cpu: 4, memory: 8Gi}}}
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: west}, spec: {provider: fake, capacity: {cpu: 4, memory: 8Gi}}}
            """;
    private static final String WORKLOAD = """
            {apiVersion: muster/v1, kind: Workload, metadata: {name: %s}, spec: {replicas: 3, placement: {whenFull: wait},
              resources: {cpu: %s, memory: 1Gi}, run: {container: {image: web}}}}
            """;

    private static MusterProcess server;
    private static Api api;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(
                data,
                "providers.fake.enabled=true",
                "collector.interval=200ms",
                "dispatchers.count=2",
                "metrics.perCluster=true");
        api = server.api();
        api.apply(FLEET).ok();
        api.apply(WORKLOAD.formatted("web", "500m")).ok();
        eventually(() -> assertThat(Scrape.of(api).value("muster_resources{kind=\"Instance\",phase=\"Running\"}"))
                .isEqualTo(3));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theSeriesFollowWhatTheServerDoes() {
        api.apply(WORKLOAD.formatted("giant", "64")).ok();
        eventually(() -> {
            Scrape scrape = Scrape.of(api);
            assertThat(scrape.value("muster_placement_waiting_workloads")).isEqualTo(1);
            assertThat(scrape.value("muster_placement_instances_total")).isEqualTo(3);
            assertThat(scrape.value("muster_controller_active")).isEqualTo(1);
            assertThat(scrape.value("muster_controller_loads_total")).isEqualTo(1);
            assertThat(scrape.value("muster_polled_clusters")).isEqualTo(2);
            assertThat(scrape.value("muster_commit_events_total"))
                    .isEqualTo(api.events().size());
            assertThat(scrape.value("muster_commit_failures_total")).isZero();
            assertThat(scrape.value("muster_part_up{part=\"dispatcher-2\"}")).isEqualTo(1);
            for (String queue : List.of("writes", "placements", "profiles", "reports", "calls", "sightings"))
                assertThat(scrape.value("muster_queue_depth{queue=\"" + queue + "\"}"))
                        .isZero();
            for (String busy : List.of(
                    "muster_commit_seconds_count",
                    "muster_placement_round_seconds_count",
                    "muster_placement_demands_total",
                    "muster_placement_answers_total{result=\"offers\"}",
                    "muster_polls_total{result=\"healthy\"}",
                    "muster_poll_seconds_sum",
                    "muster_dispatch_calls_total{result=\"answered\"}"))
                assertThat(scrape.value(busy)).as(busy).isPositive();
        });
    }

    @Test
    void eachClusterHasItsSeriesWhenThatIsAskedFor() {
        Scrape scrape = Scrape.of(api);
        String east = "cluster=\"east\",cluster_namespace=\"default\"";
        assertThat(scrape.value("muster_cluster_phase{" + east + ",phase=\"Ready\"}"))
                .isEqualTo(1);
        assertThat(scrape.value("muster_cluster_cpu_cores{amount=\"limit\"," + east + "}"))
                .isEqualTo(4);
        assertThat(scrape.value("muster_cluster_cpu_cores{amount=\"allocated\"," + east + "}"))
                .isEqualTo(scrape.value("muster_cluster_instances{" + east + "}") / 2);
    }

    @Test
    void aCollectorThatIsAwayOpensBreakersAndNoClusterIsNamed(@TempDir Path data) throws Exception {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var lonely = MusterProcess.serve(
                        data,
                        "providers.fake.enabled=true",
                        "delivery.retries=0",
                        "delivery.backoff=2s",
                        "collector.address=127.0.0.1:" + silent.getLocalPort())) {
            Api its = lonely.api();
            its.apply(FLEET).ok();
            eventually(() -> {
                Scrape scrape = Scrape.of(its);
                assertThat(scrape.value("muster_breakers{state=\"open\"}")).isEqualTo(2);
                assertThat(scrape.value("muster_queue_depth{queue=\"profiles\"}"))
                        .isEqualTo(2);
                assertThat(scrape.text()).doesNotContain("east", "muster_polls_total", "part=\"collector\"");
            });
        }
    }

    @Test
    void everySeriesAndLabelThatAnAlertNamesIsServed() throws Exception {
        String scrape = Scrape.of(api).text();
        List<MatchResult> selectors = Pattern.compile("(muster_\\w+)(\\{[^}]*})?")
                .matcher(Files.readString(Path.of(RULES)))
                .results()
                .toList();
        assertThat(selectors).hasSizeGreaterThan(10);
        for (MatchResult selector : selectors) {
            String series = "(?m)^" + selector.group(1);
            assertThat(scrape).containsPattern(series + "[ {]");
            Pattern.compile("(\\w+)[=!~]+\"([^\"]*)\"")
                    .matcher(String.valueOf(selector.group(2)))
                    .results()
                    .forEach(label -> {
                        // These two appear with the first such request.
                        boolean later = List.of("status", "operation").contains(label.group(1));
                        for (String value : label.group(2).split("\\|", -1))
                            assertThat(scrape)
                                    .containsPattern(
                                            series + ".*[{,]" + label.group(1) + "=\"" + (later ? "" : value + "\""));
                    });
        }
    }

    @Test
    void everyMeterIsServedAndInTheManual() throws Exception {
        String scrape = Scrape.of(api).text();
        String manual = Files.readString(Path.of("docs/monitoring.md"));
        for (Meter meter : Meter.values()) {
            String name = meter.family() + (meter.type() == Meter.Type.COUNTER ? "_total" : "");
            assertThat(scrape).contains("# TYPE " + name + " ");
            assertThat(manual).contains("`" + name);
        }
    }

    @Test
    void promtoolTakesTheRulesAndTheScrape() throws Exception {
        assertThat(Program.run("promtool", "check", "rules", RULES).ok()).contains("SUCCESS");
        assertThat(Program.run("promtool", "test", "rules", "deploy/prometheus/alerts.test.yaml")
                        .ok())
                .contains("SUCCESS");
        Program check = Program.run(Scrape.of(api).text(), new ProcessBuilder("promtool", "check", "metrics"));
        // Micrometer names these two, and dashboards know them so.
        assertThat(check.output().lines())
                .as(check.output())
                .allMatch(
                        line -> line.startsWith("system_cpu_count ") || line.startsWith("process_cpu_time_ns_total "));
    }
}
