package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Bytes;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.provider.cloud.Keeper;
import dev.muster.provider.cloud.Remembered;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The project's limits and its use of them, which is all that a member may know of a cloud's room. */
final class Quotas {
    private static final Logger LOG = LoggerFactory.getLogger(Quotas.class);
    /** Stands for storage without a limit, since a type that is absent would have no room. */
    private static final long MOST_GIB = 1 << 20;

    private final Project project;
    private final Remembered<List<JsonNode>> volumeTypes;
    private Map<String, Quota> lastStorage = Map.of();

    /** @param limit below zero if there is none */
    record Quota(long limit, long used) {
        /** As Neutron and Cinder write it. */
        static Quota of(JsonNode quota) {
            return new Quota(
                    quota.path("limit").asLong(-1),
                    Math.max(
                            0,
                            quota.path("used").asLong()
                                    + quota.path("in_use").asLong()
                                    + quota.path("reserved").asLong()));
        }

        @Nullable
        Long left() {
            return limit < 0 ? null : Math.max(0, limit - used);
        }

        Quota times(long unit) {
            return new Quota(limit * unit, used * unit);
        }
    }

    /** @param counters by the names that {@link Resources} gives them */
    record Reading(Map<String, Quota> counters, @Nullable Long machinesLeft) {
        Resources total() {
            return Resources.of(counters.entrySet().stream()
                    .filter(counter -> counter.getValue().limit() >= 0)
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, counter -> counter.getValue().limit())));
        }

        Resources used() {
            return Resources.of(counters.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, counter -> counter.getValue().used())));
        }
    }

    Quotas(Project project) {
        this.project = project;
        volumeTypes = new Remembered<>(() -> project.list(Service.CINDER, "/types", "volume_types"));
    }

    Future<Reading> read(Keystone.Token token) {
        String id = Project.encode(token.projectId());
        Future<JsonNode> nova = project.get(Service.NOVA, "/limits")
                .map(answer -> answer.part("limits").required("absolute"));
        Future<JsonNode> neutron = project.get(Service.NEUTRON, "/quotas/" + id + "/details")
                .map(answer -> answer.status() == Answer.FORBIDDEN || answer.status() == Answer.NOT_FOUND
                        ? answer.json()
                        : answer.part("quota"));
        Future<Map<String, Quota>> cinder =
                token.catalog().has(Service.CINDER) ? storage(id) : Future.succeededFuture(Map.of());
        return Future.all(nova, neutron, cinder).map(all -> {
            var counters = new HashMap<>(cinder.result());
            counters.put(
                    Resources.CPU,
                    quota(nova.result(), "maxTotalCores", "totalCoresUsed").times(1000));
            counters.put(
                    Resources.MEMORY,
                    quota(nova.result(), "maxTotalRAMSize", "totalRAMUsed").times(1 << 20));
            counters.put(Resources.EIPS, Quota.of(neutron.result().path("floatingip")));
            Quota machines = quota(nova.result(), "maxTotalInstances", "totalInstancesUsed");
            return new Reading(
                    counters,
                    leastLeft(machines, Quota.of(neutron.result().path("port"))).orElse(null));
        });
    }

    /** Most machines need no volume, so trouble with Cinder does not count against the cloud. */
    private Future<Map<String, Quota>> storage(String projectId) {
        return volumeTypes
                .get()
                .compose(types -> project.get(Service.CINDER, "/os-quota-sets/" + projectId + "?usage=true")
                        .map(answer -> lastStorage = storage(types, answer.part("quota_set"))))
                .otherwise(cause -> {
                    LOG.debug("Cinder's quotas cannot be read: {}", Keeper.words(cause));
                    return lastStorage;
                });
    }

    /** A type has room up to its own limit, and up to what is left of the limit that all types share. */
    private static Map<String, Quota> storage(List<JsonNode> types, JsonNode quotas) {
        var counters = new HashMap<String, Quota>();
        for (JsonNode listed : types) {
            String type = Named.of(listed).name();
            if (!Require.isName(type)) continue;
            Quota own = Quota.of(quotas.path("gigabytes_" + type));
            boolean mayMake = leastLeft(Quota.of(quotas.path("volumes")), Quota.of(quotas.path("volumes_" + type)))
                            .orElse(1L)
                    > 0;
            long left = mayMake
                    ? Math.min(
                            MOST_GIB,
                            leastLeft(own, Quota.of(quotas.path("gigabytes"))).orElse(MOST_GIB))
                    : 0;
            counters.put(Resources.STORAGE + type, new Quota(own.used() + left, own.used()).times(Bytes.GIB));
        }
        return counters;
    }

    private static Optional<Long> leastLeft(Quota one, Quota other) {
        return Stream.of(one, other)
                .flatMap(quota -> Stream.ofNullable(quota.left()))
                .min(Long::compare);
    }

    private static Quota quota(JsonNode limits, String limit, String used) {
        return new Quota(
                limits.path(limit).asLong(-1), Math.max(0, limits.path(used).asLong()));
    }
}
