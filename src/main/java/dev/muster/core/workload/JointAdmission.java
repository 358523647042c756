package dev.muster.core.workload;

import dev.muster.core.ApplyOrder;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Merge;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Tally;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Placement;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.Where;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A change of several workloads that is stored only if all of them fit together. */
public final class JointAdmission {
    private final Situation situation;
    private final Decision decision;
    private final String subject;
    private final List<Admission> parts;

    private JointAdmission(Situation situation, Decision decision, String subject, List<Admission> parts) {
        this.situation = situation;
        this.decision = decision;
        this.subject = subject;
        this.parts = parts;
    }

    /** Empty when the decision asks for no room. One that must be near another comes after it; else the biggest go first. */
    public static Optional<JointAdmission> of(Situation situation, Decision decision, String subject) {
        List<Resource> workloads = savedBy(decision).stream()
                .sorted(Comparator.comparingLong((Workload workload) ->
                                -workload.spec().resources().counters().get(Resources.CPU))
                        .thenComparingLong(workload ->
                                -workload.spec().resources().counters().get(Resources.MEMORY)))
                .<Resource>map(workload -> workload)
                .toList();
        List<Admission> parts = ApplyOrder.stages(workloads).stream()
                .flatMap(stage -> stage.stream()
                        .map(position -> (Workload) workloads.get(position))
                        .sorted(Comparator.comparing(JointAdmission::mayGoAnywhere)))
                .flatMap(workload -> Admission.of(situation, workload, Decision.unchanged(workload)).stream())
                .toList();
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(new JointAdmission(situation, decision, subject, parts));
    }

    /** Refuses a decision whose workloads together ask for more than their namespace's quota. */
    public static Decision withinQuota(Situation situation, Decision decision, String subject) {
        return Quotas.jointBreach(situation.fleet(), savedBy(decision))
                .map(breach -> Decision.refuse(new Problem(
                        ErrorCode.QUOTA_EXCEEDED, subject + " is over the quota. " + breach, Quotas.remedy())))
                .orElse(decision);
    }

    /** Where its neighbours will be is not known yet, so for a part that has some, every cluster with room is asked for. */
    public List<Inquiry.Question> questions(boolean exhaustive) {
        return parts.stream()
                .map(part -> part.workload().neighbours().isEmpty()
                        ? new Inquiry.Question(part.demand(), exhaustive)
                        : new Inquiry.Question(part.demand().fenced(List.of()), true))
                .toList();
    }

    /** The offers are for each question in turn. Empty while they leave it open, and the schedulers must be asked again. */
    public Optional<Decision> decide(List<List<Offer>> offers, boolean exhaustive, boolean mayRetry) {
        var tentative = new Tentative(situation.fleet());
        var placed = new ArrayList<Change>();
        for (int i = 0; i < parts.size(); i++) {
            Admission part = parts.get(i);
            Demand demand = part.demand()
                    .fenced(Neighbourhood.fences(situation.fleet(), part.workload(), tentative::clustersOf));
            Merge merge = Merge.of(demand, offers.get(i), tentative::site);
            // Room that an earlier part took is no lost race: asking again would give the same.
            boolean raced = mayRetry
                    && exhaustive
                    && merge.raced()
                    && Merge.of(demand, offers.get(i), situation.fleet()::site).raced();
            Decision verdict =
                    part.decide(merge, offers.get(i), exhaustive, raced).orElse(null);
            if (verdict == null) return Optional.empty();
            if (verdict.reply() instanceof Outcome.Refused<Reply> refused)
                return Optional.of(refusal(refused.problem(), merge.tally(), i));
            tentative.take(verdict.changes());
            placed.addAll(verdict.changes());
        }
        return Optional.of(decision.plus(placed));
    }

    public Decision schedulerFailed(String error) {
        return parts.get(0).schedulerFailed(error);
    }

    private Decision refusal(Problem problem, Tally tally, int before) {
        String beside =
                before == 0 ? "" : " That is beside %s that would fit.".formatted(Spelling.count(before, "other part"));
        return Decision.refuse(new Problem(
                problem.code(),
                "%s does not fit as a whole, so none of it was stored. %s%s"
                        .formatted(subject, problem.detail(), beside),
                Shortfall.remedy(tally)));
    }

    private static boolean mayGoAnywhere(Workload workload) {
        Placement placement = workload.spec().placement();
        return placement.where().equals(Where.ANYWHERE) && placement.tiers().isEmpty() && placement.near() == null;
    }

    private static List<Workload> savedBy(Decision decision) {
        return decision.changes().stream()
                .flatMap(change -> change instanceof Change.Save save && save.resource() instanceof Workload workload
                        ? Stream.of(workload)
                        : Stream.empty())
                .toList();
    }
}
