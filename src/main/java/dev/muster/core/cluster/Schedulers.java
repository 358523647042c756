package dev.muster.core.cluster;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds, changes and removes schedulers, and notes whether they answer. Their pools follow by themselves. */
public final class Schedulers {
    private static final String BUILT_IN_PREFIX = "scheduler-";

    private Schedulers() {}

    /** The scheduler of a new installation. */
    public static Scheduler first(Situation situation) {
        return builtIn(situation, BUILT_IN_PREFIX + 1);
    }

    /** Where an operator has left no built-in scheduler, none is added. */
    public static List<Change> forMembers(Situation situation, int members) {
        long builtIn = situation.fleet().schedulers().stream()
                .filter(scheduler -> scheduler.spec().address() == null)
                .count();
        var changes = new Changes();
        IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> BUILT_IN_PREFIX + number)
                .filter(name -> situation.fleet().scheduler(name).isEmpty())
                .limit(builtIn == 0 ? 0 : Math.max(0, members - builtIn))
                .forEach(name -> changes.save(
                        builtIn(situation, name),
                        EventType.SCHEDULER_CREATED,
                        "Built in, so that each member has one."));
        return changes.list();
    }

    private static Scheduler builtIn(Situation situation, String name) {
        var spec = new Scheduler.Spec(null, null);
        return new Scheduler(
                Metadata.of(Key.global(name), Map.of()).created(situation.ids().next(), situation.now()),
                spec,
                firstStatus(spec, 0));
    }

    public static Decision put(Situation situation, Scheduler wanted) {
        Scheduler current =
                situation.fleet().scheduler(wanted.metadata().name()).orElse(null);
        if (current == null) {
            var made = new Scheduler(
                    wanted.metadata().created(situation.ids().next(), situation.now()),
                    wanted.spec(),
                    firstStatus(wanted.spec(), 0));
            return Decision.created(made, EventType.SCHEDULER_CREATED, describe(made));
        }
        boolean specChanged = !current.spec().equals(wanted.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(wanted.metadata()))
            return Decision.unchanged(current);
        boolean moved = !Objects.equals(current.spec().address(), wanted.spec().address());
        var changed = new Scheduler(
                current.metadata().changedTo(wanted.metadata(), specChanged),
                wanted.spec(),
                moved ? firstStatus(wanted.spec(), current.status().clusters()) : current.status());
        return Decision.changed(changed, EventType.SCHEDULER_CHANGED, describe(changed));
    }

    public static Decision delete(Situation situation, Scheduler scheduler) {
        if (situation.fleet().schedulers().size() == 1) {
            return Decision.conflict(
                    "Scheduler %s is the only one, and nothing could be placed without it.".formatted(scheduler.key()),
                    "Add another scheduler first.");
        }
        return Decision.deleted(scheduler, EventType.SCHEDULER_DELETED, "Deleted; the others share its pool.");
    }

    /** News of a call to an address; with no error, it was answered. */
    public static List<Change> called(Situation situation, String name, HostPort address, @Nullable String error) {
        Scheduler scheduler = situation
                .fleet()
                .scheduler(name)
                .filter(found -> address.equals(found.spec().address()))
                .orElse(null);
        Scheduler.Phase phase = error == null ? Scheduler.Phase.READY : Scheduler.Phase.UNREACHABLE;
        if (scheduler == null || scheduler.phase() == phase) return List.of();
        Scheduler changed = scheduler.withStatus(new Scheduler.Status(
                phase, Objects.requireNonNullElse(error, ""), scheduler.status().clusters()));
        var changes = new Changes();
        if (error == null)
            changes.save(changed, EventType.SCHEDULER_READY, "It answers, and takes its share of the clusters.");
        else changes.save(changed, EventType.SCHEDULER_UNREACHABLE, "Its pool goes to the others: " + error);
        return changes.list();
    }

    public static List<Change> recount(Situation situation) {
        var changes = new Changes();
        for (Scheduler scheduler : situation.fleet().schedulers()) {
            Scheduler.Status status = scheduler.status();
            int size = situation.homes().poolSize(scheduler.metadata().name());
            if (size != status.clusters())
                changes.save(scheduler.withStatus(new Scheduler.Status(status.phase(), status.reason(), size)));
        }
        return changes.list();
    }

    private static Scheduler.Status firstStatus(Scheduler.Spec spec, int clusters) {
        return spec.address() == null
                ? new Scheduler.Status(Scheduler.Phase.READY, "", clusters)
                : new Scheduler.Status(Scheduler.Phase.PENDING, "Waiting for its first answer.", clusters);
    }

    private static String describe(Scheduler scheduler) {
        return scheduler.spec().address() == null
                ? "Built in."
                : "At " + scheduler.spec().address() + ".";
    }
}
