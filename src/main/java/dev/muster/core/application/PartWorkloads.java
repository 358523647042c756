package dev.muster.core.application;

import dev.muster.core.fleet.Fleet;
import dev.muster.model.Application;
import dev.muster.model.Membership;
import dev.muster.model.Metadata;
import dev.muster.model.Placement;
import dev.muster.model.Topology;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/** The workload that stands for a component in one group instance. */
final class PartWorkloads {
    private PartWorkloads() {}

    /** Its gate is shut until its monitor opens it. */
    static Workload of(Look look, Topology.Service part, List<Integer> numbers, int replicas) {
        Application application = look.application;
        String id = Look.idOf(part.alias(), numbers);
        WorkloadSpec template = Objects.requireNonNull(part.workload());
        var labels = new HashMap<>(application.metadata().labels());
        labels.keySet().removeIf(label -> label.startsWith("muster/"));
        labels.put(Application.LABEL, application.metadata().name());
        labels.put(Application.ALIAS_LABEL, part.alias());
        var membership = new Membership(
                application.metadata().name(), application.uid(), id, Membership.Gate.SHUT, "", null, null);
        return new Workload(
                Metadata.of(application.workloadOf(id), labels),
                template.withReplicas(replicas)
                        .withPlacement(placement(look, template.placement(), part.alias(), numbers)),
                WorkloadStatus.NEW.withPart(membership));
    }

    /** The labels that tiers ask for, and that none of the clusters open to the namespace has. */
    static List<String> unknownLabels(Fleet fleet, String namespace, Placement placement) {
        return placement.tiers().stream()
                .flatMap(tier -> tier.where().anyLabel().stream())
                .distinct()
                .filter(label -> fleet.clusters().stream()
                        .noneMatch(cluster -> cluster.isOpenTo(namespace)
                                && cluster.metadata().labels().containsKey(label)))
                .toList();
    }

    /** Whether every tier goes by labels that no cluster has, so that the part is placed anywhere instead. */
    static boolean hasNoTier(Fleet fleet, String namespace, Placement placement) {
        if (placement.tiers().isEmpty()) return false;
        List<String> unknown = unknownLabels(fleet, namespace, placement);
        return placement.tiers().stream()
                .allMatch(tier -> !tier.where().anyLabel().isEmpty()
                        && unknown.containsAll(tier.where().anyLabel()));
    }

    private static Placement placement(Look look, Placement given, String alias, List<Integer> numbers) {
        boolean anywhere =
                hasNoTier(look.situation.fleet(), look.application.metadata().namespace(), given);
        if (!anywhere && given.neighbours().isEmpty()) return given;
        return new Placement(
                given.where(),
                anywhere ? spreadWithoutTiers(given) : given.spread(),
                anywhere ? List.of() : given.tiers(),
                given.near(),
                given.prefer(),
                given.pack(),
                given.tolerations(),
                neighbours(look, given.with(), alias, numbers),
                neighbours(look, given.awayFrom(), alias, numbers),
                given.whenFull());
    }

    /** By the labels of tiers that no cluster is in, all clusters are one place, and a max there would limit the whole part. */
    private static List<Placement.Spread> spreadWithoutTiers(Placement given) {
        List<String> labels = given.tiers().stream()
                .flatMap(tier -> tier.where().anyLabel().stream())
                .toList();
        return given.spread().stream()
                .filter(spread -> !spread.by().startsWith(Placement.BY_ANY_LABEL)
                        || !labels.containsAll(List.of(spread.by()
                                .substring(Placement.BY_ANY_LABEL.length())
                                .split(",", -1))))
                .toList();
    }

    /** An alias stands for that component in the same group instance. A rule that a whole group shares skips the one that it names. */
    private static List<Placement.Neighbour> neighbours(
            Look look, List<Placement.Neighbour> rules, String alias, List<Integer> numbers) {
        List<String> own = look.topology.groupsAround(alias).orElseThrow();
        var named = new ArrayList<Placement.Neighbour>();
        for (Placement.Neighbour rule : rules) {
            List<String> theirs = look.topology.groupsAround(rule.workload()).orElse(null);
            int shared = 0;
            while (theirs != null
                    && shared < Math.min(own.size(), theirs.size())
                    && own.get(shared).equals(theirs.get(shared))) shared++;
            String workload = theirs == null
                    ? rule.workload()
                    : look.application
                            .workloadOf(Look.idOf(rule.workload(), numbers.subList(0, shared)))
                            .name();
            if (!workload.equals(
                    look.application.workloadOf(Look.idOf(alias, numbers)).name()))
                named.add(new Placement.Neighbour(workload, rule.by()));
        }
        return named;
    }
}
