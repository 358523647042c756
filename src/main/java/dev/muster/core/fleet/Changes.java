package dev.muster.core.fleet;

import dev.muster.model.EventType;
import dev.muster.model.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Collects the changes of one decision. */
public final class Changes {
    private final List<Change> list = new ArrayList<>();

    public Changes add(Change change) {
        list.add(change);
        return this;
    }

    public Changes addAll(List<Change> changes) {
        list.addAll(changes);
        return this;
    }

    public Changes save(Resource resource) {
        return add(new Change.Save(resource));
    }

    public Changes save(Resource resource, EventType type, String message) {
        return save(resource).add(new Change.Note(type, resource, message));
    }

    public Changes remove(Resource resource, EventType type, String message) {
        return add(new Change.Remove(resource)).add(new Change.Note(type, resource, message));
    }

    public List<Change> list() {
        return Collections.unmodifiableList(list);
    }
}
