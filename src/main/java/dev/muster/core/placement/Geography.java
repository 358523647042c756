package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Location;
import dev.muster.model.Placement;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Distances and order on the globe. */
public final class Geography {
    private static final double EARTH_RADIUS_KM = 6371.0088;
    private static final int GRID = 1 << 16;

    private Geography() {}

    /** Along the great circle; NaN for a cluster without coordinates. */
    static double distanceKm(Placement.Near from, Cluster cluster) {
        Location to = cluster.spec().location();
        if (to == null || to.latitude() == null || to.longitude() == null) return Double.NaN;
        double north = Math.sin(Math.toRadians(to.latitude() - from.latitude()) / 2);
        double east = Math.sin(Math.toRadians(to.longitude() - from.longitude()) / 2);
        double chord = north * north
                + Math.cos(Math.toRadians(from.latitude())) * Math.cos(Math.toRadians(to.latitude())) * east * east;
        return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(chord)));
    }

    /** A text that sorts clusters near their neighbours: along a Hilbert curve, and without coordinates by place names. */
    public static String sortKey(Cluster cluster) {
        Location at = Objects.requireNonNullElse(cluster.spec().location(), Location.NOWHERE);
        String place = at.latitude() != null && at.longitude() != null
                ? Long.toHexString(1L << 32 | hilbert(cell(at.longitude(), 180), cell(at.latitude(), 90)))
                : Stream.of("~", at.country(), at.area(), cluster.spec().region(), at.province(), at.city())
                        .map(part -> part == null ? "" : part)
                        .collect(Collectors.joining("\t"));
        return place + "\t" + cluster.key();
    }

    private static int cell(double degrees, double most) {
        return (int) Math.min(GRID - 1, (degrees + most) / (2 * most) * GRID);
    }

    private static long hilbert(int column, int row) {
        long along = 0;
        int x = column;
        int y = row;
        for (int half = GRID / 2; half > 0; half /= 2) {
            int right = (x & half) == 0 ? 0 : 1;
            int up = (y & half) == 0 ? 0 : 1;
            along += (long) half * half * ((3 * right) ^ up);
            if (up == 0) {
                int turned = right == 1 ? GRID - 1 - y : y;
                y = right == 1 ? GRID - 1 - x : x;
                x = turned;
            }
        }
        return along;
    }
}
