package dev.muster.core;

import dev.muster.model.Event;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Summary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction stores. No kind and key comes twice in {@code saved} and {@code removed} together; a saved
 * resource replaces whatever has its kind and key, even under another uid. Likewise for the unregistrations.
 *
 * @param events in order, with the revisions that follow the last stored one
 * @param settledUnregistrations the names whose unregistration, if one is stored, need no longer be delivered
 */
public record Writes(
        List<Saved> saved,
        List<Removal> removed,
        List<Event> events,
        List<Profile> unregistrations,
        List<Key> settledUnregistrations,
        Summary summary) {
    public record Removal(Kind kind, Key key) {}

    /** A resource, and what the commits before this one left under its kind and key. */
    public record Saved(Resource resource, @Nullable Resource stored) {}

    public Writes {
        saved = List.copyOf(saved);
        removed = List.copyOf(removed);
        events = List.copyOf(events);
        unregistrations = List.copyOf(unregistrations);
        settledUnregistrations = List.copyOf(settledUnregistrations);
    }

    public boolean isEmpty() {
        return saved.isEmpty()
                && removed.isEmpty()
                && events.isEmpty()
                && unregistrations.isEmpty()
                && settledUnregistrations.isEmpty();
    }
}
