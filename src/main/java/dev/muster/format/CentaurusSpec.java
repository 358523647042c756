package dev.muster.format;

import dev.muster.model.Bytes;
import dev.muster.model.Capacity;
import dev.muster.model.ClusterReport;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Cpu;
import dev.muster.model.Default;
import dev.muster.model.Location;
import dev.muster.model.Require;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A cluster as Centaurus files describe it. CPU is in cores; memory and storage are in GiB. Empty text stands for none.
 *
 * @param clusterIpAddress the protocol's name for {@code ipAddress}, as {@code flavor} is for {@code flavors}
 */
record CentaurusSpec(
        @Default("") String ipAddress,
        @Default("") String clusterIpAddress,
        @Default("{}") GeoLocation geoLocation,
        @Default("{}") Region region,
        @Default("{}") Operator operator,
        List<Flavor> flavors,
        List<Flavor> flavor,
        List<Storage> storage,
        @Nullable Long eipCapacity,
        @Nullable Cpu cpuCapacity,
        @Nullable Double memCapacity,
        @Nullable Double serverPrice,
        @Default("") String homeScheduler,
        @Default("") String homeDispatcher) {
    private static final long MOST = 1_000_000_000_000L;
    private static final double MOST_GIB = 1 << 30;

    record GeoLocation(
            @Default("") String city,
            @Default("") String province,
            @Default("") String area,
            @Default("") String country) {}

    record Region(@Default("") String region, List<String> availabilityZone) {}

    record Operator(@Default("") String operator) {}

    record Flavor(String flavorId, @Default("0") long totalCapacity) {
        Flavor {
            flavorId = flavorName("flavorId", flavorId);
            Require.between("totalCapacity", totalCapacity, 0, MOST);
        }
    }

    record Storage(String typeId, @Default("0") double storageCapacity) {
        Storage {
            Require.name("typeId", typeId);
            Require.between("storageCapacity", storageCapacity, 0, MOST_GIB);
        }
    }

    CentaurusSpec {
        Require.that(
                ipAddress.isEmpty() || clusterIpAddress.isEmpty(),
                "clusterIpAddress",
                "is another name for ipaddress; keep one");
        Require.that(flavors.isEmpty() || flavor.isEmpty(), "flavor", "is another name for flavors; keep one");
        Require.distinct("flavors", flavors, "flavorid", Flavor::flavorId);
        Require.distinct("flavor", flavor, "flavorid", Flavor::flavorId);
        Require.distinct("storage", storage, "typeid", Storage::typeId);
        Require.between("flavors", flavors.size() + flavor.size(), 0, MapCodec.MOST_KEYS);
        Require.between("storage", storage.size(), 0, MapCodec.MOST_KEYS);
        if (eipCapacity != null) Require.between("eipCapacity", eipCapacity, 0, MOST);
        if (memCapacity != null) Require.between("memCapacity", memCapacity, 0, MOST_GIB);
        if (serverPrice != null) Require.between("serverPrice", serverPrice, 0, 1e12);
        if (!homeScheduler.isEmpty()) Require.name("homeScheduler", homeScheduler);
        if (!homeDispatcher.isEmpty()) Require.name("homeDispatcher", homeDispatcher);
    }

    ClusterSpec toSpec() {
        var location = new Location(
                given(geoLocation.city()),
                given(geoLocation.province()),
                given(geoLocation.area()),
                given(geoLocation.country()),
                null,
                null);
        var capacity = new Capacity(
                cpuCapacity,
                memCapacity == null ? null : gibibytes(memCapacity),
                eipCapacity,
                storage.stream().collect(Collectors.toMap(Storage::typeId, disk -> gibibytes(disk.storageCapacity()))),
                (flavors.isEmpty() ? flavor : flavors)
                        .stream().collect(Collectors.toMap(Flavor::flavorId, Flavor::totalCapacity)),
                Map.of());
        return ClusterSpec.of(ClusterReport.PROVIDER)
                .at(
                        given(ipAddress.isEmpty() ? clusterIpAddress : ipAddress),
                        location.equals(Location.NOWHERE) ? null : location,
                        given(region.region()),
                        region.availabilityZone().stream()
                                .filter(zone -> !zone.isEmpty())
                                .toList())
                .offering(capacity.counters(), given(operator.operator()), serverPrice)
                .withHomes(given(homeScheduler), given(homeDispatcher));
    }

    /** An id may be a number, and some JSON writers give every number a fraction. */
    static String flavorName(String field, String id) {
        String name = id.replaceFirst("^([0-9]++)\\.0++$", "$1");
        Require.name(field, name);
        return name;
    }

    private static @Nullable String given(String text) {
        return text.isEmpty() ? null : text;
    }

    private static Bytes gibibytes(double count) {
        return new Bytes((long) Math.ceil(count * Bytes.GIB));
    }
}
