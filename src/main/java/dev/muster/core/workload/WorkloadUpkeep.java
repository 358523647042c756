package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.Failover;
import dev.muster.model.Rollout;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step towards a workload's wanted state. The controller applies {@link #changes()} and asks again, until there are
 * none; what is then still needed is the {@link #opening()}, which takes a scheduler.
 */
public final class WorkloadUpkeep {
    private final Roster roster;
    private final @Nullable Instant pausedUntil;
    private final List<Change> changes;
    private List<Vacancy> vacancies = List.of();
    private @Nullable Instant nextLook;

    public WorkloadUpkeep(Situation situation, Workload workload) {
        roster = Roster.of(situation, workload);
        pausedUntil = Backoff.pausedUntil(workload, situation.now());
        changes = firstStep();
    }

    public List<Change> changes() {
        return changes;
    }

    public Optional<Opening> opening() {
        List<Vacancy> due = vacancies.isEmpty()
                ? Failback.of(roster).flatMap(Failback::vacancy).stream().toList()
                : vacancies.stream().filter(this::isForScheduler).toList();
        return due.isEmpty() ? Optional.empty() : Optional.of(new Opening(roster, due));
    }

    /** Whether replicas are missing that the quota has no room for. */
    public boolean isOverQuota() {
        int missing = roster.wanted() - roster.placed();
        return missing > 0 && Quotas.allowance(roster.situation().fleet(), roster.workload()) < missing;
    }

    /** The uids of the clusters whose room an instance waits for, since it may not go to others. */
    public Set<String> awaitedClusters() {
        return confined()
                .flatMap(vacancy ->
                        roster
                                .situation()
                                .fleet()
                                .cluster(Objects.requireNonNull(vacancy.spot()).cluster())
                                .stream())
                .map(Cluster::uid)
                .collect(Collectors.toSet());
    }

    /**
     * Brings the status up to date.
     *
     * @param unplaced what the schedulers last said, if they could not fill the opening
     */
    public Review report(@Nullable Wait unplaced) {
        Optional<Wait> wait = new Obstacles(
                        roster,
                        vacancies,
                        confined().filter(vacancy -> !isPaused(vacancy)).toList(),
                        pausedUntil,
                        isOverQuota(),
                        unplaced)
                .first();
        Instant again = Review.earlier(
                Review.earlier(roster.nextFailover(), pausedUntil),
                Review.earlier(
                        nextLook, Failback.of(roster).map(Failback::nextLook).orElse(null)));
        return new Review(new Progress(roster).changes(wait.orElse(null)), again);
    }

    private List<Change> firstStep() {
        Workload workload = roster.workload();
        if (workload.status().deleting()
                && roster.placed() == 0
                && roster.unsettled().isEmpty()) {
            return WorkloadCommands.remove(
                            new Changes(), roster.situation(), workload, "Deleted; all its instances have stopped.")
                    .list();
        }
        List<Change> pruning = Pruning.of(roster);
        if (!pruning.isEmpty()) return pruning;
        Review rollout = RolloutUpkeep.review(roster);
        if (!rollout.changes().isEmpty()) return rollout.changes();
        Review deadline = Completions.deadline(roster);
        if (!deadline.changes().isEmpty()) return deadline.changes();
        nextLook = Review.earlier(rollout.again(), deadline.again());
        vacancies = Vacancies.of(roster);
        return InPlace.fill(
                roster,
                pausedUntil == null
                        ? vacancies
                        : vacancies.stream()
                                .filter(vacancy -> !isPaused(vacancy))
                                .toList());
    }

    private Stream<Vacancy> confined() {
        return vacancies.stream().filter(vacancy -> vacancy.spot() != null && !isForScheduler(vacancy));
    }

    /** A cluster that turns instances away is not asked again at once, and holds up no other. */
    private boolean isPaused(Vacancy vacancy) {
        Spot spot = vacancy.spot();
        return pausedUntil != null
                && spot != null
                && vacancy.cause() == Vacancy.Cause.MISSING
                && roster.situation()
                        .fleet()
                        .cluster(spot.cluster())
                        .filter(cluster -> Backoff.mayHaveFailedOn(
                                roster.workload(), cluster, roster.situation().now()))
                        .isPresent();
    }

    /** An update stays on its cluster when the instance is pinned, and while other clusters wait for their wave. */
    private boolean isForScheduler(Vacancy vacancy) {
        if (vacancy.spot() != null && (roster.posts() != null || roster.keepsData())) return false;
        RolloutStatus rollout = roster.workload().status().rollout();
        List<Rollout.Wave> waves = roster.workload().spec().rollout().waves();
        return switch (vacancy.cause()) {
            case MISSING, CRASHES -> pausedUntil == null;
            case OUTAGE, EVICTION, FAILBACK -> true;
            case UPDATE -> roster.mode() != Failover.Mode.NEVER && (rollout == null || rollout.wave() >= waves.size());
        };
    }
}
