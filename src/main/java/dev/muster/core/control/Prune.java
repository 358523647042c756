package dev.muster.core.control;

import dev.muster.core.ApplyOrder;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.workload.Secrets;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Leftover;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.PartPhase;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.Right;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an apply removes. It is settled on the fleet as it is before the apply, so that it does not depend on how soon a
 * rollout or a drain ends, and a plan shows the same.
 *
 * @param stages to delete, each before what it depends on
 * @param staying those that are not even tried
 */
public record Prune(List<List<Resource>> stages, List<Leftover> staying) {
    public static final Prune NOTHING = new Prune(List.of(), List.of());
    public static final String CALLED_OFF = "Nothing is pruned, because a document is refused.";

    private static final int NAMED_USERS = 3;

    /** What the sender may not delete is left out without a word, since it may be another namespace's. */
    public static Prune of(Fleet fleet, Ownership ownership, List<Resource> documents, Principal sender) {
        if (!ownership.prune() || ownership.owner() == null) return NOTHING;
        Map<Kind, Set<Key>> given = documents.stream()
                .collect(Collectors.groupingBy(Resource::kind, Collectors.mapping(Resource::key, Collectors.toSet())));
        List<Resource> left = fleet.ownedBy(ownership.owner()).stream()
                .filter(resource -> Right.toWrite(resource.kind())
                        .refusal(sender, resource.key())
                        .isEmpty())
                .filter(resource ->
                        !given.getOrDefault(resource.kind(), Set.of()).contains(resource.key())
                                && !isDeleting(resource))
                .toList();
        var judge = new Judge(fleet, ownership.pruneClusters(), keys(left, Kind.WORKLOAD), keys(left, Kind.CLUSTER));
        var going = new ArrayList<Resource>();
        var staying = new ArrayList<Leftover>();
        left.forEach(resource -> judge.stays(resource).ifPresentOrElse(staying::add, () -> going.add(resource)));
        var stages = new ArrayList<List<Resource>>();
        ApplyOrder.stages(going)
                .forEach(stage -> stages.add(0, stage.stream().map(going::get).toList()));
        return new Prune(List.copyOf(stages), List.copyOf(staying));
    }

    public static Command deletion(Resource resource) {
        return new Command.Delete(resource.kind(), resource.key(), false);
    }

    /** What the reply to its deletion means. */
    public static Leftover outcome(Resource resource, Outcome<Reply> reply) {
        return reply.fold(
                taken -> Leftover.pruned(
                        resource,
                        Stream.concat(taken.warnings().stream(), aboutData(resource).stream())
                                .toList()),
                problem -> problem.code() == ErrorCode.NOT_FOUND
                        ? Leftover.pruned(resource, List.of())
                        : Leftover.staying(resource, Leftover.Result.POSTPONED, problem.detail()));
    }

    public boolean isEmpty() {
        return stages.isEmpty() && staying.isEmpty();
    }

    /** The same with nothing deleted. */
    public Prune postponed(String reason) {
        Stream<Leftover> spared = stages.stream()
                .flatMap(List::stream)
                .map(resource -> Leftover.staying(resource, Leftover.Result.POSTPONED, reason));
        return new Prune(List.of(), Stream.concat(spared, staying.stream()).toList());
    }

    private static Optional<String> aboutData(Resource resource) {
        if (!(resource instanceof Workload workload)
                || workload.spec().run().volumes().isEmpty()) return Optional.empty();
        return Optional.of(
                workload.spec().deleteVolumes()
                        ? "The data of its volumes go with it, because it has deleteVolumes."
                        : "Its volumes are kept. See `muster get volumes -A`.");
    }

    private static boolean isDeleting(Resource resource) {
        return resource.phase() == WorkloadPhase.DELETING
                || resource.phase() == ClusterPhase.DELETING
                || resource.phase() == PartPhase.TERMINATING;
    }

    private static Set<Key> keys(List<Resource> resources, Kind kind) {
        return resources.stream()
                .filter(resource -> resource.kind() == kind)
                .map(Resource::key)
                .collect(Collectors.toSet());
    }

    /** The keys are of the workloads and clusters that left the documents. */
    private record Judge(Fleet fleet, boolean pruneClusters, Set<Key> workloads, Set<Key> clusters) {
        Optional<Leftover> stays(Resource resource) {
            return switch (resource.kind()) {
                case CLUSTER ->
                    pruneClusters
                            ? Optional.empty()
                            : Optional.of(Leftover.staying(
                                    resource, Leftover.Result.KEPT, "Clusters are pruned only with --prune-clusters."));
                case SECRET -> secret(resource);
                case PROVIDER_CONFIG -> config(resource);
                default -> Optional.empty();
            };
        }

        private Optional<Leftover> secret(Resource secret) {
            return named(
                            "workload",
                            Secrets.usersOf(fleet, secret.key()).stream().filter(user -> !workloads.contains(user)))
                    .map(users -> Leftover.staying(
                            secret,
                            Leftover.Result.POSTPONED,
                            "It is still in use by " + users
                                    + ". It goes in a later apply, once a rollout or deletion has ended that."));
        }

        private Optional<Leftover> config(Resource config) {
            Set<Key> users = fleet.usersOf(config.key());
            return named("cluster", users.stream().filter(user -> !pruneClusters && clusters.contains(user)))
                    .map(kept -> Leftover.staying(config, Leftover.Result.KEPT, "It is kept for " + kept + "."))
                    .or(() -> named("cluster", users.stream().filter(this::mustDrain))
                            .map(draining -> Leftover.staying(
                                    config,
                                    Leftover.Result.POSTPONED,
                                    "It is still in use by " + draining
                                            + ". It goes in a later apply, once the instances have left.")));
        }

        private boolean mustDrain(Key key) {
            Cluster cluster = fleet.cluster(key).orElseThrow();
            return isDeleting(cluster)
                    || (clusters.contains(key)
                            && (cluster.spec().provision() != null
                                    || !fleet.instancesOn(cluster).isEmpty()));
        }

        private static Optional<String> named(String noun, Stream<Key> users) {
            List<String> names = users.map(Key::name).toList();
            if (names.isEmpty()) return Optional.empty();
            return Optional.of(noun
                    + (names.size() > 1 ? "s " : " ")
                    + String.join(", ", names.subList(0, Math.min(NAMED_USERS, names.size())))
                    + (names.size() > NAMED_USERS ? " and " + (names.size() - NAMED_USERS) + " more" : ""));
        }
    }
}
