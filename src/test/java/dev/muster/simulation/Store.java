package dev.muster.simulation;

import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.model.Event;
import dev.muster.model.Spelling;
import dev.muster.scenario.Database;
import dev.muster.simulation.check.Commit;
import java.util.List;
import java.util.Objects;

/** The database, with the epoch that fences a controller which has been replaced. It outlives every crash. */
final class Store {
    Database database = new Database();
    long revision;
    long changes;
    private final Simulation world;
    private long epoch;

    record Tenure(long epoch, Snapshot snapshot) {}

    Store(Simulation world) {
        this.world = world;
    }

    Tenure takeOver() {
        Database recovered = world.wiring.recovered(database);
        Snapshot snapshot = recovered.snapshot();
        if (recovered != database) changes++;
        database = recovered;
        revision = snapshot.revision();
        return new Tenure(++epoch, world.wiring.loaded(snapshot));
    }

    void commit(long writer, Writes decided, List<Commit.Limit> limits) {
        if (writer != epoch || decided.isEmpty()) return;
        Writes writes = world.wiring.writes(decided, database);
        database.write(writes);
        changes++;
        for (Event event : writes.events()) {
            revision = event.revision();
            world.users.hear(event);
            world.time.note(
                    "store",
                    () -> "%d %s %s: %s"
                            .formatted(
                                    event.revision(),
                                    Spelling.of(event.type()),
                                    Objects.toString(event.name(), ""),
                                    event.message()));
        }
        world.checker.committed(
                new Commit(writes.saved().stream().map(Writes.Saved::resource).toList(), writes.events(), limits));
    }
}
