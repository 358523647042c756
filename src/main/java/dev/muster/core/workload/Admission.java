package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Merge;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Site;
import dev.muster.core.placement.Standings;
import dev.muster.core.placement.Tally;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Needs;
import dev.muster.model.Outcome;
import dev.muster.model.Placement;
import dev.muster.model.Problem;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change of a workload that asks for more room, and so waits for the schedulers' word before it is stored. */
public final class Admission {
    private final Situation situation;
    private final Workload workload;
    private final Decision decision;
    private final Demand demand;

    /** Absent when the instances grow: the room is then only checked, and the rollout takes it step by step. */
    private final @Nullable Opening opening;

    private Admission(
            Situation situation, Workload workload, Decision decision, Demand demand, @Nullable Opening opening) {
        this.situation = situation;
        this.workload = workload;
        this.decision = decision;
        this.demand = demand;
        this.opening = opening;
    }

    /** Refuses a decision that asks for too much, where no scheduler is needed to tell, unless the workload is one that waits. */
    public static Decision screen(Situation situation, Decision decision) {
        Workload workload = changedBy(decision);
        if (workload == null) return decision;
        Workload current = situation.fleet().workload(workload.key()).orElse(null);
        boolean grows = grows(current, workload);
        // Bigger instances cannot wait for the quota, because a rollout does not look at it.
        if (!mayRefuse(workload) && !grows) return decision;
        boolean asksMore = current == null || grows || workload.wanted() > current.wanted();
        return Quotas.breach(situation, current, workload)
                .map(breach -> new Problem(
                        ErrorCode.QUOTA_EXCEEDED,
                        "Workload %s is over the quota. %s".formatted(workload.key(), breach),
                        Quotas.remedy()))
                .or(() -> workload.isEverywhere() && asksMore && mayRefuse(workload)
                        ? Posts.shortage(situation, workload, grows)
                        : Optional.empty())
                .map(Decision::refuse)
                .orElse(decision);
    }

    /** Empty when the decision asks for no more than was granted before, and can be applied as it is. */
    public static Optional<Admission> of(Situation situation, Decision decision) {
        Workload workload = changedBy(decision);
        return workload == null ? Optional.empty() : of(situation, workload, decision);
    }

    static Optional<Admission> of(Situation situation, Workload workload, Decision decision) {
        if (workload.isEverywhere() || workload.atOnce() == 0) return Optional.empty();
        Workload current = situation.fleet().workload(workload.key()).orElse(null);
        boolean grows = grows(current, workload);
        if (!grows && current != null && workload.atOnce() <= current.atOnce()) return Optional.empty();
        Roster roster = Roster.of(situation, workload);
        if (grows && mayRefuse(workload) && roster.placed() > 0) {
            return Optional.of(new Admission(
                    situation, workload, decision, Demand.of(workload.key(), roster.shape(), workload.atOnce()), null));
        }
        List<Vacancy> missing = Vacancies.missing(roster).stream()
                .filter(vacancy -> vacancy.spot() == null)
                .toList();
        if (missing.isEmpty()) return Optional.empty();
        var opening = new Opening(roster, missing);
        return Optional.of(new Admission(situation, workload, decision, opening.demand(), opening));
    }

    /** As it would be stored. */
    public Workload workload() {
        return workload;
    }

    public Demand demand() {
        return demand;
    }

    /** Empty while the offers leave it open, and the schedulers must be asked again, exhaustively. */
    public Optional<Decision> decide(List<Offer> offers, boolean exhaustive, boolean mayRetry) {
        Merge merge = Merge.of(demand, offers, situation.fleet()::site);
        return decide(merge, offers, exhaustive, merge.raced() && mayRetry);
    }

    Optional<Decision> decide(Merge merge, List<Offer> offers, boolean exhaustive, boolean lostRace) {
        if (merge.picks().size() == demand.count()) return Optional.of(grant(merge));
        if (!exhaustive || lostRace) return Optional.empty();
        if (!mayRefuse(workload)) return Optional.of(grant(merge));
        return Optional.of(
                opening == null
                        ? decideOnGrowth(withOwnRoom(offers), merge.tally())
                        : refusal(merge.picks().size(), merge.tally()));
    }

    /** The schedulers measured their nearest miss beside the present instances, so it is measured again or left out. */
    private Decision decideOnGrowth(List<Site> sites, Tally tally) {
        int fitting = Merge.capacity(demand, sites);
        if (fitting == demand.count()) return decision;
        if (fitting > 0) return refusal(fitting, new Tally(tally.removed(), null));
        return refusal(
                0,
                tally.plus(new Tally(
                        Map.of(), Standings.of(demand, sites, null).tally().nearest())));
    }

    private Decision refusal(int fitting, Tally tally) {
        String detail = "Workload %s cannot be placed. %s"
                .formatted(workload.key(), Shortfall.describe(situation, demand, fitting, tally));
        return Decision.refuse(new Problem(
                ErrorCode.NO_ROOM, detail, Shortfall.remedy(tally) + " Or set placement.whenFull to wait."));
    }

    public Decision schedulerFailed(String error) {
        if (!mayRefuse(workload)) return decision;
        return Decision.refuse(new Problem(
                ErrorCode.SCHEDULER_FAILED, error, "Nothing was stored. Try again, or look at that scheduler's log."));
    }

    private Decision grant(Merge merge) {
        return opening == null ? decision : decision.plus(opening.fill(merge.picks()));
    }

    /** The room that the present instances hold will be free for their successors. */
    private List<Site> withOwnRoom(List<Offer> offers) {
        var own = new LinkedHashMap<String, List<Instance>>();
        offers.forEach(
                offer -> offer.candidates().forEach(candidate -> own.put(candidate.clusterUid(), new ArrayList<>())));
        for (Instance instance : situation.fleet().instancesOf(workload)) {
            own.computeIfAbsent(instance.spec().clusterUid(), uid -> new ArrayList<>())
                    .add(instance);
        }
        var sites = new ArrayList<Site>();
        own.forEach((uid, instances) ->
                situation.fleet().siteWithout(uid, instances).ifPresent(sites::add));
        return sites;
    }

    private static @Nullable Workload changedBy(Decision decision) {
        return !decision.changes().isEmpty()
                        && decision.reply() instanceof Outcome.Ok<Reply> ok
                        && ok.value().resource() instanceof Workload workload
                ? workload
                : null;
    }

    /** Whether an instance needs something that it did not: more of a counter, or another flavor. */
    private static boolean grows(@Nullable Workload before, Workload after) {
        if (before == null) return false;
        Needs was = before.spec().resources();
        Needs is = after.spec().resources();
        boolean otherFlavor = !is.flavors().isEmpty()
                && (was.flavors().isEmpty() || !is.flavors().containsAll(was.flavors()));
        return otherFlavor || !was.counters().covers(is.counters());
    }

    private static boolean mayRefuse(Workload workload) {
        return workload.spec().placement().whenFull() == Placement.WhenFull.REFUSE;
    }
}
