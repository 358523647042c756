package dev.muster.core.rehearsal;

import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.control.Prune;
import dev.muster.core.fleet.Fleet;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Leftover;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Plan;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an apply would do.
 *
 * @param steps one for each resource, in their order
 */
public record Forecast(
        List<Step> steps,
        List<Leftover> leftovers,
        List<Plan.Instances> starts,
        List<Plan.Instances> stops,
        List<Plan.Waiting> waiting,
        List<String> warnings) {
    /** The resource as it is stored now, if it is, and the reply to its put. */
    public record Step(@Nullable Resource before, Outcome<Reply> reply) {}

    /** A change of a shared cluster moves its guests too. The asker is shown only the namespaces that it has. */
    public static Forecast of(
            Rehearsal rehearsal, Principal asker, List<Resource> resources, Ownership ownership, Prune prune) {
        Terms terms = Terms.of(asker).under(ownership);
        Fleet fleet = rehearsal.situation().fleet();
        List<Optional<? extends Resource>> before = resources.stream()
                .<Optional<? extends Resource>>map(resource -> fleet.find(resource.kind(), resource.key()))
                .toList();
        List<Outcome<Reply>> replies = rehearsal.putAll(resources, false, terms);
        List<Step> steps = IntStream.range(0, resources.size())
                .mapToObj(i -> new Step(before.get(i).orElse(null), replies.get(i)))
                .toList();
        var warnings = new ArrayList<String>();
        boolean refused = steps.stream().anyMatch(step -> step.reply() instanceof Outcome.Refused);
        if (refused && !prune.isEmpty()) warnings.add(Prune.CALLED_OFF);
        List<Leftover> leftovers = refused ? List.of() : carryOut(rehearsal, prune, terms);
        rehearsal.finishRollouts();
        boolean newCluster = IntStream.range(0, resources.size())
                .anyMatch(i ->
                        resources.get(i) instanceof Cluster && before.get(i).isEmpty());
        if (newCluster
                && resources.stream().anyMatch(resource -> resource.kind().takesRoom()))
            warnings.add(Rehearsal.NEW_CLUSTERS);
        if (rehearsal.wasCutShort())
            warnings.add("Working this out took too long, so only the first of the starts and stops are shown.");
        return new Forecast(
                steps,
                leftovers,
                counted(rehearsal.started(), asker),
                counted(rehearsal.stopped(), asker),
                waiting(rehearsal, asker),
                warnings);
    }

    private static List<Leftover> carryOut(Rehearsal rehearsal, Prune prune, Terms terms) {
        var leftovers = new ArrayList<Leftover>();
        for (List<Resource> stage : prune.stages()) {
            List<Outcome<Reply>> replies =
                    rehearsal.run(stage.stream().map(Prune::deletion).toList(), terms);
            for (int i = 0; i < stage.size(); i++) leftovers.add(Prune.outcome(stage.get(i), replies.get(i)));
        }
        leftovers.addAll(prune.staying());
        return leftovers;
    }

    private static List<Plan.Instances> counted(Collection<Instance> instances, Principal asker) {
        var counts = new TreeMap<Key, Map<Key, Integer>>();
        instances.stream()
                .filter(instance -> asker.has(instance.metadata().namespace()))
                .forEach(instance -> counts.computeIfAbsent(instance.workloadKey(), key -> new TreeMap<>())
                        .merge(instance.spec().clusterKey(), 1, Integer::sum));
        var rows = new ArrayList<Plan.Instances>();
        counts.forEach((workload, clusters) -> clusters.forEach((cluster, count) -> rows.add(new Plan.Instances(
                workload.namespace(), workload.name(), cluster.name(), cluster.namespace(), count))));
        return rows;
    }

    private static List<Plan.Waiting> waiting(Rehearsal rehearsal, Principal asker) {
        return rehearsal
                .touchedWorkloads()
                .filter(workload -> asker.has(workload.metadata().namespace()))
                .filter(workload ->
                        workload.status().code() != null && workload.status().code() != WaitCode.RUNNING)
                .sorted(Comparator.comparing(Workload::key))
                .map(workload -> new Plan.Waiting(
                        workload.metadata().namespace(),
                        workload.metadata().name(),
                        Objects.requireNonNull(workload.status().code()),
                        workload.status().reason()))
                .toList();
    }
}
