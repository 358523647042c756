package dev.muster.format;

import dev.muster.model.Default;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import dev.muster.model.Metadata;
import dev.muster.model.Needs;
import dev.muster.model.Placement;
import dev.muster.model.Require;
import dev.muster.model.Run;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An Allocation document of Centaurus: kinds of virtual machine, all with one selector and one number of replicas. */
record CentaurusAllocation(CentaurusMeta metadata, Spec spec) {
    private static final String ALLOCATION_LABEL = "centaurus/allocation";
    private static final String GROUP_ANNOTATION = "centaurus/resource-group";
    private static final int MOST_ENTRIES = 1000;

    record Spec(
            @Written("resource_group") Group resourceGroup,
            @Default("{}") CentaurusSelector selector,
            @Nullable Integer replicas) {
        Spec {
            if (replicas != null) Require.between("replicas", replicas, 0, WorkloadSpec.MAX_REPLICAS);
        }
    }

    record Group(@Nullable String name, List<Entry> resources) {
        Group {
            Require.that(
                    !resources.isEmpty() && resources.size() <= MOST_ENTRIES,
                    "resources",
                    "must have from 1 to " + MOST_ENTRIES + " entries, but has " + resources.size());
            Require.distinct("resources", resources, "name", Entry::name);
        }
    }

    enum Type {
        VM
    }

    record Entry(
            String name,
            @Written("resource_type") @Default("vm") Type resourceType,
            List<Flavor> flavors,
            @Nullable Node storage,
            @Written("need_eip") boolean needEip,
            @Written("virtual_machine") Machine virtualMachine) {
        Entry {
            Require.name("name", name);
        }
    }

    record Flavor(
            @Written("flavor_id") String flavorId, @Nullable Node spot) {
        Flavor {
            flavorId = CentaurusSpec.flavorName("flavor_id", flavorId);
        }
    }

    record Machine(
            String image,
            @Written("security_group_id") @Nullable Node securityGroupId,
            @Written("nic_name") @Nullable Node nicName) {
        Machine {
            Require.notBlank("image", image);
        }
    }

    CentaurusAllocation {
        for (Entry entry : spec.resourceGroup().resources())
            Require.that(
                    Require.isName(workloadName(metadata, entry)),
                    "metadata.name",
                    "is too long: with '-' and the name of a resource it names a workload, in at most %d characters"
                            .formatted(Require.MAX_NAME_LENGTH));
    }

    /** Each workload gets the warnings about its own entry, and the first also those about the whole document. */
    List<Manifest> toWorkloads(String namespace, Findings findings) {
        Placement placement = spec.selector().toPlacement(findings);
        List<Entry> entries = spec.resourceGroup().resources();
        var manifests = new ArrayList<Manifest>();
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            warnOfIgnored("spec.resource_group.resources[" + i + "].", entry, findings);
            var workload = new Workload(metadataOf(entry, namespace), specOf(entry, placement), WorkloadStatus.NEW);
            manifests.add(new Manifest(workload, findings.takeWarnings()));
        }
        return manifests;
    }

    private static String workloadName(CentaurusMeta allocation, Entry entry) {
        return allocation.name() + "-" + entry.name();
    }

    private Metadata metadataOf(Entry entry, String namespace) {
        var labels = new HashMap<>(metadata.labels());
        labels.put(ALLOCATION_LABEL, metadata.name());
        var annotations = new HashMap<>(metadata.annotations());
        String group = spec.resourceGroup().name();
        if (group != null) annotations.put(GROUP_ANNOTATION, group);
        return Metadata.of(
                new Key(metadata.namespaceOr(namespace), workloadName(metadata, entry)), labels, annotations);
    }

    private WorkloadSpec specOf(Entry entry, Placement placement) {
        var machine = new Run.Vm(entry.virtualMachine().image(), null);
        // One flavor may come twice, at a spot price and without.
        List<String> flavors =
                entry.flavors().stream().map(Flavor::flavorId).distinct().toList();
        return WorkloadSpec.of(
                spec.replicas(), Run.of(machine), new Needs(null, null, null, Map.of(), Map.of(), flavors), placement);
    }

    /** Centaurus enforces neither storage nor addresses, and real files ask for more than their clusters have. */
    private static void warnOfIgnored(String path, Entry entry, Findings findings) {
        for (int i = 0; i < entry.flavors().size(); i++) {
            if (entry.flavors().get(i).spot() != null)
                findings.warn(
                        path + "flavors[" + i + "].spot",
                        "is ignored: the machine is an ordinary one, with no limit on its price or time");
        }
        if (entry.storage() != null) findings.warn(path + "storage", "is ignored: no storage is reserved");
        if (entry.needEip()) findings.warn(path + "need_eip", "is ignored: no elastic IP is reserved");
        String network = "is ignored: the cluster decides the machine's network";
        if (entry.virtualMachine().securityGroupId() != null)
            findings.warn(path + "virtual_machine.security_group_id", network);
        if (entry.virtualMachine().nicName() != null) findings.warn(path + "virtual_machine.nic_name", network);
    }
}
