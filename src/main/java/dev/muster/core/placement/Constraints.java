package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Location;
import dev.muster.model.Room;
import dev.muster.model.Where;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hard rules about which clusters a shape may use, whatever their room. */
public final class Constraints {
    private static final Location NOWHERE = new Location(null, null, null, null, null, null);

    private Constraints() {}

    /** The first rule that the cluster breaks. */
    public static @Nullable Filter broken(Shape shape, Cluster cluster) {
        if (!isOpenTo(shape.namespace(), cluster)) return Filter.NAMESPACE;
        Filter outside = outside(shape.where(), cluster);
        if (outside != null) return outside;
        Room room = cluster.status().room();
        return room == null || room.runs().contains(shape.runKind()) ? null : Filter.RUN_KIND;
    }

    private static boolean isOpenTo(String namespace, Cluster cluster) {
        List<String> sharedWith = cluster.spec().sharedWith();
        return cluster.metadata().namespace().equals(namespace)
                || sharedWith.contains(namespace)
                || sharedWith.contains(ClusterSpec.EVERY_NAMESPACE);
    }

    private static @Nullable Filter outside(Where where, Cluster cluster) {
        ClusterSpec spec = cluster.spec();
        Location location = Objects.requireNonNullElse(spec.location(), NOWHERE);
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
        return null;
    }

    private static boolean misses(List<String> allowed, @Nullable String value) {
        return !allowed.isEmpty() && (value == null || !allowed.contains(value));
    }
}
