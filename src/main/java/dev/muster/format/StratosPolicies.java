package dev.muster.format;

import dev.muster.format.StratosPolicy.Autoscaling;
import dev.muster.format.StratosPolicy.Bursting;
import dev.muster.format.StratosPolicy.Deployment;
import dev.muster.format.StratosPolicy.Network;
import dev.muster.model.Autoscale;
import dev.muster.model.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The policies of one apply. Folders may use one id for different things, so an application takes the nearest. */
final class StratosPolicies {
    private final Map<String, List<Filed<StratosPolicy>>> byId = new HashMap<>();
    private final Map<String, List<Filed<StratosPolicy>>> burstingByNetwork = new HashMap<>();

    private record Filed<T>(T policy, Place place, List<String> folder) {}

    void add(StratosPolicy read, StratosNotes notes) {
        Place place = notes.document().place();
        var filed = new Filed<>(read.honoured(notes), place, folderOf(place));
        byId.computeIfAbsent(read.id(), id -> new ArrayList<>()).add(filed);
        if (read instanceof Bursting bursting) {
            for (String network : bursting.networkPartitions())
                burstingByNetwork
                        .computeIfAbsent(network, id -> new ArrayList<>())
                        .add(filed);
        }
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    View seenFrom(Place application) {
        return new View(folderOf(application));
    }

    private static List<String> folderOf(Place place) {
        List<String> steps = List.of(place.file().split("[/\\\\]", -1));
        return steps.subList(0, steps.size() - 1);
    }

    /** The policies as one application finds them. Each is judged once, where it is first named, and is null if it gives nothing. */
    final class View {
        private final List<String> folder;
        private final Map<String, Optional<Autoscale>> autoscales = new HashMap<>();
        private final Map<String, Optional<StratosTiers>> deployments = new HashMap<>();

        private View(List<String> folder) {
            this.folder = folder;
        }

        @Nullable
        Autoscale autoscale(String id, StratosNotes notes) {
            return autoscales
                    .computeIfAbsent(
                            id,
                            absent -> required(Autoscaling.class, "autoscaling policy", id, notes)
                                    .filter(Autoscaling::hasTarget)
                                    .map(Autoscaling::toAutoscale))
                    .orElse(null);
        }

        @Nullable
        Placement placement(String id, StratosNotes notes) {
            return tiers(id, notes).map(tiers -> tiers.ofCartridge(notes)).orElse(null);
        }

        @Nullable
        Placement placementOfGroup(String id, int instances, StratosNotes notes) {
            return tiers(id, notes)
                    .map(tiers -> tiers.ofGroup(instances, notes))
                    .orElse(null);
        }

        private Optional<StratosTiers> tiers(String id, StratosNotes notes) {
            return deployments.computeIfAbsent(
                    id,
                    absent -> required(Deployment.class, "deployment policy", id, notes)
                            .map(policy -> new StratosTiers(
                                    stages(policy, notes).stream()
                                            .map(stage -> stage.stream()
                                                    .map(share -> completed(share, notes))
                                                    .toList())
                                            .toList(),
                                    notes)));
        }

        /** No file names its application policy, so it is the nearest that has one of these network partitions. */
        private List<List<Deployment.Share>> stages(Deployment policy, StratosNotes notes) {
            List<Deployment.Share> shares = policy.networkPartitions();
            List<Filed<Bursting>> found = nearest(
                    Bursting.class,
                    shares.stream().flatMap(share -> burstingByNetwork.getOrDefault(share.id(), List.of()).stream()));
            if (found.isEmpty()) {
                if (shares.size() > 1)
                    notes.warn(
                            "",
                            "has several network partitions, and no application policy in this apply orders them; they are used one after another");
                return shares.stream().map(List::of).toList();
            }
            Filed<Bursting> first = found.get(0);
            List<List<Deployment.Share>> stages = ordered(shares, first.policy());
            found.stream()
                    .filter(other -> !ordered(shares, other.policy()).equals(stages))
                    .findFirst()
                    .ifPresent(other -> notes.error(
                            "",
                            "is ordered in one way by the application policy at %s, and in another by that at %s; keep one of them beside the application"
                                    .formatted(first.place(), other.place())));
            for (Deployment.Share share : shares) {
                if (stages.stream().noneMatch(stage -> stage.contains(share)))
                    notes.warn(
                            "",
                            "has the network partition %s, which is not used: application policy %s leaves it out"
                                    .formatted(
                                            share.id(),
                                            Wording.quoted(first.policy().id())));
            }
            return stages;
        }

        private static List<List<Deployment.Share>> ordered(List<Deployment.Share> shares, Bursting order) {
            var left = new HashMap<String, Deployment.Share>();
            shares.forEach(share -> left.put(share.id(), share));
            var stages = new ArrayList<List<Deployment.Share>>();
            for (List<String> names : order.stages()) {
                var stage = new ArrayList<Deployment.Share>();
                for (String name : names) {
                    Deployment.Share share = left.remove(name);
                    if (share != null) stage.add(share);
                }
                if (!stage.isEmpty()) stages.add(stage);
            }
            return stages;
        }

        /** Only the ids of partitions matter, so the network partition's file is needed only if the policy lists none. */
        private Deployment.Share completed(Deployment.Share share, StratosNotes notes) {
            Optional<Network> network = find(Network.class, "network partition", share.id(), notes);
            if (network.isEmpty()) {
                String missing = "has the network partition " + share.id() + ", which no file of this apply defines";
                if (share.partitions().isEmpty())
                    notes.error("", missing + "; add its file, or list its partitions in the policy");
                else notes.warn("", missing + "; its partitions are taken as the policy lists them");
                return share;
            }
            List<String> ids = network.get().partitions().stream()
                    .map(Network.Partition::id)
                    .toList();
            for (Deployment.Limit limit : share.partitions()) {
                if (!ids.contains(limit.id()))
                    notes.warn(
                            "",
                            "has the partition %s, which network partition %s lacks; it is used all the same"
                                    .formatted(limit.id(), share.id()));
            }
            if (!share.partitions().isEmpty()) return share;
            return new Deployment.Share(
                    share.id(),
                    share.partitionAlgo(),
                    ids.stream().map(id -> new Deployment.Limit(id, null)).toList());
        }

        private <T extends StratosPolicy> Optional<T> required(
                Class<T> type, String noun, String id, StratosNotes notes) {
            Optional<T> found = find(type, noun, id, notes);
            if (found.isEmpty())
                notes.error(
                        "",
                        "names the %s %s, which no file of this apply defines; policies are not stored, so apply its file together with the application"
                                .formatted(noun, Wording.quoted(id)));
            return found;
        }

        private <T extends StratosPolicy> Optional<T> find(Class<T> type, String noun, String id, StratosNotes notes) {
            List<Filed<T>> found = nearest(type, byId.getOrDefault(id, List.of()).stream());
            if (found.isEmpty()) return Optional.empty();
            Filed<T> first = found.get(0);
            found.stream()
                    .filter(other -> !other.policy().equals(first.policy()))
                    .findFirst()
                    .ifPresent(other -> notes.error(
                            "",
                            "needs the %s %s, which is not the same at %s as at %s; keep one of them beside the application"
                                    .formatted(noun, Wording.quoted(id), first.place(), other.place())));
            return Optional.of(first.policy());
        }

        private <T> List<Filed<T>> nearest(Class<T> type, Stream<Filed<StratosPolicy>> candidates) {
            var byNearness = new TreeMap<Integer, List<Filed<T>>>();
            candidates
                    .filter(filed -> type.isInstance(filed.policy()))
                    .forEach(filed -> byNearness
                            .computeIfAbsent(nearness(filed.folder()), nearness -> new ArrayList<>())
                            .add(new Filed<>(type.cast(filed.policy()), filed.place(), filed.folder())));
            return byNearness.isEmpty() ? List.of() : byNearness.lastEntry().getValue();
        }

        /** The longer the shared path the nearer, and a file in that folder itself is nearer than one below it. */
        private int nearness(List<String> other) {
            int shared = 0;
            while (shared < Math.min(folder.size(), other.size())
                    && folder.get(shared).equals(other.get(shared))) shared++;
            return 2 * shared + (shared == other.size() ? 1 : 0);
        }
    }
}
