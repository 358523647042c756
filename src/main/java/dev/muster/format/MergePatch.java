package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Resource;
import org.jspecify.annotations.Nullable;

/** JSON merge patches (RFC 7386). */
public final class MergePatch {
    private MergePatch() {}

    /**
     * The patched resource as if a user had sent it whole: checked in the same way, with no status and none of the
     * metadata that the server owns. Errors point into the patch.
     */
    public static Outcome<Resource> apply(Resource resource, String json) {
        var findings = new Findings();
        if (json.isBlank()) {
            findings.error(
                    Place.NOWHERE,
                    "",
                    "the patch is empty; send the fields to change, as in {\"spec\": {\"replicas\": 3}}");
            return findings.outcome(null);
        }
        Node.Fields patch = Trees.one(new Source("", json.getBytes(UTF_8)), findings);
        Node.Fields merged =
                patch == null ? null : merge(JsonTree.trusted(new String(Json.reveal(resource), UTF_8)), patch);
        Metadata metadata = resource.metadata();
        return Documents.readOne(merged, resource.kind(), metadata.namespace(), metadata.name(), findings)
                .then(manifest -> new Outcome.Ok<>(manifest.resource()));
    }

    private static Node.Fields merge(@Nullable Node target, Node.Fields patch) {
        var merged = Node.Fields.empty(patch.place());
        if (target instanceof Node.Fields fields) merged.entries().putAll(fields.entries());
        patch.entries().forEach((key, entry) -> {
            if (entry.value() instanceof Node.Null) merged.entries().remove(key);
            else if (entry.value() instanceof Node.Fields inner)
                merged.entries().put(key, new Node.Entry(merge(merged.get(key), inner), entry.place()));
            else merged.entries().put(key, entry);
        });
        return merged;
    }
}
