package dev.muster.model;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Muster knows of a cluster. Lifecycle, delivery and health are separate facts; the phase sums them up.
 *
 * @param provider the one in use, which a mapping can make differ from the spec's
 * @param drain present while the cluster is being deleted, and while it or a node is kept drained
 * @param homeScheduler absent while the cluster is detached
 * @param allocated the sum of Muster's reservations
 * @param twinOf the registration that this same cluster has already, under another name
 */
public record ClusterStatus(
        @Default("") String provider,
        boolean deleting,
        List<Cordon> cordons,
        @Nullable DrainProgress drain,
        @Default("{}") Delivery delivery,
        @Default("{}") Health health,
        @Nullable Room room,
        @Nullable String homeScheduler,
        @Nullable String homeDispatcher,
        @AlwaysShown @Default("{}") Resources allocated,
        @Default("0") int instances,
        @Nullable String twinOf,
        List<Stray> strays,
        @Nullable ProvisionStatus provision) {
    public static final ClusterStatus NEW = new ClusterStatus(
            "",
            false,
            List.of(),
            null,
            Delivery.NONE,
            Health.UNKNOWN,
            null,
            null,
            null,
            Resources.NONE,
            0,
            null,
            List.of(),
            null);

    public ClusterStatus {
        cordons = List.copyOf(cordons);
        strays = List.copyOf(strays);
    }

    public static ClusterStatus registered(String provider) {
        var next = NEW.new Draft();
        next.provider = provider;
        return next.done();
    }

    @Derived
    public ClusterPhase phase() {
        if (deleting) return ClusterPhase.DELETING;
        if (provision != null && !provision.built()) return ClusterPhase.PROVISIONING;
        if (health.state() == Health.State.DOWN) return ClusterPhase.DOWN;
        if (health.state() == Health.State.UNREACHABLE) return ClusterPhase.UNREACHABLE;
        if (twinOf != null || delivery.state() == Delivery.State.FAILED || health.state() == Health.State.UNWATCHABLE)
            return ClusterPhase.UNAVAILABLE;
        if (!delivery.everAccepted() || health.state() != Health.State.READY) return ClusterPhase.PENDING;
        return ClusterPhase.READY;
    }

    @Derived
    public String reason() {
        return switch (phase()) {
            case DELETING -> drain == null || drain.remaining() == 0 ? describeBuild() : drain.waitingFor();
            case PROVISIONING -> describeBuild();
            case DOWN, UNREACHABLE -> health.reason();
            case UNAVAILABLE ->
                twinOf != null
                        ? "It is the same cluster as %s, which is registered already. Delete one of the two."
                                .formatted(twinOf)
                        : delivery.state() == Delivery.State.FAILED ? delivery.error() : health.reason();
            case PENDING ->
                health.state() == Health.State.STARTING
                        ? health.reason()
                        : delivery.everAccepted()
                                ? "Waiting for its first health report."
                                : "Waiting for the collector to accept its profile.";
            case READY ->
                strays.isEmpty() && provision == null
                        ? describeCordons()
                        : Stream.of(describeBuild(), describeCordons(), strays.isEmpty() ? "" : describeStrays())
                                .filter(part -> !part.isEmpty())
                                .collect(Collectors.joining(" "));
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
            case UNKNOWN, STARTING, UNWATCHABLE -> "Unknown";
        };
        return List.of(
                new Condition(
                        "Registered",
                        deleting ? "False" : "True",
                        deleting ? "Deleting" : "Registered",
                        deleting ? reason() : ""),
                new Condition("ProfileDelivered", delivered, Spelling.of(delivery.state()), delivery.error()),
                new Condition("Healthy", healthy, Spelling.of(health.state()), health.reason()),
                new Condition(
                        "Cordoned",
                        isCordoned(null) ? "True" : "False",
                        isDraining(null) ? "Draining" : isCordoned(null) ? "Cordoned" : "Open",
                        describeCordons()));
    }

    /** Only a site behind a proxy has one. */
    @Derived
    public @Nullable Link link() {
        if (!provider.equals(Link.PROVIDER)) return null;
        return switch (health.state()) {
            case UNKNOWN, UNWATCHABLE -> Link.AUTHENTICATING;
            case STARTING -> Link.STARTING;
            case READY -> Link.ENABLED;
            case DOWN, UNREACHABLE -> Link.NOT_READY;
        };
    }

    /** Where nothing has been declared, it is left to the start to find out. A cluster that reports on itself is sent no secrets. */
    public boolean supports(Feature feature) {
        if (feature == Feature.SECRETS && provider.equals(ClusterReport.PROVIDER)) return false;
        return room == null || room.supports().contains(feature);
    }

    public String describeStrays() {
        return "It runs %s that Muster has no record of. See `muster strays`."
                .formatted(Spelling.count(strays.size(), "instance"));
    }

    /** Whether new instances are kept off this node; with no node, off the whole cluster. */
    public boolean isCordoned(@Nullable String node) {
        for (Cordon cordon : cordons) {
            if (cordon.covers(node)) return true;
        }
        return false;
    }

    /** Whether an instance on this node must leave. */
    public boolean isDraining(@Nullable String node) {
        for (Cordon cordon : cordons) {
            if (cordon.draining() && cordon.covers(node)) return true;
        }
        return deleting;
    }

    public boolean isBeingEmptied() {
        return deleting || (!cordons.isEmpty() && cordons.stream().anyMatch(Cordon::draining));
    }

    public ClusterStatus withLifecycle(boolean isDeleting, List<Cordon> newCordons) {
        var next = new Draft();
        next.deleting = isDeleting;
        next.cordons = newCordons;
        return next.done();
    }

    public ClusterStatus withDrain(@Nullable DrainProgress value) {
        var next = new Draft();
        next.drain = value;
        return next.done();
    }

    public ClusterStatus withDelivery(Delivery value) {
        var next = new Draft();
        next.delivery = value;
        return next.done();
    }

    public ClusterStatus withHealth(Health value) {
        var next = new Draft();
        next.health = value;
        return next.done();
    }

    public ClusterStatus withRoom(Room value) {
        var next = new Draft();
        next.room = value;
        return next.done();
    }

    public ClusterStatus withHomes(@Nullable String scheduler, String dispatcher) {
        var next = new Draft();
        next.homeScheduler = scheduler;
        next.homeDispatcher = dispatcher;
        return next.done();
    }

    public ClusterStatus withAllocation(Resources reserved, int count) {
        var next = new Draft();
        next.allocated = reserved;
        next.instances = count;
        return next.done();
    }

    public ClusterStatus withTwin(@Nullable String first) {
        var next = new Draft();
        next.twinOf = first;
        return next.done();
    }

    public ClusterStatus withStrays(List<Stray> value) {
        var next = new Draft();
        next.strays = value;
        return next.done();
    }

    public ClusterStatus withProvision(ProvisionStatus value) {
        var next = new Draft();
        next.provision = value;
        return next.done();
    }

    private String describeBuild() {
        if (provision == null) return "";
        boolean silent = provision.step() == ProvisionStatus.Step.WAITING_FOR_API
                && !health.reason().isEmpty();
        return provision.progress() + (silent ? " So far: " + health.reason() : "");
    }

    private String describeCordons() {
        if (cordons.isEmpty()) return "";
        String what = isCordoned(null)
                ? "Cordoned."
                : "Cordoned: "
                        + cordons.stream()
                                .map(cordon -> "node " + cordon.node())
                                .collect(Collectors.joining(", ")) + ".";
        if (drain == null) return what;
        return what + (drain.remaining() == 0 ? " Drained." : " " + drain.waitingFor());
    }

    /** A copy whose fields can be set, so that a wither names only those that it changes. */
    private final class Draft {
        private String provider = provider();
        private boolean deleting = deleting();
        private List<Cordon> cordons = cordons();
        private @Nullable DrainProgress drain = drain();
        private Delivery delivery = delivery();
        private Health health = health();
        private @Nullable Room room = room();
        private @Nullable String homeScheduler = homeScheduler();
        private @Nullable String homeDispatcher = homeDispatcher();
        private Resources allocated = allocated();
        private int instances = instances();
        private @Nullable String twinOf = twinOf();
        private List<Stray> strays = strays();
        private @Nullable ProvisionStatus provision = provision();

        ClusterStatus done() {
            return new ClusterStatus(
                    provider,
                    deleting,
                    cordons,
                    drain,
                    delivery,
                    health,
                    room,
                    homeScheduler,
                    homeDispatcher,
                    allocated,
                    instances,
                    twinOf,
                    strays,
                    provision);
        }
    }
}
