package dev.muster.core.fleet;

import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import org.jspecify.annotations.Nullable;

/** One effect of a decision. */
public sealed interface Change {
    record Save(Resource resource) implements Change {}

    record Remove(Resource resource) implements Change {}

    /** An event; it has no subject when it is about the whole fleet. */
    record Note(EventType type, @Nullable Resource subject, String message, Event.@Nullable Data data)
            implements Change {
        /** With the data that its subject gives. */
        public Note(EventType type, @Nullable Resource subject, String message) {
            this(type, subject, message, null);
        }
    }

    /** The collector must be told, however long that takes, that this cluster is gone. */
    record Unregister(Profile profile) implements Change {}

    record SettleUnregistration(Key cluster) implements Change {}
}
