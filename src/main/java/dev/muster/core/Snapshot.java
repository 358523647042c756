package dev.muster.core;

import dev.muster.model.Profile;
import dev.muster.model.Resource;
import java.util.List;

/**
 * All that is stored, as a controller loads it.
 *
 * @param unregistrations the last profiles of removed clusters that the collector has not accepted yet
 */
public record Snapshot(long revision, List<Resource> resources, List<Profile> unregistrations) {
    public static final Snapshot EMPTY = new Snapshot(0, List.of(), List.of());

    public Snapshot {
        resources = List.copyOf(resources);
        unregistrations = List.copyOf(unregistrations);
    }
}
