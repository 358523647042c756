package dev.muster.core.workload;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Replicas;
import dev.muster.model.Failover;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.JobStatus;
import dev.muster.model.Rollout;
import dev.muster.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides which new instances a workload needs now. It expects a roster that {@link Pruning} has no more to say about. */
final class Vacancies {
    private final Roster roster;
    private final Waves waves;
    private final int current;
    private final List<Vacancy> vacancies = new ArrayList<>();
    private final boolean currentIsProven;

    /** How many serving replicas may still be stopped first, by the disruption budget. */
    private int spareReady;

    private Vacancies(Roster roster) {
        this.roster = roster;
        waves = new Waves(roster);
        current = roster.workload().status().version();
        currentIsProven = roster.count(slot -> slot.has(member -> member.isReady() && !member.outdated())) > 0;
        spareReady = roster.count(Slot::isServing)
                - roster.workload().spec().disruption().minReady().of(roster.wanted());
    }

    /** The most urgent first. */
    static List<Vacancy> of(Roster roster) {
        if (roster.wanted() == 0) return List.of();
        var all = new Vacancies(roster);
        all.failovers();
        Posts posts = roster.posts();
        all.vacancies.addAll(
                posts == null
                        ? missing(roster)
                        : posts.missing(
                                roster,
                                all.waves,
                                Quotas.allowance(roster.situation().fleet(), roster.workload())));
        // What runs is not traded for an instance that may not start.
        if (!roster.workload().gate().letsStart()) return all.vacancies;
        all.evictions();
        all.updates();
        all.crashes();
        return all.vacancies;
    }

    /**
     * New replicas take the lowest free indexes; but where copies must not overlap, first those that may still run. There
     * are no more than the namespace's quota allows.
     */
    static List<Vacancy> missing(Roster roster) {
        int count = roster.wanted() - roster.placed();
        if (count <= 0) return List.of();
        count = Math.min(count, Quotas.allowance(roster.situation().fleet(), roster.workload()));
        int version = roster.workload().status().version();
        JobStatus job = roster.workload().status().job();
        var taken = new BitSet();
        roster.situation().fleet().replicasOf(roster.workload()).indexes().forEach(taken::set);
        for (Slot slot : roster.unsettled()) {
            if (!slot.isFilled()) taken.clear(slot.index());
        }
        if (job != null) taken.or(job.over());
        int end = job != null || roster.keepsData() ? roster.workload().wanted() : Integer.MAX_VALUE;
        var vacancies = new ArrayList<Vacancy>();
        for (Slot slot :
                roster.isExclusive() || roster.keepsData() || roster.isJob() ? roster.unsettled() : List.<Slot>of()) {
            int index = slot.index();
            if (vacancies.size() < count && index < end && !slot.unconfirmed().isEmpty() && !taken.get(index)) {
                taken.set(index);
                vacancies.add(Vacancy.missing(index, true, version, dataOf(roster, index)));
            }
        }
        for (int index = taken.nextClearBit(0);
                vacancies.size() < count && index < end;
                index = taken.nextClearBit(index + 1))
            vacancies.add(Vacancy.missing(index, false, version, dataOf(roster, index)));
        return vacancies;
    }

    /** A replica goes to its data. Only a workload that allows failover may start empty while they are out of reach. */
    private static @Nullable Spot dataOf(Roster roster, int index) {
        if (!roster.keepsData()) return null;
        Fleet fleet = roster.situation().fleet();
        return fleet.volumes().ofReplica(roster.workload().key(), index).stream()
                .findFirst()
                .map(Spot::of)
                .filter(spot -> roster.mode() == Failover.Mode.NEVER || spot.isOpen(fleet, roster.shape()))
                .orElse(null);
    }

    /** How many more replicas the disruption budget lets move. */
    static int movesLeft(Roster roster) {
        int moving = roster.count(slot -> slot.isWarmingUp()
                && (roster.stopsFirst()
                        ? !slot.isServing()
                        : slot.has(member -> member.eviction() != null && member.isReady())));
        return roster.workload().spec().disruption().maxMoving().of(roster.wanted()) - moving;
    }

    private void failovers() {
        if (roster.isExclusive()) return;
        for (Slot slot : roster.busy()) {
            if (slot.keeper().standing() == Member.Standing.ABSENT)
                add(slot, Vacancy.Cause.OUTAGE, false, versionAfterMove(slot.keeper()));
        }
    }

    /** One that does not serve moves at once, since nothing is lost by it. */
    private void evictions() {
        if (roster.mode() == Failover.Mode.NEVER) return;
        int left = movesLeft(roster);
        for (Slot slot : roster.busy()) {
            Member keeper = slot.keeper();
            if (keeper.standing() != Member.Standing.EVICTED || !isReplaceable(keeper)) continue;
            if (keeper.isReady()) {
                if (left <= 0 || (roster.stopsFirst() && spareReady-- <= 0)) continue;
                left--;
            }
            add(slot, Vacancy.Cause.EVICTION, roster.stopsFirst(), versionAfterMove(keeper));
        }
    }

    /** One that is out of contact is passed over, and holds up no other. A job that is under way finishes as it began. */
    private void updates() {
        Rollout rollout = roster.workload().spec().rollout();
        int wanted = roster.wanted();
        int unavailable = Math.max(rollout.maxUnavailable().of(wanted), roster.stopsFirst() ? 1 : 0)
                - roster.count(slot -> slot.isWarmingUp() && !slot.isServing())
                - (int) vacancies.stream()
                        .filter(vacancy -> vacancy.held()
                                && vacancy.original() != null
                                && vacancy.original().isReady())
                        .count();
        int surge = (roster.stopsFirst() ? 0 : rollout.maxSurge().of(wanted))
                - roster.count(slot -> slot.isWarmingUp()
                        && slot.has(member -> member.standing() == Member.Standing.OUTDATED && member.isReady()));
        for (Slot slot : roster.busy()) {
            Member keeper = slot.keeper();
            if (keeper.standing() != Member.Standing.OUTDATED
                    || !isReplaceable(keeper)
                    || !waves.isOpen(keeper.cluster())) continue;
            if (roster.isJob()
                    && !keeper.isHalted()
                    && (keeper.isReady() || keeper.instance().status().crashes() == 0)) continue;
            if (!slot.isServing()) add(slot, Vacancy.Cause.UPDATE, true, current);
            else if (!keeper.isReady() && !roster.stopsFirst()) add(slot, Vacancy.Cause.UPDATE, false, current);
            else if (unavailable-- > 0) add(slot, Vacancy.Cause.UPDATE, true, current);
            else if (surge-- > 0) add(slot, Vacancy.Cause.UPDATE, false, current);
        }
    }

    /** A job that runs and fails has its retries for that. */
    private void crashes() {
        if (roster.mode() == Failover.Mode.NEVER || roster.posts() != null || roster.keepsData()) return;
        for (Slot slot : roster.busy()) {
            Member keeper = slot.keeper();
            if (roster.isJob() && keeper.instance().status().exitCode() != null) continue;
            if (!keeper.isCrashing()
                    || keeper.eviction() != null
                    || (keeper.outdated() && waves.isOpen(keeper.cluster()))) continue;
            add(
                    slot,
                    Vacancy.Cause.CRASHES,
                    roster.isExclusive() || roster.isJob(),
                    keeper.instance().spec().version());
        }
    }

    /** A move is no way round a rollout: the new version is used only where it is let in, and once it has been ready. */
    private int versionAfterMove(Member original) {
        boolean takesCurrent = waves.isOpen(original.cluster())
                && (currentIsProven
                        || original.eviction() == Member.Eviction.MISPLACED
                        || original.eviction() == Member.Eviction.UNWELCOME);
        return takesCurrent ? current : original.instance().spec().version();
    }

    private static boolean isReplaceable(Member keeper) {
        return keeper.inContact() && keeper.phase() != InstancePhase.HELD;
    }

    private void add(Slot slot, Vacancy.Cause cause, boolean held, int version) {
        Instance original = slot.keeper().instance();
        if (roster.keepsData()
                && roster.posts() == null
                && version == current
                && original.spec().volume() == null
                && addFirstWithData(slot, cause, held)) return;
        Spot spot = null;
        if (cause == Vacancy.Cause.UPDATE) spot = new Spot(original.spec().clusterKey(), boundNode(original), null);
        else if (roster.posts() != null) spot = new Spot(original.spec().clusterKey(), null, null);
        vacancies.add(Vacancy.replacing(slot, cause, held, version, spot));
    }

    /**
     * For a replica that is to get a volume. It goes to the data that its index had before. One whose index is too high
     * gives way to a lower one, which is what would be looked for if it went missing. Returns whether either is so.
     */
    private boolean addFirstWithData(Slot slot, Vacancy.Cause cause, boolean held) {
        if (roster.isJob() || slot.index() < roster.wanted()) {
            Spot data = dataOf(roster, slot.index());
            if (data != null) vacancies.add(Vacancy.replacing(slot, cause, held, current, data));
            return data != null;
        }
        Replicas replicas = roster.situation().fleet().replicasOf(roster.workload());
        IntStream.range(0, roster.wanted())
                .filter(index -> replicas.at(index).isEmpty()
                        && vacancies.stream().noneMatch(vacancy -> vacancy.index() == index))
                .findFirst()
                .ifPresent(index -> vacancies.add(Vacancy.missing(index, false, current, dataOf(roster, index))));
        return true;
    }

    private @Nullable String boundNode(Instance instance) {
        if (roster.workload().spec().per() == WorkloadSpec.Per.NODE)
            return instance.spec().node();
        return Optional.ofNullable(instance.volumeKey())
                .flatMap(roster.situation().fleet().volumes()::named)
                .map(volume -> volume.spec().node())
                .orElse(null);
    }
}
