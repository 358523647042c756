package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.provider.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Kubernetes objects for tests, in JSON whose keys need no quotes and whose texts take single ones. */
final class Fixtures {
    static final Manifests MANIFESTS =
            new Manifests("ours", new Ref("default", "kube", "kube-uid"), KubernetesSpec.DEFAULT);
    static final Snapshot EMPTY = new Snapshot("muster", List.of(), List.of(), List.of(), List.of(), List.of());

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private Fixtures() {}

    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    static Node node(String name, String ready, String spec, String allocatable) {
        return Node.of(json(
                "{metadata: {name: '%s'}, spec: {%s}, status: {allocatable: {pods: '110', %s}, conditions: [{type: 'Ready', status: '%s'}]}}"
                        .formatted(name, spec, allocatable, ready)));
    }

    /** The ReplicaSet of instance web, with one core reserved on this node. */
    static JsonNode set(String node) {
        Run run = Json.read(
                json("{container: {image: 'web'}, ports: [{name: 'http', port: 80}]}")
                        .toString(),
                Run.class);
        var assignment = new Assignment(Samples.berth("web", node), "web", 0, run, Resources.of(1000, 0));
        return json(MANIFESTS.running(assignment, Parts.NONE, EMPTY).encode());
    }

    /** As the set's controller makes it, on this node, with this status. */
    static ObjectNode podOf(JsonNode set, String node, String status) {
        ObjectNode pod = set.at("/spec/template").deepCopy();
        pod.withObjectProperty("metadata").put("name", "web-on-" + node).put("namespace", "muster");
        pod.withObjectProperty("spec").put("nodeName", node);
        return pod.set("status", json("{" + status + "}"));
    }
}
