package dev.muster.core;

import dev.muster.model.Metadata;
import dev.muster.model.Origin;
import dev.muster.model.Ownership;
import dev.muster.model.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who asks, and on what conditions.
 *
 * @param ownership that of the apply which the command is part of
 */
public record Terms(
        Principal principal,
        boolean dryRun,
        @Nullable Precondition ifMatch,
        @Nullable Ownership ownership,
        Origin origin) {
    public Terms(Principal principal, boolean dryRun, @Nullable Precondition ifMatch) {
        this(principal, dryRun, ifMatch, null, Origin.SERVER);
    }

    /** The resource must exist. Unless the list is empty, as for {@code If-Match: *}, it must also match one tag. */
    public record Precondition(List<Tag> anyOf) {
        public Precondition {
            anyOf = List.copyOf(anyOf);
        }

        public boolean holdsFor(Metadata metadata) {
            return anyOf.isEmpty() || anyOf.contains(Tag.of(metadata));
        }
    }

    /** What an {@code ETag} stands for. */
    public record Tag(String uid, long generation) {
        public static Tag of(Metadata metadata) {
            return new Tag(metadata.uid(), metadata.generation());
        }
    }

    public static Terms of(Principal principal) {
        return new Terms(principal, false, null);
    }

    /** With every right: see {@link Principal#unrestricted}. */
    public static Terms of(String actor) {
        return of(Principal.unrestricted(actor));
    }

    public String actor() {
        return principal.name();
    }

    public Terms under(Ownership apply) {
        return new Terms(principal, dryRun, ifMatch, apply, origin);
    }

    public Terms from(Origin way) {
        return new Terms(principal, dryRun, ifMatch, ownership, way);
    }
}
