package dev.muster.core.rehearsal;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Outages;
import dev.muster.model.Applied;
import dev.muster.model.Cluster;
import dev.muster.model.Impact;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Supposition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Plays one supposition through in a rehearsal, which it uses up, and says what came of it. */
public final class Drill {
    private static final int MOST_WARNINGS = 100;

    private final Rehearsal rehearsal;
    private final Supposition supposition;
    private final Scope scope;
    private final Stocktaking before;
    private final Casualties casualties;
    private final List<Applied.Item> refused = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** The documents go in at once, so that the clusters which they add can be chosen too. */
    public Drill(Rehearsal rehearsal, Principal asker, Supposition supposition) {
        this.rehearsal = rehearsal;
        this.supposition = supposition;
        scope = new Scope(rehearsal.situation().fleet(), asker);
        before = Stocktaking.of(scope);
        casualties = new Casualties(before);
        rehearsal.watch(casualties::witness);
        warnings.addAll(supposition.warnings());
        put(supposition.add(), true);
        put(supposition.apply(), false);
        rehearsal.finishRollouts();
        if (!rehearsal.wasCutShort()) warnOfUnfinishedRollouts();
    }

    /** Each list of the answer has at most so many entries. */
    public Outcome<Impact> run(int limit) {
        return run(Set.of(), limit);
    }

    /** With these clusters lost too. */
    Outcome<Impact> run(Set<Key> besides, int limit) {
        return scope.choose("drain", supposition.drain())
                .then(drained -> scope.choose("lose", supposition.lose()).then(chosen -> {
                    var lost = new LinkedHashSet<>(chosen);
                    lost.addAll(besides);
                    return new Outcome.Ok<>(play(drained, lost, limit));
                }));
    }

    Scope scope() {
        return scope;
    }

    List<String> warnings() {
        return warnings.stream().limit(MOST_WARNINGS).toList();
    }

    private void put(List<Manifest> manifests, boolean onlyNew) {
        List<Resource> resources = manifests.stream().map(Manifest::resource).toList();
        if (resources.stream()
                .anyMatch(resource -> resource instanceof Cluster
                        && scope.fleet().cluster(resource.key()).isEmpty())) warnings.add(Rehearsal.NEW_CLUSTERS);
        List<Outcome<Reply>> replies =
                rehearsal.putAll(resources, onlyNew, Terms.of(scope.asker()).under(Ownership.NONE));
        for (int i = 0; i < replies.size(); i++) {
            Resource resource = resources.get(i);
            var said = new ArrayList<>(manifests.get(i).warnings());
            if (replies.get(i) instanceof Outcome.Ok<Reply> taken)
                said.addAll(taken.value().warnings());
            if (replies.get(i) instanceof Outcome.Refused<Reply> refusal)
                refused.add(new Applied.Item(
                        resource.kind(),
                        resource.key().namespace(),
                        resource.key().name(),
                        Applied.Result.REFUSED,
                        List.of(),
                        refusal.problem()));
            said.forEach(warning ->
                    warnings.add("%s %s: %s".formatted(Spelling.of(resource.kind()), resource.key(), warning)));
        }
    }

    /** The old version goes on serving, so no count of ready replicas shows it. */
    private void warnOfUnfinishedRollouts() {
        rehearsal
                .touchedWorkloads()
                .filter(scope::owns)
                .filter(workload -> workload.status().job() == null
                        && workload.status().updated() < workload.status().placed())
                .forEach(workload -> warnings.add("Workload %s: its rollout would not finish. %s"
                        .formatted(workload.key(), workload.status().reason())));
    }

    private Impact play(Set<Key> drained, Set<Key> lost, int limit) {
        List<Impact.Struck> emptied = scope.struck(drained);
        Fleet fleet = scope.fleet();
        drained.forEach(key -> fleet.cluster(key).ifPresent(cluster -> casualties.willDrain(fleet, cluster)));
        rehearsal.run(drained.stream()
                .<Command>map(cluster -> new Command.SetCordon(cluster, null, Command.SetCordon.Step.DRAIN, true))
                .toList());
        List<Impact.Struck> gone = scope.struck(lost);
        rehearsal.lose(lost);
        boolean held = scope.clusters().anyMatch(this::isHeld);
        if (held && supposition.resume()) rehearsal.run(List.of(new Command.ResumeFailover()));
        else if (held)
            warnings.add(
                    "So many clusters would be Unreachable that failover is held, and nothing leaves them until `muster failover resume`. Ask with --resume to see what follows that.");
        rehearsal.finishFailovers();
        return report(emptied, gone, new Aftermath(Stocktaking.of(scope), drained, lost, held), limit);
    }

    private boolean isHeld(Cluster cluster) {
        Outages.Outage outage = rehearsal.situation().outages().of(cluster, null);
        return outage != null && outage.countsFrom() == null;
    }

    private record Aftermath(Stocktaking stock, Set<Key> drained, Set<Key> lost, boolean held) {}

    private Impact report(List<Impact.Struck> drained, List<Impact.Struck> lost, Aftermath after, int limit) {
        var traffic = new Traffic(before, after.stock(), after.lost());
        List<Impact.Move> moves = traffic.moves();
        List<Impact.WorkloadMove> workloadMoves = traffic.workloadMoves();
        List<Impact.Change> changes = traffic.changes();
        List<Impact.Unplaced> unplaced = casualties.unplaced(after.stock(), after.drained());
        List<Impact.Unplaced> lacking =
                unplaced.stream().filter(row -> !row.tolerated()).toList();
        List<Key> interrupted = casualties.interrupted(after.stock());
        List<Impact.Stoppage> applications = casualties.applications(after.stock());
        var totals = new Impact.Totals(
                lost.size(),
                drained.size(),
                Stream.concat(lost.stream(), drained.stream())
                        .mapToInt(Impact.Struck::instances)
                        .sum(),
                moves.stream().mapToInt(Impact.Move::count).sum(),
                changes.stream().mapToInt(Impact.Change::started).sum(),
                changes.stream().mapToInt(Impact.Change::stopped).sum(),
                lacking.stream().mapToInt(Impact.Unplaced::missing).sum(),
                moves.size(),
                workloadMoves.size(),
                changes.size(),
                unplaced.size(),
                interrupted.size(),
                applications.size(),
                refused.size());
        var verdict = new Verdict(
                totals,
                lacking.size(),
                (int) applications.stream().filter(row -> !row.recovers()).count(),
                after.held() && !supposition.resume(),
                !rehearsal.wasCutShort());
        return new Impact(
                rehearsal.revision(),
                verdict.survivable(),
                verdict.words(),
                verdict.complete(),
                after.held(),
                totals,
                new Impact.Cost(before.cost(), after.stock().cost()),
                first(limit, fullestFirst(lost)),
                first(limit, fullestFirst(drained)),
                first(limit, moves),
                first(limit, workloadMoves),
                first(limit, changes),
                first(limit, unplaced),
                first(limit, interrupted),
                first(limit, applications),
                first(limit, refused),
                warnings());
    }

    private static List<Impact.Struck> fullestFirst(List<Impact.Struck> clusters) {
        return clusters.stream()
                .sorted(Comparator.comparingInt(Impact.Struck::instances)
                        .reversed()
                        .thenComparing(Impact.Struck::namespace)
                        .thenComparing(Impact.Struck::name))
                .toList();
    }

    private static <T> List<T> first(int limit, List<T> all) {
        return all.stream().limit(limit).toList();
    }
}
