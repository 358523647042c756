package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.Key;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Mount;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Objects;
import java.util.Optional;

/** The PersistentVolumeClaims of one replica's data. They have no owner, so nothing but an erase deletes them. */
public record Claims(String installation, Key volume) {
    private static final Bytes STANDARD_SIZE = new Bytes(Bytes.GIB);

    /** Empty for an instance that keeps no data. */
    public static Optional<Claims> of(String installation, Assignment assignment) {
        return Optional.ofNullable(assignment.volume())
                .filter(name -> !assignment.run().volumes().isEmpty())
                .map(name -> new Claims(
                        installation, new Key(assignment.berth().instance().namespace(), name)));
    }

    /** On the claims, and on the ReplicaSets and pods that use them. */
    public String label() {
        return Manifests.stem(volume.name()) + "-" + Mark.digest(identity());
    }

    public String selector() {
        return "%s=%s,%s=%s".formatted(Mark.INSTALLATION, Mark.label(installation), Mark.VOLUME, label());
    }

    public String nameOf(Mount mount) {
        return label() + "-" + mount.name();
    }

    public JsonObject manifest(Mount mount, KubernetesSpec settings) {
        JsonObject metadata = Manifests.metadata(nameOf(mount));
        metadata.getJsonObject("labels")
                .put(Mark.INSTALLATION, Mark.label(installation))
                .put(Mark.VOLUME, label())
                .put(Mark.PREFIX + "namespace", Mark.label(volume.namespace()));
        JsonObject requests = JsonObject.of(
                "storage",
                Objects.requireNonNullElse(mount.size(), STANDARD_SIZE).toString());
        JsonObject spec = JsonObject.of(
                "accessModes", JsonArray.of("ReadWriteOnce"), "resources", JsonObject.of("requests", requests));
        if (settings.storageClass() != null) spec.put("storageClassName", settings.storageClass());
        return JsonObject.of("metadata", metadata, "spec", spec);
    }

    /**
     * Keeps a pod from being scheduled while another has these data, even one that is still ending. All nodes of a system are one
     * domain for it: {@code ReadWriteOnce} allows two pods on one node, and shared storage allows them anywhere.
     */
    JsonObject exclusion() {
        JsonObject users = JsonObject.of("matchLabels", JsonObject.of(Mark.VOLUME, label()));
        return JsonObject.of(
                "requiredDuringSchedulingIgnoredDuringExecution",
                JsonArray.of(JsonObject.of("labelSelector", users, "topologyKey", "kubernetes.io/os")));
    }

    private String identity() {
        return installation + "/" + volume.namespace() + "/" + volume.name();
    }
}
