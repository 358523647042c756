package dev.muster.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an administrator says about a cluster.
 *
 * @param price for one core and hour
 * @param heartbeat for a cluster that reports on itself: the silence after which it is unreachable
 * @param sharedWith other namespaces that may use it; {@code *} stands for all
 * @param hostAccess those of them that may run on its hosts themselves, or under an identity of the cluster's
 */
public record ClusterSpec(
        String provider,
        @Nullable String description,
        @Nullable String address,
        @Nullable Location location,
        @Nullable String region,
        List<String> zones,
        @Nullable String operator,
        @Nullable Double price,
        @Default("{}") Resources capacity,
        @Nullable FakeSpec fake,
        @Nullable Duration heartbeat,
        @Nullable String homeScheduler,
        @Nullable String homeDispatcher,
        List<String> sharedWith,
        List<String> hostAccess,
        List<Taint> taints,
        @Nullable String providerConfig,
        @Nullable KubernetesSpec kubernetes,
        @Nullable ProxySpec proxy,
        @Nullable NodeChoice nodeChoice,
        @Nullable CloudSpec cloud,
        @Nullable Provision provision) {

    /** Which of the nodes with room gets an instance. */
    public enum NodeChoice {
        ROUND_ROBIN,
        FIRST_FIT
    }

    public static final String EVERY_NAMESPACE = "*";

    public ClusterSpec {
        Require.name("provider", provider);
        if (price != null) Require.between("price", price, 0, 1e12);
        if (heartbeat != null) Require.atLeast("heartbeat", heartbeat, Duration.ofSeconds(1));
        if (providerConfig != null) Require.name("providerConfig", providerConfig);
        if (homeScheduler != null) Require.name("homeScheduler", homeScheduler);
        if (homeDispatcher != null) Require.name("homeDispatcher", homeDispatcher);
        requireNamespaces("sharedWith", sharedWith);
        requireNamespaces("hostAccess", hostAccess);
        Require.distinct("taints", taints, "key", taint -> taint.key() + ":" + Spelling.of(taint.effect()));
        zones = List.copyOf(zones);
        taints = List.copyOf(taints);
        sharedWith = List.copyOf(sharedWith);
        hostAccess = List.copyOf(hostAccess);
    }

    /** Of a cluster of which nothing else is said. */
    public static ClusterSpec of(String provider) {
        return new ClusterSpec(
                provider,
                null,
                null,
                null,
                null,
                List.of(),
                null,
                null,
                Resources.NONE,
                null,
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public ClusterSpec at(
            @Nullable String newAddress, @Nullable Location place, @Nullable String inRegion, List<String> inZones) {
        var next = new Draft();
        next.address = newAddress;
        next.location = place;
        next.region = inRegion;
        next.zones = inZones;
        return next.done();
    }

    public ClusterSpec offering(Resources room, @Nullable String byOperator, @Nullable Double atPrice) {
        var next = new Draft();
        next.capacity = room;
        next.operator = byOperator;
        next.price = atPrice;
        return next.done();
    }

    public ClusterSpec withHomes(@Nullable String scheduler, @Nullable String dispatcher) {
        var next = new Draft();
        next.homeScheduler = scheduler;
        next.homeDispatcher = dispatcher;
        return next.done();
    }

    public ClusterSpec simulatedAs(@Nullable FakeSpec simulated) {
        var next = new Draft();
        next.fake = simulated;
        return next.done();
    }

    public ClusterSpec toBuild(Provision order, @Nullable String describedAs) {
        var next = new Draft();
        next.provision = order;
        next.description = describedAs;
        return next.done();
    }

    /** The Kubernetes service account whose token each instance gets. */
    public @Nullable String serviceAccount() {
        return kubernetes == null ? null : kubernetes.serviceAccount();
    }

    private static void requireNamespaces(String field, List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            if (!names.get(i).equals(EVERY_NAMESPACE)) Require.name(field + "[" + i + "]", names.get(i));
        }
    }

    /** A cluster that Muster has built, as its provider is to see it. */
    ClusterSpec reachedAt(@Nullable String url, String config, @Nullable FakeSpec simulated) {
        var next = new Draft();
        next.address = url;
        next.fake = simulated;
        next.providerConfig = config;
        next.cloud = null;
        next.provision = null;
        return next.done();
    }

    /** A copy whose fields can be set, so that a wither names only those that it changes. */
    private final class Draft {
        private String provider = provider();
        private @Nullable String description = description();
        private @Nullable String address = address();
        private @Nullable Location location = location();
        private @Nullable String region = region();
        private List<String> zones = zones();
        private @Nullable String operator = operator();
        private @Nullable Double price = price();
        private Resources capacity = capacity();
        private @Nullable FakeSpec fake = fake();
        private @Nullable Duration heartbeat = heartbeat();
        private @Nullable String homeScheduler = homeScheduler();
        private @Nullable String homeDispatcher = homeDispatcher();
        private List<String> sharedWith = sharedWith();
        private List<String> hostAccess = hostAccess();
        private List<Taint> taints = taints();
        private @Nullable String providerConfig = providerConfig();
        private @Nullable KubernetesSpec kubernetes = kubernetes();
        private @Nullable ProxySpec proxy = proxy();
        private @Nullable NodeChoice nodeChoice = nodeChoice();
        private @Nullable CloudSpec cloud = cloud();
        private @Nullable Provision provision = provision();

        ClusterSpec done() {
            return new ClusterSpec(
                    provider,
                    description,
                    address,
                    location,
                    region,
                    zones,
                    operator,
                    price,
                    capacity,
                    fake,
                    heartbeat,
                    homeScheduler,
                    homeDispatcher,
                    sharedWith,
                    hostAccess,
                    taints,
                    providerConfig,
                    kubernetes,
                    proxy,
                    nodeChoice,
                    cloud,
                    provision);
        }
    }
}
