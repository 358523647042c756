package dev.muster.core.workload;

import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Seat;
import dev.muster.model.Cluster;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Workload;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first and last steps of an instance's life, which several decisions share. */
final class Lifecycle {
    private static final int SUFFIX = 6;
    private static final int LONGEST_STEM = Require.MAX_NAME_LENGTH - SUFFIX - 8;

    /** For stopping several at once: the end of one may still change the one that is held on its room. */
    static final Comparator<Instance> HELD_LAST =
            Comparator.comparing(instance -> instance.phase() == InstancePhase.HELD);

    private Lifecycle() {}

    /**
     * Where a new instance goes.
     *
     * @param borrowed the part of the seat that is still its predecessor's
     */
    record Place(Cluster cluster, Seat seat, @Nullable Double score, Resources borrowed) {}

    static void create(Changes changes, Situation situation, Workload workload, Vacancy vacancy, Place place) {
        Cluster cluster = place.cluster();
        Seat seat = place.seat();
        int index = vacancy.index();
        InstanceStatus status = vacancy.held() || workload.gate().letsStart()
                ? vacancy.firstStatus(place.borrowed())
                : InstanceStatus.AWAITING_TURN;
        String workloadName = workload.metadata().name();
        Ref ref = name(situation, Kind.INSTANCE, workload, index);
        boolean keepsData = !workload.version(vacancy.version())
                .orElseThrow()
                .run()
                .volumes()
                .isEmpty();
        var spec = new InstanceSpec(
                workloadName,
                workload.uid(),
                index,
                vacancy.version(),
                cluster.metadata().name(),
                cluster.metadata().namespace(),
                cluster.uid(),
                seat.node(),
                seat.resources(),
                seat.ports(),
                place.score(),
                vacancy.original() == null
                        ? null
                        : vacancy.original().instance().uid(),
                keepsData ? VolumeCommands.claim(changes, situation, workload, index, cluster, seat.node()) : null);
        var instance = new Instance(
                new Metadata(
                        ref.name(),
                        ref.namespace(),
                        workload.metadata().labels(),
                        Map.of(),
                        ref.uid(),
                        1,
                        0,
                        situation.now()),
                spec,
                status);
        EventType type = status.phase() == InstancePhase.HELD ? EventType.INSTANCE_HELD : EventType.INSTANCE_SCHEDULED;
        changes.save(instance, type, "Placed on " + cluster.key() + vacancy.why() + ".");
    }

    /** For something new of one replica. */
    static Ref name(Situation situation, Kind kind, Workload workload, int index) {
        String name = workload.metadata().name();
        String stem = name.substring(0, Math.min(name.length(), LONGEST_STEM)) + "-" + index + "-";
        while (true) {
            String uid = situation.ids().next();
            var ref = new Ref(workload.metadata().namespace(), stem + uid.substring(0, SUFFIX), uid);
            if (situation.fleet().find(kind, ref.key()).isEmpty()) return ref;
        }
    }

    static void stop(Changes changes, Situation situation, Instance instance, String why) {
        if (instance.isDormant()) {
            end(
                    changes,
                    situation,
                    instance.withStatus(instance.status().moveTo(InstancePhase.STOPPED, "")),
                    EventType.INSTANCE_STOPPED,
                    "Dropped before it started: " + why + ".");
        } else {
            String reason = "Stopping: " + why + ".";
            changes.save(
                    instance.withStatus(instance.status().moveTo(InstancePhase.STOPPING, reason)),
                    EventType.INSTANCE_STOPPING,
                    reason);
        }
    }

    /** Passes over those that have been told to stop already. */
    static void stopAll(Changes changes, Situation situation, Stream<Instance> instances, String why) {
        instances
                .filter(instance -> !instance.isDismissed())
                .sorted(HELD_LAST)
                .forEach(instance -> stop(changes, situation, instance, why));
    }

    static void end(Changes changes, Situation situation, Instance instance, EventType type, String message) {
        changes.remove(instance, type, message);
        passRoomOn(changes, situation, instance);
    }

    /** A replacement that counts on its room takes it in the same step, before anyone else can. */
    static void passRoomOn(Changes changes, Situation situation, Instance instance) {
        situation
                .fleet()
                .borrowerFrom(instance)
                .ifPresent(heir -> changes.save(
                        heir.withStatus(InstanceStatus.held(heir.status().reason(), Resources.NONE)
                                .withHalt(heir.status().halt()))));
    }
}
