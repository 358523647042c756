package dev.muster.access;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.HostPort;
import dev.muster.service.bridge.Client;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** A server with all its ways in. Specs are written as the inside of a YAML map. */
final class Guarded implements AutoCloseable {
    final MusterProcess process;
    final Api admin;

    private final Vertx vertx = Vertx.vertx();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Guarded(Path data) {
        process = MusterProcess.serve(data, "bridge.address=127.0.0.1:0");
        admin = process.api();
    }

    /** Gives its secret. */
    String token(String name, String spec) {
        return admin.send("POST", "tokens", "{metadata: {name: %s}, spec: {%s}}".formatted(name, spec))
                .ok()
                .get("secret")
                .asText();
    }

    Api as(String secret) {
        return new Api(process.url(), secret);
    }

    Client bridge(String secret) throws IOException {
        return new Client(
                HostPort.parse(process.awaitLine("The event bus bridge is listening at "))
                        .port(),
                secret);
    }

    GrpcCall grpc(String secret, String method, com.google.protobuf.Message message) {
        return new GrpcCall(vertx, process.grpc(), secret, method, message);
    }

    /** Returns when the head has come. The secret and the body may be null. */
    HttpResponse<InputStream> open(String secret, String method, String path, String body)
            throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(process.url() + path))
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        if (secret != null) request.header("Authorization", "Bearer " + secret);
        return http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    }

    static String document(String kind, String namespace, String name, String spec) {
        return "---\n{apiVersion: muster/v1, kind: %s, metadata: {name: %s%s}, spec: {%s}}\n"
                .formatted(kind, name, namespace.isEmpty() ? "" : ", namespace: " + namespace, spec);
    }

    void cluster(String namespace, String name, String more) {
        admin.apply(document("Cluster", namespace, name, "provider: external, capacity: {cpu: 64}, " + more))
                .ok();
        eventually(() -> assertThat(admin.get("namespaces/" + namespace + "/clusters/" + name)
                        .ok()
                        .at("/status/phase")
                        .asText())
                .isEqualTo("Ready"));
    }

    /** Gives the name of its one instance. */
    String workload(String namespace, String name, String cluster) {
        admin.apply(document(
                        "Workload",
                        namespace,
                        name,
                        "run: {container: {image: web}}, placement: {where: {cluster: [%s]}}".formatted(cluster)))
                .ok();
        return eventuallyGet(() -> names(admin.list("namespaces/" + namespace + "/instances?workload=" + name))
                .get(0));
    }

    static List<String> names(List<JsonNode> resources) {
        return resources.stream()
                .map(each -> each.at("/metadata/name").asText())
                .toList();
    }

    /** Gives the cause. */
    static String refused(Api.Answer answer, int status) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        return answer.json().get("detail").asText();
    }

    @Override
    public void close() {
        var unused = vertx.close();
        process.close();
    }
}
