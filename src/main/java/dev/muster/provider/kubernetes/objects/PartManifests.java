package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Assignment;
import dev.muster.model.Expose;
import dev.muster.model.Run;
import dev.muster.model.Spelling;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** The {@link Parts} of one instance, as they are written while its ReplicaSet is being prepared. */
public record PartManifests(Manifests manifests, Assignment assignment, ReplicaSet set) {
    public List<JsonObject> secrets() {
        return new SecretLayout(assignment.run(), set.parts())
                .secrets(assignment).entrySet().stream()
                        .map(secret -> secret.getValue().put("metadata", metadata(secret.getKey())))
                        .toList();
    }

    public List<JsonObject> services() {
        return set.parts().services().stream().map(this::service).toList();
    }

    /**
     * It is held until {@link Patches#releasing}. Its pod is never restarted in place, because Kubernetes deletes such a pod, with
     * its log and exit code, when the retries are used up.
     */
    public JsonObject job(Snapshot snapshot) {
        JsonObject pod = manifests.pod(assignment, set.parts(), snapshot).put("restartPolicy", "Never");
        JsonObject spec = JsonObject.of(
                "suspend",
                true,
                "backoffLimit",
                assignment.run().restart() == Run.Restart.NEVER ? 0 : assignment.retries(),
                "podReplacementPolicy",
                "Failed",
                "template",
                JsonObject.of("metadata", JsonObject.of("labels", manifests.labels(assignment)), "spec", pod));
        return JsonObject.of(
                "metadata",
                metadata(set.parts().name()).put("annotations", JsonObject.of(ReplicaSet.PREPARING, "true")),
                "spec",
                spec);
    }

    private JsonObject service(Expose expose) {
        var ports = new JsonArray();
        for (Run.Port port : set.ports()) {
            if (port.expose() == expose) ports.add(JsonObject.of("name", "port-" + port.port(), "port", port.port()));
        }
        JsonObject spec = JsonObject.of(
                "type",
                expose == Expose.PUBLIC ? Spelling.of(manifests.settings().publicService()) : "ClusterIP",
                "selector",
                manifests.mark(set.berth()).selector(),
                "ports",
                ports);
        return JsonObject.of("metadata", metadata(set.parts().serviceName(expose)), "spec", spec);
    }

    private JsonObject metadata(String name) {
        JsonObject owner =
                JsonObject.of("apiVersion", "apps/v1", "kind", "ReplicaSet", "name", set.name(), "uid", set.uid());
        return JsonObject.of(
                "name", name, "labels", manifests.labels(assignment), "ownerReferences", JsonArray.of(owner));
    }
}
