package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.CloudSpec;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where machines go: what a {@link CloudSpec} names or leaves out, as found in the cloud.
 *
 * @param externalNetworks those that floating IPs could come from; several if the spec would have to choose
 * @param securityGroups their ids
 */
record Site(String networkId, List<Named> externalNetworks, List<String> securityGroups) {
    /** Fails with a {@link CloudFault} if the spec names what is not there. */
    static Future<Site> find(Project project, CloudSpec spec) {
        return project.token().compose(token -> {
            Predicate<JsonNode> own = thing -> FloatingIps.belongsTo(thing, token.projectId());
            Future<List<JsonNode>> networks = project.list(Service.NEUTRON, "/networks", "networks");
            Future<List<String>> groups = groups(project, spec.securityGroups(), own);
            return Future.all(networks, groups, keyPair(project, spec.sshKeyName()), zone(project, spec.zone()))
                    .map(all -> {
                        String network = internal(networks.result(), spec.internalNetwork(), own)
                                .id();
                        return new Site(
                                network, external(networks.result(), spec.externalNetwork(), network), groups.result());
                    });
        });
    }

    /** Throws {@link CloudFault} unless there is exactly one. */
    String externalNetworkId() {
        if (externalNetworks.size() == 1) return externalNetworks.get(0).id();
        throw CloudFault.invalid(
                externalNetworks.isEmpty()
                        ? "The cloud has no external network that floating IPs could come from."
                        : "The cloud has several external networks. Set externalNetwork to one of: %s."
                                .formatted(Named.names(externalNetworks)));
    }

    /** Left out, it is the project's only one, or else the only one that is shared with it. */
    private static Named internal(List<JsonNode> networks, @Nullable String wanted, Predicate<JsonNode> own) {
        if (wanted != null) return pick("network", wanted, networks, own);
        Predicate<JsonNode> inner = network -> !isExternal(network);
        List<Named> found = firstOf(
                networks,
                List.of(
                        inner.and(own),
                        inner,
                        own.or(network -> network.path("shared").asBoolean())));
        if (found.size() == 1) return found.get(0);
        throw CloudFault.invalid(
                found.isEmpty()
                        ? "The project has no network for machines. Make one, with a subnet."
                        : "The project has several networks. Set internalNetwork to one of: %s."
                                .formatted(Named.names(found)));
    }

    private static List<Named> external(List<JsonNode> networks, @Nullable String wanted, String internal) {
        List<JsonNode> all = networks.stream().filter(Site::isExternal).toList();
        if (wanted != null) return List.of(pick("external network", wanted, all, any -> false));
        Predicate<JsonNode> other = network -> !Named.of(network).id().equals(internal);
        return firstOf(
                all, List.of(other.and(network -> network.path("is_default").asBoolean()), other));
    }

    private static Future<List<String>> groups(Project project, List<String> wanted, Predicate<JsonNode> own) {
        if (wanted.isEmpty()) return Future.succeededFuture(List.of());
        return project.list(
                        Service.NEUTRON,
                        "/security-groups?fields=id&fields=name&fields=project_id&fields=tenant_id",
                        "security_groups")
                .map(all -> wanted.stream()
                        .map(name -> pick("security group", name, all, own).id())
                        .distinct()
                        .toList());
    }

    private static Future<?> keyPair(Project project, @Nullable String wanted) {
        if (wanted == null) return Future.succeededFuture();
        return project.list(Service.NOVA, "/os-keypairs", "keypairs")
                .map(all -> Named.pick("key pair", wanted, byNameAlone(all, "/keypair/name")));
    }

    private static Future<?> zone(Project project, @Nullable String wanted) {
        if (wanted == null) return Future.succeededFuture();
        return project.list(Service.NOVA, "/os-availability-zone", "availabilityZoneInfo")
                .map(all -> Named.pick("availability zone", wanted, byNameAlone(all, "/zoneName")));
    }

    private static List<Named> byNameAlone(List<JsonNode> all, String pointer) {
        return all.stream()
                .map(thing -> thing.at(pointer).asText())
                .map(name -> new Named(name, name))
                .toList();
    }

    /** The project's own goes before another's of the same name. */
    private static Named pick(String kind, String wanted, List<JsonNode> all, Predicate<JsonNode> own) {
        return Named.pick(
                kind,
                wanted,
                firstOf(all, List.of(own.and(thing -> Named.of(thing).name().equals(wanted)), any -> true)));
    }

    /** Those that pass the first test that any passes. */
    private static List<Named> firstOf(List<JsonNode> all, List<Predicate<JsonNode>> tests) {
        return tests.stream()
                .map(test -> all.stream().filter(test).map(Named::of).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static boolean isExternal(JsonNode network) {
        return network.path("router:external").asBoolean();
    }
}
