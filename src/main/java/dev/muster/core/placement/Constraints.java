package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Feature;
import dev.muster.model.Location;
import dev.muster.model.Placement;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Taint;
import dev.muster.model.Where;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hard rules about which clusters a shape may use, whatever their room. */
public final class Constraints {
    private Constraints() {}

    /** The first rule that keeps a new instance off the cluster. */
    public static @Nullable Filter broken(Shape shape, Cluster cluster) {
        return check(shape, cluster, true);
    }

    /** The first rule that makes an instance which is there already move. */
    public static @Nullable Filter evicting(Shape shape, Cluster cluster) {
        return check(shape, cluster, false);
    }

    /** A process runs as the agent's user, and a pod with a service account acts on its cluster. */
    public static boolean lacksHostAccess(String namespace, RunKind kind, Cluster cluster) {
        return (kind == RunKind.PROCESS || cluster.spec().serviceAccount() != null) && !cluster.trusts(namespace);
    }

    public static boolean matches(Where where, Cluster cluster) {
        return outside(where, cluster) == null;
    }

    /** The fence around the places where these clusters are. */
    public static Fence fence(String by, Stream<Cluster> clusters, boolean inside, boolean evicts) {
        Set<String> values =
                clusters.map(cluster -> Position.valueOf(by, cluster)).collect(Collectors.toSet());
        return new Fence(by, values, inside, evicts && !values.isEmpty());
    }

    static boolean isRepelled(Placement placement, Cluster cluster, Taint.Effect effect) {
        for (Taint taint : cluster.spec().taints()) {
            if (taint.effect() == effect
                    && placement.tolerations().stream().noneMatch(toleration -> toleration.covers(taint))) return true;
        }
        return false;
    }

    private static @Nullable Filter check(Shape shape, Cluster cluster, boolean isNew) {
        Placement placement = shape.placement();
        if (!cluster.isOpenTo(shape.namespace())) return Filter.NAMESPACE;
        Filter outside = outside(placement.where(), cluster);
        if (outside != null) return outside;
        if (!placement.tiers().isEmpty()
                && Position.tierOf(placement, cluster) == placement.tiers().size()) return Filter.TIER;
        Placement.Near near = placement.near();
        if (near != null && near.withinKm() != null && !(Geography.distanceKm(near, cluster) <= near.withinKm()))
            return Filter.DISTANCE;
        Room room = cluster.status().room();
        if (isNew && room != null && !room.runs().contains(shape.runKind())) return Filter.RUN_KIND;
        if (lacksHostAccess(shape.namespace(), shape.runKind(), cluster)) return Filter.HOST_ACCESS;
        if (isRepelled(placement, cluster, Taint.Effect.NO_EXECUTE)
                || (isNew && isRepelled(placement, cluster, Taint.Effect.NO_SCHEDULE))) return Filter.TAINT;
        for (Fence fence : shape.fences()) {
            if ((isNew || fence.evicts()) && !fence.admits(cluster))
                return fence.inside() ? Filter.NOT_NEAR : Filter.TOO_NEAR;
        }
        if (!isNew) return null;
        if (cluster.status().isCordoned(null)) return Filter.CORDONED;
        for (Feature feature : shape.features()) {
            if (!cluster.status().supports(feature)) return Filter.UNSUPPORTED;
        }
        return null;
    }

    static @Nullable Filter outside(Where where, Cluster cluster) {
        ClusterSpec spec = cluster.spec();
        Location location = Objects.requireNonNullElse(spec.location(), Location.NOWHERE);
        if (misses(where.cluster(), cluster.metadata().name())) return Filter.CLUSTER;
        if (misses(where.region(), spec.region())) return Filter.REGION;
        if (!where.zone().isEmpty() && Collections.disjoint(where.zone(), spec.zones())) return Filter.ZONE;
        if (misses(where.country(), location.country())) return Filter.COUNTRY;
        if (misses(where.area(), location.area())) return Filter.AREA;
        if (misses(where.province(), location.province())) return Filter.PROVINCE;
        if (misses(where.city(), location.city())) return Filter.CITY;
        if (misses(where.operator(), spec.operator())) return Filter.OPERATOR;
        // By the name in the spec, so that a mapping of providers changes no placement.
        if (misses(where.provider(), spec.provider())) return Filter.PROVIDER;
        if (!where.labels().isEmpty()
                && !cluster.metadata()
                        .labels()
                        .entrySet()
                        .containsAll(where.labels().entrySet())) return Filter.LABELS;
        if (!where.anyLabel().isEmpty()
                && Collections.disjoint(
                        where.anyLabel(), cluster.metadata().labels().keySet())) return Filter.LABELS;
        return null;
    }

    private static boolean misses(List<String> allowed, @Nullable String value) {
        return !allowed.isEmpty() && (value == null || !allowed.contains(value));
    }
}
