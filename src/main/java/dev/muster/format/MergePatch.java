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
     * The text of a patch in any encoding, for {@link #apply}. One that is too large for the controller to stop for is
     * refused here. So is a broken one, which may be as large.
     */
    public static Outcome<String> text(Source body) {
        var findings = new Findings();
        Node.Fields patch = Trees.one(body, findings);
        if (patch != null && findings.held() > ReadingLimits.MOST_VALUES_IN_PATCH)
            findings.sureError(
                    patch.place(),
                    "",
                    "the patch has more than %d values; send it in parts, or PUT the whole resource"
                            .formatted(ReadingLimits.MOST_VALUES_IN_PATCH));
        return findings.outcome(findings.errorCount() == 0 ? new SourceText(body).whole() : null);
    }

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
