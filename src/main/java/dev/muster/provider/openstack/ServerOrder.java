package dev.muster.provider.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Blueprint;
import dev.muster.model.Bytes;
import dev.muster.model.CloudSpec;
import dev.muster.model.MachineMark;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Gzip;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The one call that makes a server. Nova makes its port and volumes, and so removes them with it.
 *
 * @param onVolume whether its system disk is a volume
 */
record ServerOrder(Blueprint blueprint, CloudSpec spec, Site site, Image image, boolean onVolume) {
    private static final String WITH_VOLUME_TYPES = "2.67";
    private static final int LONGEST_USER_DATA = 65_535;
    private static final long LEAST_SYSTEM_VOLUME = 20 * Bytes.GIB;

    /** Throws {@link CloudFault}. */
    Project.Call call() {
        var server = JsonObject.of(
                "name", blueprint.name(),
                "flavorRef", blueprint.flavor().id(),
                "imageRef", onVolume ? "" : image.id(),
                "metadata", JsonObject.of(MachineMark.KEY, blueprint.mark().text()),
                "networks", JsonArray.of(JsonObject.of("uuid", site.networkId())));
        if (spec.sshKeyName() != null) server.put("key_name", spec.sshKeyName());
        if (spec.zone() != null) server.put("availability_zone", spec.zone());
        if (!site.securityGroups().isEmpty())
            server.put(
                    "security_groups",
                    site.securityGroups().stream()
                            .map(id -> JsonObject.of("name", id))
                            .toList());
        if (blueprint.userData() != null)
            server.put("user_data", encoded(blueprint.userData().text()));
        List<JsonObject> volumes = volumes();
        if (onVolume || !volumes.isEmpty())
            server.put(
                    "block_device_mapping_v2",
                    Stream.concat(Stream.of(systemDisk()), volumes.stream()).toList());
        return new Project.Call(
                Service.NOVA,
                HttpMethod.POST,
                "/servers",
                JsonObject.of("server", server),
                volumes.isEmpty() ? null : WITH_VOLUME_TYPES);
    }

    private JsonObject systemDisk() {
        JsonObject disk = onVolume
                ? volume(Math.max(LEAST_SYSTEM_VOLUME, image.leastDisk()))
                : JsonObject.of("destination_type", "local", "delete_on_termination", true);
        return disk.put("source_type", "image").put("uuid", image.id()).put("boot_index", 0);
    }

    private List<JsonObject> volumes() {
        return new TreeMap<>(blueprint.disks())
                .entrySet().stream()
                        .filter(disk -> disk.getValue() > 0)
                        .map(disk -> volume(disk.getValue())
                                .put("source_type", "blank")
                                .put("volume_type", disk.getKey())
                                .put("boot_index", -1))
                        .toList();
    }

    private static JsonObject volume(long bytes) {
        return JsonObject.of(
                "destination_type",
                "volume",
                "volume_size",
                (bytes + Bytes.GIB - 1) / Bytes.GIB,
                "delete_on_termination",
                true);
    }

    /** Compressed only if it must be, as cloud-init unpacks it and other readers may not. */
    private static String encoded(String userData) {
        byte[] plain = userData.getBytes(UTF_8);
        String text = Base64.getEncoder().encodeToString(plain);
        if (text.length() > LONGEST_USER_DATA) text = Gzip.base64(plain);
        if (text.length() <= LONGEST_USER_DATA) return text;
        throw CloudFault.invalid(
                "Its user data, variables and files take %d bytes when compressed and encoded, and Nova takes %d. Let the machine fetch what is large."
                        .formatted(text.length(), LONGEST_USER_DATA));
    }
}
