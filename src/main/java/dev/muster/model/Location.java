package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** Where on earth a cluster is. */
public record Location(
        @Nullable String city,
        @Nullable String province,
        @Nullable String area,
        @Nullable String country,
        @Nullable Double latitude,
        @Nullable Double longitude) {
    public static final Location NOWHERE = new Location(null, null, null, null, null, null);

    public Location {
        if (latitude != null) Require.between("latitude", latitude, -90, 90);
        if (longitude != null) Require.between("longitude", longitude, -180, 180);
        Require.that(latitude != null || longitude == null, "latitude", "is required when longitude is given");
        Require.that(longitude != null || latitude == null, "longitude", "is required when latitude is given");
    }
}
