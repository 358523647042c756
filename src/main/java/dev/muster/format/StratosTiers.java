package dev.muster.format;

import dev.muster.format.StratosPolicy.Deployment;
import dev.muster.model.Placement;
import dev.muster.model.Where;
import dev.muster.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partitions of a deployment policy, as the tiers of a placement. A partition is the clusters that have its id as a label. */
final class StratosTiers {
    private static final int UNLIMITED = WorkloadSpec.MAX_REPLICAS;

    private final List<List<Partition>> tiers = new ArrayList<>();
    private boolean toldOfLimits;

    private record Partition(String label, int max) {}

    /** The stages are filled in order, and the network partitions of one stage side by side. */
    StratosTiers(List<List<Deployment.Share>> stages, StratosNotes notes) {
        var labels = new HashSet<String>();
        for (List<Deployment.Share> stage : stages) {
            int first = tiers.size();
            for (Deployment.Share share : stage) {
                int position = first;
                for (Deployment.Limit limit : share.partitions()) {
                    int max = Math.min(UNLIMITED, Objects.requireNonNullElse(limit.partitionMax(), UNLIMITED));
                    if (max == 0) continue;
                    if (position == tiers.size()) tiers.add(new ArrayList<>());
                    tiers.get(position).add(new Partition(labelOf(share, limit.id(), labels, notes), max));
                    if (share.partitionAlgo() == Deployment.Algorithm.ONE_AFTER_ANOTHER) position++;
                }
            }
            if (stage.size() > 1)
                notes.warn(
                        "",
                        "has %s in use at once; they share the replicas, and do not each get a copy of the application"
                                .formatted(
                                        stage.stream().map(Deployment.Share::id).collect(Collectors.joining(" and "))));
        }
        if (tiers.isEmpty())
            notes.error(
                    "",
                    "leaves no partition to run in; one needs a partitionMax above 0, and its network partition a place in the application policy");
    }

    /** Null after an error. */
    @Nullable
    Placement ofCartridge(StratosNotes notes) {
        // A spread has one limit for all its values, and a tier one for all its clusters.
        int highest = partitions().mapToInt(Partition::max).max().orElse(UNLIMITED);
        List<String> loose = tiers.stream()
                .filter(tier -> tier.size() > 1)
                .flatMap(List::stream)
                .filter(partition -> partition.max() < highest)
                .map(Partition::label)
                .toList();
        if (!loose.isEmpty() && !toldOfLimits)
            notes.warn(
                    "",
                    "has a partitionMax for %s that holds only in sum with the partitions that are filled at the same time"
                            .formatted(String.join(", ", loose)));
        toldOfLimits = true;
        return placement(tier -> limit(tier.stream().mapToLong(Partition::max).sum()), limit(highest), notes);
    }

    /** For a group, Stratos counts group instances against a partitionMax, so it is no limit on replicas. Null after an error. */
    @Nullable
    Placement ofGroup(int instances, StratosNotes notes) {
        if (partitions().anyMatch(partition -> partition.max() < instances))
            notes.warn(
                    "",
                    "has a partitionMax below groupMaxInstances, which is ignored: Muster places replicas, and not whole group instances");
        return placement(tier -> null, null, notes);
    }

    private @Nullable Placement placement(
            Function<List<Partition>, @Nullable Integer> maxOfTier, @Nullable Integer maxOfEach, StratosNotes notes) {
        boolean even = tiers.stream().anyMatch(tier -> tier.size() > 1);
        String level =
                Placement.BY_ANY_LABEL + partitions().map(Partition::label).collect(Collectors.joining(","));
        return notes.made(
                "",
                () -> new Placement(
                        Where.ANYWHERE,
                        even ? List.of(new Placement.Spread(level, maxOfEach)) : List.of(),
                        tiers.stream()
                                .map(tier -> new Placement.Tier(where(tier), maxOfTier.apply(tier)))
                                .toList(),
                        null,
                        null,
                        false,
                        List.of(),
                        List.of(),
                        List.of(),
                        Placement.WhenFull.REFUSE));
    }

    private Stream<Partition> partitions() {
        return tiers.stream().flatMap(List::stream);
    }

    /** An id is unique only within its network partition, while a cluster belongs to the first tier that it matches. */
    private static String labelOf(Deployment.Share share, String id, Set<String> taken, StratosNotes notes) {
        if (taken.add(id)) return id;
        String label = share.id() + "/" + id;
        notes.warn(
                "",
                "has %s in several network partitions; that of %s is the clusters with the label %s"
                        .formatted(id, share.id(), label));
        return label;
    }

    private static @Nullable Integer limit(long replicas) {
        return replicas >= UNLIMITED ? null : (int) replicas;
    }

    private static Where where(List<Partition> tier) {
        List<String> any = List.of();
        return new Where(
                any,
                any,
                any,
                any,
                any,
                any,
                any,
                any,
                any,
                Map.of(),
                tier.stream().map(Partition::label).toList());
    }
}
