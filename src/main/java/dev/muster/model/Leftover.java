package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a prune did about one of the owner's resources that the documents no longer have.
 *
 * @param reason why it is still there
 */
public record Leftover(
        Kind kind,
        String namespace,
        String name,
        Result result,
        @Nullable String reason,
        List<String> warnings) {
    public enum Result {
        /** It is gone, or goes once its instances have. */
        PRUNED,
        /** It cannot go yet, and is left to a later apply. */
        POSTPONED,
        /** Clusters were not to be pruned. */
        KEPT
    }

    public Leftover {
        warnings = List.copyOf(warnings);
    }

    public static Leftover pruned(Resource resource, List<String> warnings) {
        return new Leftover(
                resource.kind(), resource.key().namespace(), resource.key().name(), Result.PRUNED, null, warnings);
    }

    public static Leftover staying(Resource resource, Result result, String reason) {
        return new Leftover(
                resource.kind(), resource.key().namespace(), resource.key().name(), result, reason, List.of());
    }
}
