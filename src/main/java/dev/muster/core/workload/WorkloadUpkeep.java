package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Failover;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One step towards a workload's wanted state. The controller applies {@link #changes()} and asks again, until there are
 * none; what is then still needed is the {@link #opening()}, which takes a scheduler.
 */
public final class WorkloadUpkeep {
    private final Roster roster;
    private final List<Change> changes;
    private final List<Vacancy> vacancies;
    private final @Nullable Instant pausedUntil;

    public WorkloadUpkeep(Situation situation, Workload workload) {
        roster = Roster.of(situation, workload);
        pausedUntil = Backoff.pausedUntil(workload, situation.now());
        List<Change> pruning = Pruning.of(roster);
        vacancies = pruning.isEmpty() ? Vacancies.of(roster) : List.of();
        if (workload.status().deleting() && roster.slots().isEmpty()) {
            changes = new Changes()
                    .remove(workload, EventType.WORKLOAD_DELETED, "Deleted; all its instances have stopped.")
                    .list();
        } else {
            changes = pruning.isEmpty() ? InPlace.fill(roster, vacancies) : pruning;
        }
    }

    public List<Change> changes() {
        return changes;
    }

    /** Moves away from crashes rule out clusters that the other vacancies may use, so they are asked for apart. */
    public Optional<Opening> opening() {
        List<Vacancy> due = vacancies.stream().filter(this::isForScheduler).toList();
        List<Vacancy> unrestricted = due.stream()
                .filter(vacancy -> vacancy.cause() != Vacancy.Cause.CRASHES)
                .toList();
        return due.isEmpty()
                ? Optional.empty()
                : Optional.of(new Opening(roster, unrestricted.isEmpty() ? due : unrestricted));
    }

    /**
     * Brings the status up to date.
     *
     * @param unplaced what the schedulers last said, if they could not fill the opening
     */
    public Review report(@Nullable Wait unplaced) {
        return new Review(
                new Progress(roster, vacancies, pausedUntil).changes(unplaced),
                Review.earlier(roster.nextFailover(), pausedUntil));
    }

    private boolean isForScheduler(Vacancy vacancy) {
        return switch (vacancy.cause()) {
            case MISSING, CRASHES -> pausedUntil == null;
            case OUTAGE -> true;
            case FLAW -> roster.mode() != Failover.Mode.NEVER;
        };
    }
}
