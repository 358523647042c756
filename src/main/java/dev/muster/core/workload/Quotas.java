package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Metadata;
import dev.muster.model.Namespace;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's limits. They hold back new replicas and bigger instances only: a replacement is never refused, so
 * failover and rollouts work at the limit too.
 */
public final class Quotas {
    private static final String INSTANCES = "instances";

    private Quotas() {}

    public static Decision put(Situation situation, Namespace wanted) {
        String name = wanted.metadata().name();
        Namespace current = situation.fleet().namespace(name).orElse(null);
        boolean specChanged = current == null || !current.spec().equals(wanted.spec());
        if (current != null && !specChanged && current.metadata().sameLabelsAndAnnotations(wanted.metadata()))
            return Decision.unchanged(current);
        Metadata metadata = current == null
                ? wanted.metadata().created(situation.ids().next(), situation.now())
                : current.metadata().changedTo(wanted.metadata(), specChanged);
        var after = new Namespace(metadata, wanted.spec(), situation.fleet().usage(name));
        boolean over = !limits(after).leastOf(used(after.status())).covers(used(after.status()));
        return Decision.of(
                new Changes()
                        .save(
                                after,
                                current == null ? EventType.NAMESPACE_CREATED : EventType.NAMESPACE_CHANGED,
                                "Its quota is set."),
                current == null ? Reply.Effect.CREATED : Reply.Effect.CHANGED,
                after,
                over
                        ? List.of(
                                "It uses more than this quota already. Its instances keep running, and no more are added.")
                        : List.of());
    }

    public static Decision delete(Namespace namespace) {
        return Decision.of(
                new Changes().remove(namespace, EventType.NAMESPACE_DELETED, "Its quota is lifted."),
                Reply.Effect.DELETED,
                null,
                namespace.status().instances() == 0
                        ? List.of()
                        : List.of("Only the quota is gone. What runs in the namespace stays."));
    }

    public static List<Change> recount(Situation situation, String name) {
        Namespace.Status usage = situation.fleet().usage(name);
        return situation
                .fleet()
                .namespace(name)
                .filter(namespace -> !namespace.status().equals(usage))
                .map(namespace -> new Changes()
                        .save(new Namespace(namespace.metadata(), namespace.spec(), usage))
                        .list())
                .orElse(List.of());
    }

    /** How many more replicas the quota has room for. */
    static int allowance(Fleet fleet, Workload workload) {
        Namespace namespace = fleet.namespace(workload.metadata().namespace()).orElse(null);
        if (namespace == null) return Integer.MAX_VALUE;
        Resources left =
                limits(namespace).minus(used(fleet.usage(namespace.metadata().name())));
        Resources each = each(workload);
        long times = Integer.MAX_VALUE;
        for (int i = 0; i < each.size(); i++) {
            if (left.has(each.name(i))) times = Math.min(times, left.get(each.name(i)) / each.amount(i));
        }
        return (int) times;
    }

    /** Why all of the workload's replicas would not keep to the quota, counting only what it asks more of than before. */
    static Optional<String> breach(Situation situation, @Nullable Workload before, Workload workload) {
        Fleet fleet = situation.fleet();
        Namespace namespace = fleet.namespace(workload.metadata().namespace()).orElse(null);
        if (namespace == null) return Optional.empty();
        int had = before == null ? 0 : Roster.of(situation, before).wanted();
        int wanted = Roster.of(situation, workload).wanted();
        Resources limits = limits(namespace);
        Resources others = used(fleet.usage(namespace.metadata().name()));
        for (Instance instance : fleet.instancesOf(workload)) {
            if (instance.isPresent())
                others = others.minus(withInstances(instance.spec().resources(), 1));
        }
        Resources each = each(workload);
        for (int i = 0; i < each.size(); i++) {
            String counter = each.name(i);
            boolean asksMore = before == null
                    || (double) each.amount(i) * wanted > (double) each(before).get(counter) * had;
            long left = Math.max(0, limits.get(counter) - others.get(counter));
            if (limits.has(counter) && asksMore && left / each.amount(i) < wanted) {
                return Optional.of(
                        "The quota of namespace %s allows %s, and other workloads use %s, which leaves enough for %d of its %s."
                                .formatted(
                                        namespace.metadata().name(),
                                        words(counter, limits.get(counter)),
                                        words(counter, others.get(counter)),
                                        left / each.amount(i),
                                        Spelling.count(wanted, "replica")));
            }
        }
        return Optional.empty();
    }

    /** Why these workloads of one namespace would not keep to its quota together, counting only what they ask more of. */
    static Optional<String> jointBreach(Fleet fleet, List<Workload> workloads) {
        Namespace namespace = workloads.isEmpty()
                ? null
                : fleet.namespace(workloads.get(0).metadata().namespace()).orElse(null);
        if (namespace == null) return Optional.empty();
        var more = new TreeMap<String, Double>();
        for (Workload workload : workloads) {
            each(workload)
                    .asMap()
                    .forEach(
                            (counter, amount) -> more.merge(counter, (double) amount * workload.atOnce(), Double::sum));
            fleet.workload(workload.key())
                    .ifPresent(before -> each(before)
                            .asMap()
                            .forEach((counter, amount) ->
                                    more.merge(counter, -(double) amount * before.atOnce(), Double::sum)));
        }
        Resources limits = limits(namespace);
        Resources used = used(fleet.usage(namespace.metadata().name()));
        return more.entrySet().stream()
                .filter(asked -> limits.has(asked.getKey())
                        && asked.getValue() > Math.max(0, limits.get(asked.getKey()) - used.get(asked.getKey())))
                .findFirst()
                .map(asked -> "The quota of namespace %s allows %s, %s are in use, and it asks for %s more."
                        .formatted(
                                namespace.metadata().name(),
                                words(asked.getKey(), limits.get(asked.getKey())),
                                words(asked.getKey(), used.get(asked.getKey())),
                                words(asked.getKey(), (long) Math.min(
                                        asked.getValue(), 1e12 * (asked.getKey().equals(Resources.CPU) ? 1 : 1e6)))));
    }

    static String remedy() {
        return "Raise the quota, or ask for less.";
    }

    private static String words(String counter, long amount) {
        return counter.equals(INSTANCES) ? Spelling.count(amount, "instance") : Resources.describe(counter, amount);
    }

    private static Resources limits(Namespace namespace) {
        Namespace.Quota quota = namespace.spec().quota();
        return quota.instances() == null ? quota.counters() : withInstances(quota.counters(), quota.instances());
    }

    private static Resources used(Namespace.Status usage) {
        return withInstances(usage.used(), usage.instances());
    }

    private static Resources each(Workload workload) {
        return withInstances(workload.spec().resources().counters(), 1);
    }

    private static Resources withInstances(Resources resources, long instances) {
        return resources.plus(Resources.of(Map.of(INSTANCES, instances)));
    }
}
