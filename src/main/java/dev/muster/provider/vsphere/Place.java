package dev.muster.provider.vsphere;

import dev.muster.model.Require;
import dev.muster.model.Spelling;
import dev.muster.provider.CloudFault;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the account's machines go, as it now is.
 *
 * @param hosts those that take machines, and have the account's datastore and network
 * @param pools the account's, and those that hold it; the last is the root
 * @param datastores those that are in service on these hosts
 * @param datastore the one that the account names
 * @param network the one that the account names
 */
record Place(
        Tree tree,
        Entity datacenter,
        String identity,
        List<Entity> hosts,
        List<Entity> pools,
        List<Entity> datastores,
        @Nullable Entity datastore,
        @Nullable Entity network) {
    static final String CORES = "summary.hardware.numCpuCores";
    static final String THREADS = "summary.hardware.numCpuThreads";
    static final String MHZ = "summary.hardware.cpuMhz";
    static final String MEMORY_BYTES = "summary.hardware.memorySize";
    static final String LIMIT_MHZ = "config.cpuAllocation.limit";
    static final String LIMIT_MIB = "config.memoryAllocation.limit";
    static final String CAPACITY_BYTES = "summary.capacity";
    static final String FREE_BYTES = "summary.freeSpace";

    Place {
        hosts = List.copyOf(hosts);
        pools = List.copyOf(pools);
        datastores = List.copyOf(datastores);
    }

    Moref folder() {
        return datacenter
                .link("vmFolder")
                .orElseThrow(() -> new CloudFault(
                        CloudFault.Sort.DENIED,
                        "The user may not read datacenter %s. Give it a role there.".formatted(datacenter.name())));
    }

    /** Only a template is ever cloned, so that no workload gets a copy of somebody's machine. The datacenter's own come first. */
    Entity template(List<Vm> all, String image) {
        List<Entity> templates =
                all.stream().filter(Vm::isTemplate).map(Vm::entity).toList();
        List<Entity> near = templates.stream()
                .filter(each -> tree.holds(datacenter.ref(), each) && tree.isCalled(each, image))
                .toList();
        return tree.pick(near.isEmpty() ? templates : near, image, "template", "the image");
    }

    /** By type of storage, which is the datastore's name, made fit for a counter where it is not. */
    Map<String, Entity> storage() {
        var types = new TreeMap<String, Entity>();
        for (Entity each : datastores) {
            if (Require.isName(each.name())) types.put(each.name(), each);
            else types.putIfAbsent(Spelling.hostName(each.name(), 63), each);
        }
        return types;
    }

    Entity storage(String type) {
        Entity found = storage().get(type);
        if (found == null)
            throw CloudFault.invalid("No datastore is in service as storage %s. There are: %s."
                    .formatted(type, String.join(", ", storage().keySet())));
        return found;
    }

    /** The one that is named, else the template's if the host has it, else the host's with the most space. */
    Moref datastoreFor(Entity host, Entity template) {
        if (datastore != null) return datastore.ref();
        return datastores.stream()
                .filter(each -> host.links("datastore").contains(each.ref()))
                .max(Comparator.comparing(
                                (Entity each) -> template.links("datastore").contains(each.ref()))
                        .thenComparingLong(each -> each.number(FREE_BYTES, 0)))
                .orElseThrow(() -> new CloudFault(
                        CloudFault.Sort.FULL, "Host %s has no datastore in service.".formatted(host.name())))
                .ref();
    }
}
