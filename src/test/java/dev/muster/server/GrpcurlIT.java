package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** grpcurl, from the PATH, learns the protocols by reflection and calls them. */
@Tag("backends")
class GrpcurlIT {
    private static final String SEND = "proto.ClusterProtocol/SendClusterProfile";
    private static final String UPDATE = "proto.ResourceCollectorProtocol/UpdateClusterStatus";

    private static MusterProcess server;

    private record Result(int status, String output) {
        String ok() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(data);
    }

    @AfterAll
    static void stop() {
        if (server != null) server.close();
    }

    @Test
    void listsAndDescribesEveryService() throws Exception {
        List<String> services =
                grpcurl(List.of("-H", bearer()), "list").ok().lines().toList();
        assertThat(services)
                .contains(
                        "proto.ClusterProtocol",
                        "proto.ResourceCollectorProtocol",
                        "muster.v1.CollectorProfiles",
                        "muster.v1.CollectorSession",
                        "grpc.health.v1.Health");
        for (String service : services)
            assertThat(grpcurl(List.of("-H", bearer()), "describe", service).ok())
                    .contains("rpc ");
        assertThat(grpcurl(List.of("-H", bearer()), "describe", "proto.ClusterState")
                        .ok())
                .contains("int64 State = 3;");
    }

    @Test
    void sendsAProfile() throws Exception {
        assertThat(call(SEND, """
                {"ClusterNameSpace": "default", "ClusterName": "ghent", "ClusterStatus": "Created",
                 "ClusterSpec": {"GeoLocation": {"City": "Ghent"}, "CPUCapacity": 8, "Flavor": [{"FlavorID": "1", "TotalCapacity": 5}]}}""")).contains("\"ReturnCode\": \"OK\"");
        assertThat(server.api().get("namespaces/default/clusters/ghent").status())
                .as("only REST registers")
                .isEqualTo(404);
        assertThat(call(SEND, "{\"ClusterName\": \"ghent\", \"ClusterStatus\": \"Paused\"}"))
                .contains("\"ReturnCode\": \"Error\"", "ClusterStatus must be");
    }

    @Test
    void reportsAState() throws Exception {
        Api api = server.api();
        String cluster = "namespaces/default/clusters/edge";
        api.put(cluster, "{\"spec\": {\"provider\": \"external\"}}").ok();
        eventually(() ->
                assertThat(api.get(cluster).ok().at("/status/phase").asText()).isEqualTo("Ready"));

        assertThat(call(UPDATE, "{\"NameSpace\": \"default\", \"Name\": \"edge\", \"State\": 2}"))
                .contains("\"ReturnCode\": \"1\"");
        assertThat(api.get(cluster).ok().at("/status/phase").asText()).isEqualTo("Down");
        assertThat(call(UPDATE, "{\"Name\": \"stranger\", \"State\": 1}")).contains("\"ReturnCode\": \"0\"");
    }

    @Test
    void checksHealthWithoutATokenButListsNothing() throws Exception {
        assertThat(grpcurl(List.of("-reflect-header", bearer()), "grpc.health.v1.Health/Check")
                        .ok())
                .contains("\"SERVING\"");
        Result refused = grpcurl(List.of(), "list");
        assertThat(refused.status()).isNotZero();
        assertThat(refused.output()).contains("Unauthenticated", "The request has no bearer token.");
    }

    private static String bearer() {
        return "Authorization: Bearer " + server.token();
    }

    private static String call(String method, String json) throws IOException, InterruptedException {
        return grpcurl(List.of("-H", bearer(), "-emit-defaults", "-d", json), method)
                .ok();
    }

    private static Result grpcurl(List<String> options, String... words) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of("grpcurl", "-plaintext", "-max-time", "60"));
        command.addAll(options);
        command.add(server.grpc().toString());
        command.addAll(List.of(words));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Result(process.waitFor(), output);
    }
}
