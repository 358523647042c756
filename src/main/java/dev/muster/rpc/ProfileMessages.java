package dev.muster.rpc;

import static dev.muster.rpc.AgentRuns.orNull;

import dev.muster.format.Json;
import dev.muster.model.Bytes;
import dev.muster.model.ClusterSpec;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Location;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.proto.centaurus.ClusterProfile.ClusterSpecInfo;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A {@link Profile} to and from the {@code ClusterProfile} message. Reading throws {@link InvalidField}. */
public final class ProfileMessages {
    /** The revision of a profile from a foreign controller, which numbers none. */
    public static final long UNNUMBERED = 0;

    private static final String EXTERNAL = "external";

    private ProfileMessages() {}

    public static ClusterProfile write(Profile profile) {
        return ClusterProfile.newBuilder()
                .setClusterNameSpace(profile.cluster().namespace())
                .setClusterName(profile.cluster().name())
                .setClusterSpec(infoOf(profile.spec()))
                .setClusterStatus(profile.removed() ? "Deleted" : "Created")
                .setProvider(profile.provider())
                .setUid(profile.cluster().uid())
                .setRevision(profile.revision())
                .setSpec(Json.store(profile.spec()))
                .build();
    }

    public static boolean hasOwnFields(ClusterProfile message) {
        return !message.getProvider().isEmpty()
                || !message.getUid().isEmpty()
                || message.getRevision() != UNNUMBERED
                || !message.getSpec().isEmpty();
    }

    /** A profile that names no provider gets {@code external}, or what the settings map that to. */
    public static Profile read(ClusterProfile message, Settings.Providers providers) {
        return read(
                message,
                message.getSpec().isEmpty() ? specOf(message.getClusterSpec()) : specOf(message.getSpec()),
                providers);
    }

    static Profile read(ClusterProfile message, ClusterSpec spec, Settings.Providers providers) {
        Key key = keyOf(message.getClusterNameSpace(), message.getClusterName());
        Require.name("ClusterNameSpace", key.namespace());
        Require.name("ClusterName", key.name());
        Require.between("Revision", message.getRevision(), 0, Long.MAX_VALUE);
        String uid = message.getUid().isEmpty()
                ? UUID.nameUUIDFromBytes(key.toString().getBytes(StandardCharsets.UTF_8))
                        .toString()
                : message.getUid();
        Require.name("Uid", uid);
        String provider = message.getProvider().isEmpty()
                ? providers.map().getOrDefault(spec.provider(), spec.provider())
                : message.getProvider();
        Require.name("Provider", provider);
        return new Profile(
                new Ref(key.namespace(), key.name(), uid),
                message.getRevision(),
                provider,
                spec,
                isRemoval(message.getClusterStatus()));
    }

    static Key keyOf(String namespace, String name) {
        return new Key(namespace.isEmpty() ? Key.DEFAULT_NAMESPACE : namespace, name);
    }

    private static boolean isRemoval(String status) {
        return switch (status.toLowerCase(Locale.ROOT)) {
            case "created", "updated", "ready", "" -> false;
            case "deleted" -> true;
            default ->
                throw new InvalidField(
                        "ClusterStatus", "must be Created, Updated, ready, Deleted or empty, was \"" + status + "\"");
        };
    }

    private static ClusterSpecInfo infoOf(ClusterSpec spec) {
        Resources capacity = spec.capacity();
        var info = ClusterSpecInfo.newBuilder()
                .setClusterIpAddress(orEmpty(spec.address()))
                .setEipCapacity(capacity.get(Resources.EIPS))
                .setCPUCapacity(capacity.get(Resources.CPU) / 1000)
                .setMemCapacity(capacity.get(Resources.MEMORY) / Bytes.GIB)
                .setServerPrice(spec.price() == null ? 0 : Math.round(spec.price()))
                .setHomeScheduler(orEmpty(spec.homeScheduler()))
                .setHomeDispatcher(orEmpty(spec.homeDispatcher()));
        // These three are always present, so that a collector may read through them without looking first.
        var place = info.getGeoLocationBuilder();
        info.getRegionBuilder()
                .setRegion(orEmpty(spec.region()))
                .setAvailabilityZone(spec.zones().isEmpty() ? "" : spec.zones().get(0));
        info.getOperatorBuilder().setOperator(orEmpty(spec.operator()));
        Location location = spec.location();
        if (location != null) {
            place.setCity(orEmpty(location.city()))
                    .setProvince(orEmpty(location.province()))
                    .setArea(orEmpty(location.area()))
                    .setCountry(orEmpty(location.country()));
        }
        for (int i = 0; i < capacity.size(); i++) {
            String counter = capacity.name(i);
            if (counter.startsWith(Resources.FLAVOR)) {
                info.addFlavorBuilder()
                        .setFlavorID(counter.substring(Resources.FLAVOR.length()))
                        .setTotalCapacity(capacity.amount(i));
            } else if (counter.startsWith(Resources.STORAGE)) {
                info.addStorageBuilder()
                        .setTypeID(counter.substring(Resources.STORAGE.length()))
                        .setStorageCapacity(capacity.amount(i) / Bytes.GIB);
            }
        }
        return info.build();
    }

    private static ClusterSpec specOf(String json) {
        try {
            return Json.read(json, ClusterSpec.class);
        } catch (RuntimeException unreadable) {
            throw new InvalidField("Spec", "is not a cluster's spec in JSON: " + unreadable.getMessage());
        }
    }

    private static ClusterSpec specOf(ClusterSpecInfo info) {
        var place = info.getGeoLocation();
        String zone = info.getRegion().getAvailabilityZone();
        Location location = place.getSerializedSize() == 0
                ? null
                : new Location(
                        orNull(place.getCity()),
                        orNull(place.getProvince()),
                        orNull(place.getArea()),
                        orNull(place.getCountry()),
                        null,
                        null);
        return ClusterSpec.of(EXTERNAL)
                .at(
                        orNull(info.getClusterIpAddress()),
                        location,
                        orNull(info.getRegion().getRegion()),
                        zone.isEmpty() ? List.of() : List.of(zone))
                .offering(
                        capacityOf(info),
                        orNull(info.getOperator().getOperator()),
                        info.getServerPrice() == 0 ? null : Double.valueOf((double) info.getServerPrice()))
                .withHomes(orNull(info.getHomeScheduler()), orNull(info.getHomeDispatcher()));
    }

    /** The message cannot tell zero from absent, so a zero says nothing. */
    private static Resources capacityOf(ClusterSpecInfo info) {
        var counters = new HashMap<String, Long>();
        counters.put(Resources.CPU, amount("CPUCapacity", info.getCPUCapacity()) * 1000);
        counters.put(Resources.MEMORY, amount("MemCapacity", info.getMemCapacity()) * Bytes.GIB);
        counters.put(Resources.EIPS, amount("EipCapacity", info.getEipCapacity()));
        for (var flavor : info.getFlavorList()) {
            Require.name("FlavorID", flavor.getFlavorID());
            counters.put(Resources.FLAVOR + flavor.getFlavorID(), amount("TotalCapacity", flavor.getTotalCapacity()));
        }
        for (var storage : info.getStorageList()) {
            Require.name("TypeID", storage.getTypeID());
            counters.put(
                    Resources.STORAGE + storage.getTypeID(),
                    amount("StorageCapacity", storage.getStorageCapacity()) * Bytes.GIB);
        }
        return Resources.of(counters).withoutZeros();
    }

    private static long amount(String field, long value) {
        Require.between(field, value, 0, 1_000_000_000);
        return value;
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }
}
