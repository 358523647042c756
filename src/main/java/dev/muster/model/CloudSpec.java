package dev.muster.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where in a cloud machines are made.
 *
 * @param internalNetwork an OpenStack network, a vSphere port group, or an AWS subnet, by name or id
 * @param externalNetwork where OpenStack's floating IPs come from
 * @param sshKeyName a key pair that the cloud already has
 * @param zone an availability zone
 * @param flavors for a cloud that has none of its own
 */
public record CloudSpec(
        @Nullable String projectId,
        @Nullable String internalNetwork,
        @Nullable String externalNetwork,
        @Nullable String sshKeyName,
        @Nullable String datastore,
        @Nullable String zone,
        List<String> securityGroups,
        Map<String, Resources> flavors) {
    public static final CloudSpec NONE = new CloudSpec(null, null, null, null, null, null, List.of(), Map.of());

    public CloudSpec {
        flavors.forEach((name, size) -> {
            Require.name("flavors", name);
            Require.that(
                    size.size() == 2
                            && size.get(Resources.CPU) > 0
                            && size.get(Resources.CPU) % 1000 == 0
                            && size.get(Resources.MEMORY) > 0,
                    "flavors." + name,
                    "must have whole cores and memory, and nothing else, as in {cpu: 2, memory: 4Gi}");
        });
        securityGroups = List.copyOf(securityGroups);
        flavors = Map.copyOf(flavors);
    }

    /** The fields that are set, and that this provider has no use for. */
    public List<String> foreignTo(String provider) {
        var set = new LinkedHashMap<String, Boolean>();
        set.put("projectId", projectId != null && !provider.equals(CloudAccount.OPENSTACK));
        boolean vsphere = provider.equals(CloudAccount.VSPHERE);
        set.put("externalNetwork", externalNetwork != null && !provider.equals(CloudAccount.OPENSTACK));
        set.put("sshKeyName", vsphere && sshKeyName != null);
        set.put("zone", vsphere && zone != null);
        set.put("securityGroups", vsphere && !securityGroups.isEmpty());
        set.put("datastore", !vsphere && datastore != null);
        set.put("flavors", !vsphere && !flavors.isEmpty());
        return set.keySet().stream().filter(set::get).toList();
    }
}
