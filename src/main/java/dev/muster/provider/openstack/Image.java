package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Bytes;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;

/**
 * An image that machines can boot from.
 *
 * @param leastDisk in bytes, as far as Glance knows
 */
record Image(String id, long leastDisk) {
    private static final String UUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    /** It is looked up each time, since a name passes to a newer image. */
    static Future<Image> find(Project project, String nameOrId) {
        if (!nameOrId.matches(UUID)) return byName(project, nameOrId);
        return project.get(Service.GLANCE, "/images/" + nameOrId)
                .compose(answer -> answer.status() == Answer.NOT_FOUND
                        ? byName(project, nameOrId)
                        : Future.succeededFuture(of(nameOrId, answer.ok().json())));
    }

    private static Future<Image> byName(Project project, String name) {
        return project.list(Service.GLANCE, "/images?name=" + Project.encode(name), "images")
                .map(all -> {
                    List<JsonNode> named = all.stream()
                            .filter(image -> Named.of(image).name().equals(name))
                            .toList();
                    if (named.isEmpty())
                        throw CloudFault.invalid(
                                "The cloud has no image %s. `openstack image list` shows those that the project may use."
                                        .formatted(name));
                    List<JsonNode> active =
                            named.stream().filter(Image::isActive).toList();
                    if (active.isEmpty()) return of(name, named.get(0));
                    Named only = Named.pick(
                            "image", name, active.stream().map(Named::of).toList());
                    return of(only.name(), active.get(0));
                });
    }

    private static Image of(String name, JsonNode image) {
        if (!isActive(image))
            throw CloudFault.invalid("Image %s is %s, and only an active one can be used."
                    .formatted(name, image.path("status").asText("of unknown status")));
        long size =
                Math.max(image.path("size").asLong(), image.path("virtual_size").asLong());
        return new Image(
                image.required("id").asText(),
                Math.max(size, image.path("min_disk").asLong() * Bytes.GIB));
    }

    private static boolean isActive(JsonNode image) {
        return image.path("status").asText().equals("active");
    }
}
