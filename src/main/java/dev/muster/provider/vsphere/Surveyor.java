package dev.muster.provider.vsphere;

import dev.muster.model.CloudLogins;
import dev.muster.model.CloudSpec;
import dev.muster.model.Settings;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Place} that an account names. Names are remembered for a while; states and figures are read each time. */
final class Surveyor {
    private static final String CLUSTER = "ClusterComputeResource";
    private static final String LONE_HOST = "ComputeResource";
    private static final String HOST = "HostSystem";
    private static final String POOL = "ResourcePool";
    private static final String PORT_GROUP = "DistributedVirtualPortgroup";
    private static final Inventory.Wanted[] FIGURES = {
        new Inventory.Wanted(
                HOST,
                "name",
                "runtime.connectionState",
                "runtime.inMaintenanceMode",
                "datastore",
                "network",
                Place.CORES,
                Place.THREADS,
                Place.MHZ,
                Place.MEMORY_BYTES),
        new Inventory.Wanted(POOL, "name", Place.LIMIT_MHZ, Place.LIMIT_MIB)
    };
    private static final Inventory.Wanted[] ATTACHMENTS = {
        new Inventory.Wanted(
                "Datastore",
                "name",
                "summary.accessible",
                "summary.maintenanceMode",
                Place.CAPACITY_BYTES,
                Place.FREE_BYTES),
        new Inventory.Wanted("Network", "name"),
        new Inventory.Wanted(PORT_GROUP, "key", "config.distributedVirtualSwitch"),
        new Inventory.Wanted("OpaqueNetwork", "summary")
    };

    private final Inventory inventory;
    private final CloudLogins.Vsphere names;
    private final CloudSpec spec;
    private final Duration fresh;
    private @Nullable Future<Tree> tree;
    private long readAt;

    /** The scope is a host, or what holds hosts. */
    private record Names(Tree tree, Entity datacenter, Entity scope, Entity pool) {
        List<Moref> pools() {
            return tree.lineage(pool).stream()
                    .map(Entity::ref)
                    .filter(ref -> ref.is(POOL))
                    .toList();
        }

        List<Moref> hosts() {
            return tree.under(scope, HOST).stream().map(Entity::ref).toList();
        }
    }

    Surveyor(Inventory inventory, Settings settings, CloudLogins.Vsphere names, CloudSpec spec) {
        this.inventory = inventory;
        this.names = names;
        this.spec = spec;
        fresh = settings.clouds().timeout();
    }

    Future<Place> survey() {
        if (tree == null || System.nanoTime() - readAt > fresh.toNanos()) {
            readAt = System.nanoTime();
            tree = Tree.read(inventory);
        }
        return tree.map(this::resolve).compose(this::measure).onFailure(cause -> forget());
    }

    void forget() {
        tree = null;
    }

    private Names resolve(Tree all) {
        Entity datacenter =
                all.pick(all.all("Datacenter"), names.datacenter(), "datacenter", "datacenter in the ProviderConfig");
        Entity scope = scope(all, datacenter);
        Entity compute = computeOf(all, scope);
        List<Entity> pools = all.under(compute, POOL).stream()
                .filter(pool -> names.pool() != null || pool.link("parent").equals(Optional.of(compute.ref())))
                .toList();
        return new Names(all, datacenter, scope, pickPool(all, pools));
    }

    private Entity scope(Tree all, Entity datacenter) {
        if (names.host() == null && names.pool() != null)
            return computeOf(all, pickPool(all, all.under(datacenter, POOL)));
        // A host outside any cluster has a ComputeResource of the same name around it.
        List<Entity> candidates = all.under(datacenter, CLUSTER, names.host() == null ? LONE_HOST : HOST);
        return all.pick(candidates, names.host(), "host or cluster", "host in the ProviderConfig");
    }

    private Entity pickPool(Tree all, List<Entity> pools) {
        return all.pick(pools, names.pool(), "resource pool", "pool in the ProviderConfig");
    }

    private static Entity computeOf(Tree all, Entity member) {
        return all.lineage(member).stream()
                .filter(each -> each.ref().is(CLUSTER, LONE_HOST))
                .findFirst()
                .orElse(member);
    }

    private Future<Place> measure(Names found) {
        return inventory
                .read(
                        Stream.concat(found.hosts().stream(), found.pools().stream())
                                .toList(),
                        FIGURES)
                .compose(figures -> {
                    List<Entity> hosts =
                            figures.stream().filter(each -> each.ref().is(HOST)).toList();
                    Optional<Moref> datastore = named(found.tree(), hosts, "datastore", spec.datastore(), "datastore");
                    Optional<Moref> network =
                            named(found.tree(), hosts, "network", spec.internalNetwork(), "internalNetwork");
                    List<Entity> usable = hosts.stream()
                            .filter(host -> host.is("runtime.connectionState", "connected")
                                    && !host.is("runtime.inMaintenanceMode", "true"))
                            .filter(host -> datastore.stream().allMatch(host.links("datastore")::contains))
                            .filter(host -> network.stream().allMatch(host.links("network")::contains))
                            .toList();
                    List<Moref> attached = Stream.concat(
                                    usable.stream().flatMap(host -> host.links("datastore").stream()), network.stream())
                            .distinct()
                            .toList();
                    return inventory
                            .read(attached, ATTACHMENTS)
                            .map(read -> place(found, usable, figures, read, datastore, network));
                });
    }

    private static Optional<Moref> named(
            Tree all, List<Entity> hosts, String property, @Nullable String name, String field) {
        if (name == null) return Optional.empty();
        List<Entity> attached = hosts.stream()
                .flatMap(host -> host.links(property).stream())
                .distinct()
                .flatMap(ref -> all.get(ref).stream())
                .toList();
        return Optional.of(all.pick(attached, name, property, field).ref());
    }

    private static Place place(
            Names found,
            List<Entity> hosts,
            List<Entity> figures,
            List<Entity> attached,
            Optional<Moref> datastore,
            Optional<Moref> network) {
        List<Entity> datastores = attached.stream()
                .filter(each -> each.is("summary.accessible", "true")
                        && List.of("", "normal").contains(each.text("summary.maintenanceMode")))
                .toList();
        Entity home = datastore.flatMap(ref -> find(datastores, ref)).orElse(null);
        return new Place(
                found.tree(),
                found.datacenter(),
                found.scope().ref().id() + "/" + found.pool().ref().id(),
                datastore.isPresent() && home == null ? List.of() : hosts,
                found.pools().stream().map(ref -> still(figures, ref)).toList(),
                datastores,
                home,
                network.map(ref -> still(attached, ref)).orElse(null));
    }

    private static Entity still(List<Entity> read, Moref ref) {
        return find(read, ref)
                .orElseThrow(() -> new CloudFault(
                        CloudFault.Sort.BUSY,
                        "%s %s has just been removed from vCenter.".formatted(ref.type(), ref.id())));
    }

    private static Optional<Entity> find(List<Entity> read, Moref ref) {
        return read.stream().filter(each -> each.ref().equals(ref)).findFirst();
    }
}
