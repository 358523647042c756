package dev.muster.model;

import java.util.List;

/** A resource as a document asked for it, with what the reader could not honour. */
public record Manifest(Resource resource, List<String> warnings) {
    public Manifest {
        warnings = List.copyOf(warnings);
    }
}
