package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Plays the kubelet of every node: it reports pods as running, finishes their deletion, and serves three lines as their logs. */
final class Kubelet implements AutoCloseable {
    private final ControlPlane plane;
    private final Vertx vertx = Vertx.vertx();
    private final int port;
    private final Set<String> lacking = ConcurrentHashMap.newKeySet();
    private final Set<String> lingering = ConcurrentHashMap.newKeySet();

    private volatile boolean closed;

    Kubelet(ControlPlane plane, Path folder) {
        this.plane = plane;
        var certificate = new PemKeyCertOptions()
                .setCertPath(folder.resolve("server.crt").toString())
                .setKeyPath(folder.resolve("server.key").toString());
        port = await(vertx.createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(certificate))
                        .requestHandler(Kubelet::serveLogs)
                        .listen(0, "127.0.0.1"))
                .actualPort();
        again();
    }

    /** The allocatable is the inside of a JSON object. */
    void addNode(String name, String allocatable) {
        plane.call("POST", "/api/v1/nodes", """
                {"metadata": {"name": "%s"},
                 "status": {"allocatable": {"pods": "500", %s}, "capacity": {"pods": "500", %s},
                            "conditions": [{"type": "Ready", "status": "True"}],
                            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
                            "daemonEndpoints": {"kubeletEndpoint": {"Port": %d}}}}
                """.formatted(name, allocatable, allocatable, port))
                .ok();
    }

    /** Pulls of this image fail from now on. */
    void lack(String image) {
        lacking.add(image);
    }

    /** The instances, by uid, whose pods do not end when they are told to. */
    Set<String> lingering() {
        return lingering;
    }

    /** A turn that fails, because the API server is away or a pod has changed, is made up for by the next. */
    private void again() {
        if (closed) return;
        vertx.setTimer(
                150,
                id -> vertx.executeBlocking(() -> {
                            plane.list("/api/v1/pods?fieldSelector=spec.nodeName!=")
                                    .forEach(this::tend);
                            return null;
                        })
                        .onComplete(done -> again()));
    }

    private void tend(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        String path = "/api/v1/namespaces/%s/pods/%s"
                .formatted(
                        metadata.path("namespace").asText(),
                        metadata.path("name").asText());
        if (metadata.has("deletionTimestamp")) {
            if (!lingering.contains(
                    metadata.path("labels").path("muster.dev/instance").asText()))
                plane.call("DELETE", path + "?gracePeriodSeconds=0", "");
        } else if (!pod.path("status").has("containerStatuses")) {
            plane.call("PATCH", path + "/status", status(pod.at("/spec/containers/0")));
        }
    }

    private String status(JsonNode container) {
        String image = container.path("image").asText();
        boolean pulled = !lacking.contains(image);
        String state = pulled
                ? "{\"running\": {\"startedAt\": \"%s\"}}"
                        .formatted(Instant.now().truncatedTo(ChronoUnit.SECONDS))
                : "{\"waiting\": {\"reason\": \"ErrImagePull\", \"message\": \"%s: not found\"}}".formatted(image);
        return """
                {"status": {"phase": "%s", "podIP": "127.0.0.1", "podIPs": [{"ip": "127.0.0.1"}],
                            "conditions": [{"type": "Ready", "status": "%s"}],
                            "containerStatuses": [{"name": "%s", "image": "%s", "ready": %s, "state": %s}]}}
                """.formatted(
                        pulled ? "Running" : "Pending",
                        pulled ? "True" : "False",
                        container.path("name").asText(),
                        image,
                        pulled,
                        state);
    }

    private static void serveLogs(HttpServerRequest request) {
        List<String> lines = List.of("one\n", "two\n", "three from " + request.path() + "\n");
        int wanted = Math.min(lines.size(), Integer.parseInt(request.getParam("tailLines", "3")));
        request.response().end(String.join("", lines.subList(lines.size() - wanted, lines.size())));
    }

    @Override
    public void close() {
        closed = true;
        await(vertx.close());
    }
}
