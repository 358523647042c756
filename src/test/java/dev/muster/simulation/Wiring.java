package dev.muster.simulation;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Plot;
import dev.muster.model.Sighting;
import dev.muster.scenario.Database;
import dev.muster.scenario.Remote;
import java.time.Instant;
import java.util.List;

/** The joints between the real decisions and the simulated world. A test plants a bug by bending one. */
interface Wiring {
    Wiring SOUND = new Wiring() {};

    default Command command(Command sent) {
        return sent;
    }

    default List<Observation> reports(List<Observation> sent) {
        return sent;
    }

    default Writes writes(Writes decided, Database database) {
        return decided;
    }

    default boolean repliesBeforeCommit() {
        return false;
    }

    default boolean ordersBeforeCommit() {
        return false;
    }

    /** What the store has after a crash. */
    default Database recovered(Database database) {
        return database;
    }

    default Snapshot loaded(Snapshot stored) {
        return stored;
    }

    default List<Sighting> start(Remote remote, List<Assignment> assignments, Instant now) {
        return remote.start(assignments, now);
    }

    default List<Sighting> stop(Remote remote, List<Berth> berths) {
        return remote.stop(berths);
    }

    default List<Plot> erase(Remote remote, List<Plot> plots) {
        return remote.erase(plots);
    }
}
