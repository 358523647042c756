package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server, a site and an agent, each a process of its own, set up as the site says. */
@Tag("backends")
class SiteIT {
    private static final String DEFAULT = "namespaces/default/";
    private static final String SPARE_AND_WORKLOAD = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: spare}, spec: {provider: fake}}
            ---
            apiVersion: muster/v1
            kind: Workload
            metadata: {name: web}
            spec:
              run:
                process: {command: [sh, -c, 'echo "$GREETING from $$$$"; exec sleep 600']}
                env: [{name: GREETING, value: hello}]
              placement: {tiers: [{where: {cluster: [edge]}}, {where: {}}]}
            """;

    @TempDir
    Path root;

    private Api api;

    @Test
    void workRunsAtASiteOutlastsItsRestartAndFailsOverWhenItDies() throws Exception {
        try (var server = MusterProcess.serve(
                        root.resolve("server"), "providers.fake.enabled=true", "collector.interval=200ms");
                var first = site("127.0.0.1:0", "127.0.0.1:0")) {
            api = server.api();
            String address = first.awaitLine("The site is listening at ");
            String join = first.awaitLine("Join each host with: muster ");
            String agents = join.split(" ", -1)[2];
            api.apply(Files.readString(Path.of(first.awaitLine("Register it with: muster apply -f "))))
                    .ok();
            awaitLink("Starting", "Pending", "The site is starting");

            try (var agent = MusterProcess.start((join + " --name host --data " + root.resolve("host")).split(" "))) {
                agent.awaitLine("Joined cluster edge");
                awaitLink("Enabled", "Ready", "");
                api.apply(SPARE_AND_WORKLOAD).ok();
                JsonNode instance = awaitRunningOn("edge");
                String logs =
                        DEFAULT + "instances/" + instance.at("/metadata/name").asText() + "/logs";
                eventually(() -> assertThat(api.get(logs).body()).startsWith("hello from "));
                String output = api.get(logs).body();
                ProcessHandle process = ProcessHandle.of(Long.parseLong(output.replaceAll("\\D", "")))
                        .orElseThrow();

                first.kill();
                awaitLink("NotReady", "Unreachable", address);
                try (var second = site(address, agents)) {
                    second.awaitLine("The site is listening at ");
                    awaitLink("Enabled", "Ready", "");
                    eventually(() -> assertThat(api.get(logs).body()).isEqualTo(output));
                    assertThat(awaitRunningOn("edge").at("/metadata/uid")).isEqualTo(instance.at("/metadata/uid"));
                    assertThat(api.list(DEFAULT + "instances")).hasSize(1);

                    breakAndMendTrust();

                    api.patch(DEFAULT + "workloads/web", "{\"spec\": {\"failover\": {\"after\": \"1s\"}}}")
                            .ok();
                    second.kill();
                    awaitRunningOn("spare");
                    assertThat(process.isAlive()).isTrue();
                }

                try (var third = site(address, agents)) {
                    eventually(() -> assertThat(process.isAlive()).isFalse());
                    assertThat(third.stop()).isZero();
                    assertThat(server.output() + first.output() + api.events()).doesNotContain(token());
                }
            }
        }
    }

    private void breakAndMendTrust() throws IOException {
        String own = Files.readString(root.resolve("site/site.crt"));
        pin(TestKeys.first().certificate());
        awaitLink("Authenticating", "Unavailable", "does not match");
        pin(TestKeys.first().certificate() + own);
        awaitLink("Enabled", "Ready", "");

        setToken("another-token");
        awaitLink("Authenticating", "Unavailable", "refused the token");
        setToken(token());
        awaitLink("Enabled", "Ready", "");
        assertThat(api.list(DEFAULT + "instances")).hasSize(1);
    }

    private void pin(String certificate) {
        api.patch(
                        DEFAULT + "clusters/edge",
                        "{\"spec\": {\"proxy\": {\"certificate\": \"%s\"}}}"
                                .formatted(certificate.replace("\n", "\\n")))
                .ok();
    }

    private void setToken(String token) {
        api.put(DEFAULT + "providerconfigs/edge", "{\"spec\": {\"proxy\": {\"token\": \"%s\"}}}".formatted(token))
                .ok();
    }

    private String token() throws IOException {
        return Files.readString(root.resolve("site/site.token")).strip();
    }

    private MusterProcess site(String address, String agents) {
        return MusterProcess.start(
                Map.of("MUSTER_SITE_NAME", "edge", "MUSTER_SITE_ADDRESS", address, "MUSTER_SITE_STARTUP", "5m"),
                "serve",
                "--parts",
                "site",
                "--data",
                root.resolve("site").toString(),
                "--grpc",
                agents);
    }

    private void awaitLink(String link, String phase, String inTheReason) {
        eventually(() -> {
            JsonNode status = api.get(DEFAULT + "clusters/edge").ok().path("status");
            assertThat(status.path("link").asText()).as("%s", status).isEqualTo(link);
            assertThat(status.path("phase").asText()).isEqualTo(phase);
            assertThat(status.path("reason").asText()).contains(inTheReason);
        });
    }

    private JsonNode awaitRunningOn(String cluster) {
        return eventuallyGet(() ->
                api.list(DEFAULT + "instances?phase=Running&cluster=" + cluster).get(0));
    }
}
