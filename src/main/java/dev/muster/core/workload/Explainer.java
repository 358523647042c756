package dev.muster.core.workload;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Headcount;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.core.placement.Standings;
import dev.muster.core.placement.Tally;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Explanation;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Placement;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Says why an instance is where it is, and where a workload's next one would go. It looks at every cluster. */
public final class Explainer {
    private static final int SHOWN = 5;

    private Explainer() {}

    public static Outcome<Explanation> explain(Situation situation, Kind kind, Key key) {
        Resource subject = situation.fleet().find(kind, key).orElse(null);
        if (subject instanceof Workload workload) return new Outcome.Ok<>(of(situation, workload));
        if (subject instanceof Instance instance) return new Outcome.Ok<>(of(situation, instance));
        return new Outcome.Refused<>(Problem.notFound(kind, key));
    }

    private static Explanation of(Situation situation, Workload workload) {
        Roster roster = Roster.of(situation, workload);
        Demand demand = new WorkloadUpkeep(situation, workload)
                .opening()
                .filter(opening -> !opening.isOptional())
                .map(Opening::demand)
                .orElseGet(() -> oneMore(roster, roster.shape(), roster.headcount()));
        Standings standings = Standings.of(demand, sites(situation, List.of()), null);
        WorkloadStatus status = workload.status();
        String state = "%d of %s placed, and %d ready. %s"
                .formatted(status.placed(), Spelling.count(status.wanted(), "replica"), status.ready(), status.reason())
                .strip();
        String next = workload.isEverywhere()
                ? "It runs on each %s that matches, whatever the scores."
                        .formatted(Spelling.of(workload.spec().per()))
                : standings.candidates().isEmpty()
                        ? "No cluster can take another instance."
                        : "The next instance would go to "
                                + standings.candidates().get(0).cluster() + ".";
        return explanation(
                situation,
                workload,
                state + " " + next,
                standings.candidates().stream().limit(SHOWN).toList(),
                standings.tally());
    }

    /** Weighs the clusters as if this instance were still to be placed. */
    private static Explanation of(Situation situation, Instance instance) {
        InstanceSpec spec = instance.spec();
        String placed = "Instance %s is on %s%s"
                .formatted(
                        instance.key(),
                        spec.clusterKey(),
                        spec.score() == null
                                ? ", where it took over from its predecessor."
                                : ", which scored " + spec.score() + " when it was placed.");
        Workload workload = situation.fleet().workloadOf(instance).orElse(null);
        if (workload == null) return unweighed(placed + " Its workload is deleted.");
        if (instance.status().finished())
            return unweighed("Instance %s ran on %s, and has finished.".formatted(instance.key(), spec.clusterKey()));
        if (workload.isEverywhere())
            return unweighed("Instance %s is on %s, because its workload runs on each %s that matches."
                    .formatted(
                            instance.key(),
                            spec.clusterKey(),
                            Spelling.of(workload.spec().per())));
        if (spec.volume() != null)
            return unweighed("Instance %s is on %s, with its volume %s."
                    .formatted(instance.key(), spec.clusterKey(), spec.volume()));
        Roster roster = Roster.of(situation, workload);
        Headcount headcount = roster.headcount();
        roster.filled().stream()
                .filter(slot -> slot.index() == spec.index())
                .forEach(slot -> headcount.remove(slot.keeper().cluster()));
        Demand demand = oneMore(roster, roster.shapeOf(spec.version()), headcount);
        Standings standings = Standings.of(demand, sites(situation, List.of(instance)), spec.clusterUid());
        List<Explanation.Candidate> all = standings.candidates();
        int rank = IntStream.range(0, all.size())
                .filter(position -> all.get(position).current())
                .findFirst()
                .orElse(-1);
        var shown = new ArrayList<>(all.subList(0, Math.min(SHOWN, all.size())));
        if (rank >= SHOWN) shown.add(all.get(rank));
        String now = rank < 0
                ? outOfTheRunning(situation, demand, instance)
                : standing(demand.shape().placement(), all, rank);
        return explanation(situation, workload, placed + " " + now, shown, standings.tally());
    }

    private static Explanation unweighed(String summary) {
        return new Explanation(summary, List.of(), List.of(), null);
    }

    private static String standing(Placement placement, List<Explanation.Candidate> all, int rank) {
        if (all.size() == 1) return "No other cluster could take it.";
        String order = placement.tiers().isEmpty() && placement.spread().isEmpty()
                ? ""
                : " Tiers and spread come before scores.";
        if (rank == 0)
            return "It is the best of %s that could take it now; the runner-up is %s.%s"
                    .formatted(Spelling.count(all.size(), "cluster"), all.get(1).cluster(), order);
        return "Of %s that could take it now, it is number %d, and %s is the best. An instance that runs is not moved for that, unless failover.failback is set.%s"
                .formatted(
                        Spelling.count(all.size(), "cluster"),
                        rank + 1,
                        all.get(0).cluster(),
                        order);
    }

    private static String outOfTheRunning(Situation situation, Demand demand, Instance instance) {
        Cluster cluster = situation.fleet().clusterOf(instance);
        Filter filter = cluster.phase() != ClusterPhase.READY ? Filter.NOT_READY : demand.rulesOut(cluster);
        return "It would not be placed there now: that is a cluster "
                + (filter == null ? Filter.ROOM.phrase() + ", or " + Filter.LIMIT.phrase() : filter.phrase()) + ".";
    }

    private static Demand oneMore(Roster roster, Shape shape, Headcount headcount) {
        return new Demand(
                roster.workload().key(),
                shape,
                1,
                headcount.presence(),
                Backoff.avoided(roster.workload(), roster.situation().now()),
                Set.of(),
                null);
    }

    private static List<Site> sites(Situation situation, List<Instance> without) {
        Fleet fleet = situation.fleet();
        return fleet.clusters().stream()
                .flatMap(cluster -> fleet
                        .siteWithout(
                                cluster.uid(),
                                without.stream()
                                        .filter(instance ->
                                                instance.spec().clusterUid().equals(cluster.uid()))
                                        .toList())
                        .stream())
                .toList();
    }

    private static Explanation explanation(
            Situation situation,
            Workload workload,
            String summary,
            List<Explanation.Candidate> candidates,
            Tally tally) {
        var ruledOut = new ArrayList<Explanation.RuledOut>();
        new TreeMap<>(Shortfall.shownTo(workload.metadata().namespace(), situation, tally)
                        .removed())
                .forEach((filter, count) ->
                        ruledOut.add(new Explanation.RuledOut(Spelling.of(filter), count, filter.phrase())));
        return new Explanation(
                summary,
                candidates,
                ruledOut,
                tally.nearest() == null ? null : tally.nearest().text());
    }
}
