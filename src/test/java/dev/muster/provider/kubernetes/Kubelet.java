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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Plays the kubelet of every node: it reports pods as running, finishes their deletion, and serves three lines as their logs. An
 * image {@code exit-N} ends at once with that code, and a script that is one {@code echo} with 0. It also plays the provisioner
 * of storage.
 */
final class Kubelet implements AutoCloseable {
    private final ControlPlane plane;
    private final Vertx vertx = Vertx.vertx();
    private final int port;
    private final Set<String> lacking = ConcurrentHashMap.newKeySet();
    private final Set<String> lingering = ConcurrentHashMap.newKeySet();

    private final Set<String> provisioned = new HashSet<>();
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
                {"metadata": {"name": "%s", "labels": {"kubernetes.io/os": "linux"}},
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
                            plane.list(ControlPlane.CLAIMS).forEach(this::provision);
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
        String image = pod.at("/spec/containers/0/image").asText();
        if (metadata.has("deletionTimestamp")) {
            if (lingering.contains(
                    metadata.path("labels").path("muster.dev/instance").asText())) return;
            if (pod.at("/spec/restartPolicy").asText().equals("Never")
                    && pod.at("/status/phase").asText().equals("Running")) end(pod, 143);
            plane.call("DELETE", path + "?gracePeriodSeconds=0", "");
        } else if (!pod.path("status").has("containerStatuses")) {
            if (image.startsWith("exit-")) end(pod, Integer.parseInt(image.substring("exit-".length())));
            else if (pod.at("/spec/containers/0/args/0").asText().matches("echo [a-z]+")) end(pod, 0);
            else plane.call("PATCH", path + "/status", status(pod.at("/spec/containers/0")));
        }
    }

    /** It claims to have ended an hour ago, so that Kubernetes' pause before a job's next try is over. */
    void end(JsonNode pod, int exitCode) {
        Instant then = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);
        plane.call(
                "PATCH",
                "/api/v1/namespaces/%s/pods/%s/status"
                        .formatted(pod.at("/metadata/namespace").asText(), ControlPlane.nameOf(pod)),
                """
        {"status": {"phase": "%s", "conditions": [{"type": "Ready", "status": "False"}],
          "containerStatuses": [{"name": "main", "image": "any", "ready": false,
            "state": {"terminated": {"exitCode": %d, "startedAt": "%s", "finishedAt": "%s"}}}]}}
        """.formatted(exitCode == 0 ? "Succeeded" : "Failed", exitCode, then, then));
    }

    private void provision(JsonNode claim) {
        String uid = claim.at("/metadata/uid").asText();
        if (provisioned.contains(uid)) return;
        plane.call("POST", "/api/v1/persistentvolumes", """
        {"metadata": {"name": "for-%s"},
         "spec": {"capacity": %s, "accessModes": %s, "storageClassName": "%s", "hostPath": {"path": "/nowhere"},
           "claimRef": {"namespace": "muster", "name": "%s", "uid": "%s"}}}
        """.formatted(
                                uid,
                                claim.at("/spec/resources/requests"),
                                claim.at("/spec/accessModes"),
                                claim.at("/spec/storageClassName").asText(),
                                ControlPlane.nameOf(claim),
                                uid))
                .ok();
        provisioned.add(uid);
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
