package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Muster knows of a cluster. Lifecycle, delivery and health are separate facts; the phase sums them up.
 *
 * @param provider the one in use, which a mapping can make differ from the spec's
 * @param blockedBy what a deletion waits for
 * @param homeScheduler absent while the cluster is detached
 * @param allocated the sum of Muster's reservations
 */
public record ClusterStatus(
        @Default("") String provider,
        boolean deleting,
        @Nullable String blockedBy,
        @Default("{}") Delivery delivery,
        @Default("{}") Health health,
        @Nullable Room room,
        @Nullable String homeScheduler,
        @Nullable String homeDispatcher,
        @AlwaysShown @Default("{}") Resources allocated,
        @Default("0") int instances) {
    public static final ClusterStatus NEW = registered("");

    public static ClusterStatus registered(String provider) {
        return new ClusterStatus(
                provider, false, null, Delivery.NONE, Health.UNKNOWN, null, null, null, Resources.NONE, 0);
    }

    @Derived
    public ClusterPhase phase() {
        if (deleting) return ClusterPhase.DELETING;
        if (health.state() == Health.State.DOWN) return ClusterPhase.DOWN;
        if (health.state() == Health.State.UNREACHABLE) return ClusterPhase.UNREACHABLE;
        if (delivery.state() == Delivery.State.FAILED || health.state() == Health.State.UNWATCHABLE)
            return ClusterPhase.UNAVAILABLE;
        if (!delivery.everAccepted() || health.state() == Health.State.UNKNOWN) return ClusterPhase.PENDING;
        return ClusterPhase.READY;
    }

    @Derived
    public String reason() {
        return switch (phase()) {
            case DELETING -> blockedBy == null ? "" : blockedBy;
            case DOWN, UNREACHABLE -> health.reason();
            case UNAVAILABLE -> delivery.state() == Delivery.State.FAILED ? delivery.error() : health.reason();
            case PENDING ->
                delivery.everAccepted()
                        ? "Waiting for its first health report."
                        : "Waiting for the collector to accept its profile.";
            case READY -> "";
        };
    }

    @Derived
    public List<Condition> conditions() {
        String delivered = switch (delivery.state()) {
            case ACCEPTED -> "True";
            case FAILED -> "False";
            case SENDING -> "Unknown";
        };
        String healthy = switch (health.state()) {
            case READY -> "True";
            case DOWN, UNREACHABLE -> "False";
            case UNKNOWN, UNWATCHABLE -> "Unknown";
        };
        return List.of(
                new Condition(
                        "Registered",
                        deleting ? "False" : "True",
                        deleting ? "Deleting" : "Registered",
                        deleting ? reason() : ""),
                new Condition("ProfileDelivered", delivered, Spelling.of(delivery.state()), delivery.error()),
                new Condition("Healthy", healthy, Spelling.of(health.state()), health.reason()));
    }

    public ClusterStatus deletingAfter(String blocker) {
        return new ClusterStatus(
                provider, true, blocker, delivery, health, room, homeScheduler, homeDispatcher, allocated, instances);
    }

    public ClusterStatus withDelivery(Delivery value) {
        return new ClusterStatus(
                provider,
                deleting,
                blockedBy,
                value,
                health,
                room,
                homeScheduler,
                homeDispatcher,
                allocated,
                instances);
    }

    public ClusterStatus withHealth(Health value) {
        return new ClusterStatus(
                provider,
                deleting,
                blockedBy,
                delivery,
                value,
                room,
                homeScheduler,
                homeDispatcher,
                allocated,
                instances);
    }

    public ClusterStatus withRoom(Room value) {
        return new ClusterStatus(
                provider,
                deleting,
                blockedBy,
                delivery,
                health,
                value,
                homeScheduler,
                homeDispatcher,
                allocated,
                instances);
    }

    public ClusterStatus withHomes(@Nullable String scheduler, String dispatcher) {
        return new ClusterStatus(
                provider, deleting, blockedBy, delivery, health, room, scheduler, dispatcher, allocated, instances);
    }

    public ClusterStatus withAllocation(Resources reserved, int count) {
        return new ClusterStatus(
                provider, deleting, blockedBy, delivery, health, room, homeScheduler, homeDispatcher, reserved, count);
    }
}
