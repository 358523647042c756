package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Flavor;
import dev.muster.model.Resources;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The flavors that the project may use.
 *
 * @param diskless the ids of those that have no system disk, and so boot from a volume
 */
record Flavors(List<Flavor> all, Set<String> diskless) {
    private static final String WITH_EXTRA_SPECS = "2.61";

    static Future<Flavors> find(Project project) {
        return project.list(
                        new Project.Call(Service.NOVA, HttpMethod.GET, "/flavors/detail", null, WITH_EXTRA_SPECS),
                        "flavors")
                .map(listed -> new Flavors(
                        listed.stream()
                                .filter(flavor ->
                                        !flavor.path("OS-FLV-DISABLED:disabled").asBoolean())
                                .map(Flavors::flavor)
                                .toList(),
                        listed.stream()
                                .filter(flavor -> flavor.path("disk").asLong() == 0)
                                .map(flavor -> Named.of(flavor).id())
                                .collect(Collectors.toSet())));
    }

    /** One with a GPU or a whole host costs far more than its size shows, so it must be asked for by name. */
    private static Flavor flavor(JsonNode flavor) {
        boolean special = flavor.path("extra_specs")
                .propertyStream()
                .anyMatch(spec -> spec.getKey().matches("(pci_passthrough|accel|resources[\\w-]*):.*"));
        Named named = Named.of(flavor);
        return new Flavor(
                named.id(),
                named.name(),
                Resources.of(
                        flavor.required("vcpus").asLong() * 1000,
                        flavor.required("ram").asLong() << 20),
                !special);
    }
}
