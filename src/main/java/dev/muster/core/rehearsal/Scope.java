package dev.muster.core.rehearsal;

import dev.muster.core.fleet.Fleet;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterChoice;
import dev.muster.model.FailureDomain;
import dev.muster.model.Impact;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The part of a fleet that a question may name and be told of: the asker's work, and the clusters that it may use. */
record Scope(Fleet fleet, Principal asker) {
    boolean owns(Resource resource) {
        return asker.has(resource.metadata().namespace());
    }

    Stream<Cluster> clusters() {
        return fleet.clusters().stream()
                .filter(cluster ->
                        asker.hasEveryNamespace() || asker.namespaces().stream().anyMatch(cluster::isOpenTo));
    }

    /** A value that matches nothing is refused, or a slip of the pen would pass for a loss that is survived. */
    Outcome<Set<Key>> choose(String field, List<ClusterChoice> choices) {
        var chosen = new LinkedHashSet<Key>();
        for (int i = 0; i < choices.size(); i++) {
            ClusterChoice choice = choices.get(i);
            Map<String, Set<Key>> known = byValue(choice.domain());
            if (choice.domain().equals(FailureDomain.CLUSTER))
                clusters().forEach(cluster -> add(known, cluster.metadata().name(), cluster));
            // An operator's name may have a comma of its own.
            List<String> values = known.containsKey(choice.value())
                    ? List.of(choice.value())
                    : List.of(choice.value().split(",", -1));
            for (String value : values) {
                Set<Key> matching = known.get(value);
                if (matching == null)
                    return new Outcome.Refused<>(Problem.invalid(
                            field + "[" + i + "]",
                            "matches no cluster with " + new ClusterChoice(choice.domain(), clipped(value)),
                            "See the clusters with `muster get clusters -A -o wide`."));
                chosen.addAll(matching);
            }
        }
        return new Outcome.Ok<>(chosen);
    }

    Map<String, Set<Key>> byValue(FailureDomain domain) {
        var groups = new HashMap<String, Set<Key>>();
        clusters().forEach(cluster -> domain.valuesOf(cluster).forEach(value -> add(groups, value, cluster)));
        return groups;
    }

    /** Those that are gone by now are left out. */
    List<Impact.Struck> struck(Set<Key> clusters) {
        return clusters.stream()
                .flatMap(key -> fleet.cluster(key).stream())
                .map(cluster -> new Impact.Struck(
                        cluster.metadata().namespace(), cluster.metadata().name(), (int)
                                fleet.instancesOn(cluster).stream()
                                        .filter(this::isAtStake)
                                        .count()))
                .toList();
    }

    private boolean isAtStake(Instance instance) {
        return owns(instance) && instance.isPresent() && instance.phase() != InstancePhase.LOST;
    }

    private static void add(Map<String, Set<Key>> groups, String value, Cluster cluster) {
        groups.computeIfAbsent(value, same -> new LinkedHashSet<>()).add(cluster.key());
    }

    private static String clipped(String value) {
        return value.length() > 300 ? value.substring(0, 300) + "..." : value;
    }
}
