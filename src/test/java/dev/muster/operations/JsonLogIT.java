package dev.muster.operations;

import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.model.HostPort;
import dev.muster.service.bridge.Client;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class JsonLogIT {
    private static final Map<String, String> JSON = Map.of("MUSTER_LOG_FORMAT", "json");

    private static MusterProcess server;
    private static Api api;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(JSON, data, "bridge.address=127.0.0.1:0");
        api = server.api();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aRequestKeepsAWellFormedId() {
        Api.Answer answer = api.send("GET", "summary", null, "X-Request-Id", "trace-1");
        assertThat(answer.headers().allValues("X-Request-Id")).containsExactly("trace-1");
        JsonNode line = lineOf("trace-1");
        assertThat(line.path("operation").asText()).isEqualTo("getSummary");
        assertThat(line.path("status").intValue()).isEqualTo(200);
        assertThat(line.path("level").asText()).isEqualTo("INFO");
    }

    @Test
    void aRefusalGetsAnIdInPlaceOfAnOddOneAndRepeatsNothingThatWasSent() {
        for (String path : List.of("/planted", "namespaces/default/workloads/planted", "summary?planted=1")) {
            Api.Answer answer = api.send("GET", path, null, "X-Request-Id", "planted \"},{");
            String id = answer.headers().firstValue("X-Request-Id").orElseThrow();
            assertThat(id).matches("[0-9a-f]{16}");
            assertThat(lineOf(id).path("code").asText())
                    .isEqualTo(answer.json().path("code").asText());
        }
        new Api(server.url(), "planted").send("GET", "summary", null, "X-Request-Id", "stranger");
        assertThat(lineOf("stranger").path("status").intValue()).isEqualTo(401);
        assertThat(server.output()).doesNotContain("planted", server.token());
    }

    @Test
    void grpcCallsHaveIds() throws Exception {
        String address = server.grpc().toString();
        Program served = Program.run(
                "grpcurl",
                "-plaintext",
                "-v",
                "-H",
                "authorization: Bearer " + server.token(),
                "-rpc-header",
                "x-request-id: call-1",
                address,
                "grpc.health.v1.Health/Check");
        assertThat(served.ok().substring(served.output().indexOf("Response headers")))
                .contains("x-request-id: call-1");
        assertThat(lineOf("call-1").path("operation").asText()).isEqualTo("grpc.health.v1.Health/Check");
        assertThat(lineOf("call-1").path("status").toString()).isEqualTo("0");
        Program.run("grpcurl", "-plaintext", "-H", "x-request-id: call-2", address, "list");
        assertThat(lineOf("call-2").path("status").intValue()).isEqualTo(16);
    }

    @Test
    void framesOfTheBridgeHaveIds() throws Exception {
        try (var client = new Client(
                HostPort.parse(server.awaitLine("bridge is listening at ")).port(), server.token())) {
            assertThat(client.ask("listClusters", null, "requestId", "frame-1")
                            .getJsonObject("headers")
                            .getString("requestId"))
                    .isEqualTo("frame-1");
            assertThat(lineOf("frame-1").path("operation").asText()).isEqualTo("listClusters");
            String made = client.ask("getCluster", null, "name", "absent")
                    .getJsonObject("headers")
                    .getString("requestId");
            assertThat(lineOf(made).path("status").intValue()).isEqualTo(404);
        }
    }

    @Test
    void aStartThatFailsSaysSoInJson() throws Exception {
        try (var wrong = MusterProcess.start(JSON, "serve", "--set", "no\"such=1")) {
            assertThat(wrong.awaitExit()).isEqualTo(1);
            var lines = new ArrayList<JsonNode>();
            for (String line : wrong.output().lines().toList()) lines.add(new ObjectMapper().readTree(line));
            assertThat(lines.get(0).path("level").asText()).isEqualTo("ERROR");
            assertThat(lines).anyMatch(line -> line.path("message").asText().contains("no\"such"));
        }
    }

    @Test
    void anUnknownFormatIsRefused() {
        try (var wrong = MusterProcess.start(Map.of("MUSTER_LOG_FORMAT", "xml"), "serve", "--help")) {
            assertThat(wrong.awaitExit()).isEqualTo(2);
            assertThat(wrong.output()).contains("MUSTER_LOG_FORMAT must be one of text, json");
        }
    }

    private static JsonNode lineOf(String id) {
        return eventuallyGet(() -> new ObjectMapper()
                .readTree(server.output()
                        .lines()
                        .filter(line -> line.contains("\"requestId\":\"" + id + "\""))
                        .findFirst()
                        .orElseThrow()));
    }
}
