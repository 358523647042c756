package dev.muster.provider.vsphere;

import dev.muster.model.Blueprint;
import dev.muster.model.Bytes;
import dev.muster.model.Flavor;
import dev.muster.model.Resources;
import dev.muster.model.Stock;
import dev.muster.provider.CloudFault;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The room of a place, by the sizes of the machines in it. Measured use would change at every poll. */
record Headroom(Place place, List<Vm> machines) {
    /** Hosts are commonly run with more virtual CPUs than cores. Memory is never counted twice. */
    private static final long VCPUS_A_CORE = 4;

    Headroom {
        machines = List.copyOf(machines);
    }

    Stock stock(List<Flavor> flavors, String vcenter) {
        Resources total = Resources.of(0, 0);
        Resources free = Resources.of(0, 0);
        Map<Moref, Resources> loads = loadsBy("runtime.host");
        for (Entity host : place.hosts()) {
            total = total.plus(size(host));
            free = free.plus(size(host).minus(loads.getOrDefault(host.ref(), Resources.NONE)));
        }
        for (Entity pool : limitingPools()) {
            total = total.leastOf(limit(pool));
            free = free.leastOf(limit(pool).minus(loadIn(pool)));
        }
        for (Map.Entry<String, Entity> storage : place.storage().entrySet()) {
            String counter = Resources.STORAGE + storage.getKey();
            total = total.plus(Resources.of(Map.of(counter, wholeGib(storage.getValue(), Place.CAPACITY_BYTES))));
            free = free.plus(Resources.of(Map.of(counter, wholeGib(storage.getValue(), Place.FREE_BYTES))));
        }
        return new Stock(total, total.minus(free), null, flavors, false, "vsphere:" + vcenter + "/" + place.identity());
    }

    /**
     * The host with the most memory left, since a cluster without DRS picks none itself.
     *
     * @param coming the sizes of clones that are under way, by host
     */
    Entity hostFor(Blueprint blueprint, Map<Moref, Resources> coming) {
        Resources need = blueprint.flavor().size();
        List<Moref> datastores = blueprint.disks().keySet().stream()
                .map(type -> place.storage(type).ref())
                .toList();
        for (Entity pool : limitingPools()) {
            Resources left = limit(pool).minus(loadIn(pool));
            if (!need.leastOf(left).covers(need))
                throw new CloudFault(
                        CloudFault.Sort.FULL,
                        "The machine needs %s, and the limits of pool %s leave %s.".formatted(need, pool.name(), left));
        }
        Map<Moref, Resources> loads = loadsBy("runtime.host");
        Function<Entity, Resources> left = host -> size(host).minus(loads.getOrDefault(host.ref(), Resources.NONE));
        // A clone may be listed while it is under way. So those that are coming only spread the machines,
        // and refuse none.
        return place.hosts().stream()
                .filter(host -> host.links("datastore").containsAll(datastores))
                .filter(host -> host.number(Place.THREADS, 0) * 1000 >= need.get(Resources.CPU)
                        && left.apply(host).covers(need))
                .max(Comparator.comparingLong(host -> left.apply(host).get(Resources.MEMORY)
                        - coming.getOrDefault(host.ref(), Resources.NONE).get(Resources.MEMORY)))
                .orElseThrow(() -> new CloudFault(
                        CloudFault.Sort.FULL,
                        "No host that is in service, with the machine's datastores and network, has %s left."
                                .formatted(need)));
    }

    /** The root pool's limits only repeat what the hosts have. */
    private List<Entity> limitingPools() {
        return place.pools().subList(0, place.pools().size() - 1);
    }

    /** It has only the counters that are limited. */
    private Resources limit(Entity pool) {
        var limits = new HashMap<String, Long>();
        long coreMhz = place.hosts().stream()
                .mapToLong(host -> host.number(Place.MHZ, 0))
                .max()
                .orElse(0);
        long mhz = pool.number(Place.LIMIT_MHZ, -1);
        long mib = pool.number(Place.LIMIT_MIB, -1);
        if (mhz >= 0 && coreMhz > 0) limits.put(Resources.CPU, mhz * VCPUS_A_CORE / coreMhz * 1000);
        if (mib >= 0) limits.put(Resources.MEMORY, mib * Bytes.MIB);
        return Resources.of(limits);
    }

    private Resources loadIn(Entity pool) {
        return loadsBy("resourcePool").entrySet().stream()
                .filter(load -> place.tree()
                        .get(load.getKey())
                        .filter(own -> place.tree().holds(pool.ref(), own))
                        .isPresent())
                .map(Map.Entry::getValue)
                .reduce(Resources.NONE, Resources::plus);
    }

    private Map<Moref, Resources> loadsBy(String link) {
        var loads = new HashMap<Moref, Resources>();
        machines.forEach(
                vm -> vm.entity().link(link).ifPresent(holder -> loads.merge(holder, vm.load(), Resources::plus)));
        return loads;
    }

    private static Resources size(Entity host) {
        return Resources.of(host.number(Place.CORES, 0) * VCPUS_A_CORE * 1000, host.number(Place.MEMORY_BYTES, 0));
    }

    private static long wholeGib(Entity datastore, String path) {
        return Math.max(0, datastore.number(path, 0)) / Bytes.GIB * Bytes.GIB;
    }
}
