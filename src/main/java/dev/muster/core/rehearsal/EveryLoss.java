package dev.muster.core.rehearsal;

import dev.muster.model.ClusterChoice;
import dev.muster.model.FailureDomain;
import dev.muster.model.Impact;
import dev.muster.model.Key;
import dev.muster.model.LossRanking;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Supposition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Tries each single loss of one sort in a rehearsal of its own, and ranks them. Its driver takes one step at a time, and
 * may give up, so the losses with the most instances come first.
 */
public final class EveryLoss {
    private static final Comparator<LossRanking.Loss> WORST_FIRST = Comparator.comparing(LossRanking.Loss::survivable)
            .thenComparingInt(loss -> -loss.totals().missing())
            .thenComparingInt(loss -> -loss.totals().applications())
            .thenComparingInt(loss -> -loss.totals().interrupted())
            .thenComparingInt(loss -> -loss.totals().displaced())
            .thenComparing(LossRanking.Loss::loss);

    private record Candidate(String name, Set<Key> clusters, int instances) {}

    private final Supplier<Drill> drills;
    private final FailureDomain domain;
    private final long revision;
    private final int total;
    private final List<String> warnings;
    private final Queue<Candidate> untried;
    private final List<LossRanking.Loss> tried = new ArrayList<>();

    private EveryLoss(
            Supplier<Drill> drills,
            FailureDomain domain,
            long revision,
            List<String> warnings,
            List<Candidate> candidates) {
        this.drills = drills;
        this.domain = domain;
        this.revision = revision;
        this.warnings = warnings;
        untried = new ArrayDeque<>(candidates);
        total = candidates.size();
    }

    /** The supposition holds beside each loss. All the rehearsals must be of one snapshot. */
    public static Outcome<EveryLoss> of(
            Supplier<Rehearsal> rehearsals, Principal asker, Supposition supposition, FailureDomain domain) {
        Rehearsal rehearsal = rehearsals.get();
        long revision = rehearsal.revision();
        var drill = new Drill(rehearsal, asker, supposition);
        Scope scope = drill.scope();
        List<Candidate> candidates = scope.byValue(domain).entrySet().stream()
                .map(group -> new Candidate(
                        name(asker, new ClusterChoice(domain, group.getKey()), group.getValue()),
                        group.getValue(),
                        scope.struck(group.getValue()).stream()
                                .mapToInt(Impact.Struck::instances)
                                .sum()))
                .sorted(Comparator.comparingInt(Candidate::instances).reversed().thenComparing(Candidate::name))
                .toList();
        if (candidates.isEmpty())
            return new Outcome.Refused<>(Problem.invalid(
                    "by",
                    "is %s, but no cluster has one, so there is no loss to try".formatted(domain.by()),
                    "See the clusters with `muster get clusters -A -o wide`."));
        var warnings = new ArrayList<>(drill.warnings());
        long without = scope.clusters()
                .filter(cluster -> domain.valuesOf(cluster).isEmpty())
                .count();
        if (without > 0) warnings.add("Clusters that have no %s were never lost: %d.".formatted(domain.by(), without));
        return scope.choose("drain", supposition.drain())
                .then(drained -> scope.choose("lose", supposition.lose()))
                .then(lost -> new Outcome.Ok<>(new EveryLoss(
                        () -> new Drill(rehearsals.get(), asker, supposition),
                        domain,
                        revision,
                        warnings,
                        candidates)));
    }

    public boolean isDone() {
        return untried.isEmpty();
    }

    public void tryNext() {
        Candidate next = untried.remove();
        // A choice that was good at first fails only in a rehearsal that ran out of time, and that loss stays untried.
        if (drills.get().run(next.clusters(), 0) instanceof Outcome.Ok<Impact> ok) {
            Impact impact = ok.value();
            tried.add(new LossRanking.Loss(
                    next.name(),
                    impact.survivable(),
                    impact.verdict(),
                    impact.complete(),
                    impact.failoverHeld(),
                    impact.totals(),
                    impact.cost()));
        }
    }

    /** Of those tried so far. */
    public LossRanking ranking(int limit) {
        int failing = (int) tried.stream().filter(loss -> !loss.survivable()).count();
        boolean complete = tried.size() == total && tried.stream().allMatch(LossRanking.Loss::complete);
        String verdict = "%d of %d %s survivable."
                        .formatted(tried.size() - failing, tried.size(), tried.size() == 1 ? "loss is" : "losses are")
                + (tried.size() == total
                        ? ""
                        : " Time ran out, so %d more, with fewer instances, were not tried."
                                .formatted(total - tried.size()));
        return new LossRanking(
                revision,
                domain.by(),
                complete && failing == 0,
                complete,
                verdict,
                total,
                tried.size(),
                failing,
                tried.stream().sorted(WORST_FIRST).limit(limit).toList(),
                warnings);
    }

    /** A guest can try a label on the clusters that are shared with it, but is never shown what their owner has written on them. */
    private static String name(Principal asker, ClusterChoice choice, Set<Key> clusters) {
        if (clusters.stream().anyMatch(cluster -> asker.has(cluster.namespace()))) return choice.toString();
        return new ClusterChoice(
                        FailureDomain.CLUSTER,
                        clusters.stream()
                                .sorted()
                                .map(cluster -> cluster.namespace() + "/" + cluster.name())
                                .collect(Collectors.joining(",")))
                .toString();
    }
}
