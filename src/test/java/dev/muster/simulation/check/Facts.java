package dev.muster.simulation.check;

import dev.muster.model.Assignment;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Room;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** All that the checker may look at: what is stored, and what is really so. It never sees the controller's memory. */
public interface Facts {
    /** A cluster as it really is, whether or not it is registered. */
    record Site(String name, Room room, List<Copy> running, Set<String> volumes) {}

    record Copy(Assignment assignment, BooleanSupplier readiness) {
        boolean ready() {
            return readiness.getAsBoolean();
        }

        String uid() {
            return assignment.berth().uid();
        }

        String name() {
            return assignment.berth().instance().name();
        }
    }

    <T extends Resource> List<T> stored(Class<T> type);

    Optional<Resource> stored(Kind kind, Key key);

    /** That of the last stored event. */
    long revision();

    List<Site> sites();

    /** Differs after every change to the store, and every start of an instance. */
    long version();
}
