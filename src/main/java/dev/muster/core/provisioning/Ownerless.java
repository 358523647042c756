package dev.muster.core.provisioning;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.model.CloudAccount;
import dev.muster.model.CloudSpec;
import dev.muster.model.Cluster;
import dev.muster.model.Key;
import dev.muster.model.MachineMark;
import dev.muster.model.ProviderConfig;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Remnants;
import dev.muster.model.Settings;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what Muster made in clouds and has no record of. An intent is stored before anything is made, so what was listed earlier and
 * has no owner now will never have one.
 */
public final class Ownerless {
    private Ownerless() {}

    /** Every account that Muster knows a way into. It passes over all clusters, so only an operator's question may bring it. */
    public static Set<CloudAccount> accounts(Situation situation) {
        var accounts = new LinkedHashSet<CloudAccount>();
        var projects = new HashSet<Key>();
        situation.fleet().clusters().stream()
                .flatMap(cluster -> cluster.account().stream())
                .filter(account -> account.config() != null)
                .forEach(account -> {
                    String project = account.spec().projectId();
                    if (project != null) projects.add(account.config());
                    accounts.add(new CloudAccount(
                            account.provider(),
                            account.config(),
                            new CloudSpec(project, null, null, null, null, null, List.of(), Map.of()),
                            null));
                });
        for (ProviderConfig config : situation.fleet().providerConfigs()) {
            String cloud = config.spec().cloud();
            if (cloud != null
                    && !projects.contains(config.key())
                    && situation.policy().providerFor(cloud).equals(cloud))
                accounts.add(new CloudAccount(cloud, config.key(), CloudSpec.NONE, null));
        }
        if (situation.policy().providerSettings().fakeAllowed())
            accounts.add(new CloudAccount(Settings.Providers.FAKE, null, CloudSpec.NONE, null));
        return accounts;
    }

    /** Why the thing with this mark has no owner, if that is so. */
    public static Optional<String> reason(Fleet fleet, MachineMark mark, Remnants.Sort sort) {
        Cluster cluster = fleet.cluster(mark.owner()).orElse(null);
        if (cluster == null) return Optional.of("Its cluster is no longer registered.");
        ProvisionStatus built = cluster.status().provision();
        if (built == null)
            return fleet.instanceOn(cluster.uid(), mark.uid()).isPresent()
                    ? Optional.empty()
                    : Optional.of("Cluster %s has no such instance.".formatted(cluster.key()));
        boolean owned = sort == Remnants.Sort.ADDRESS
                || built.nodes().stream().anyMatch(node -> node.uuid().equals(mark.uid()));
        return owned ? Optional.empty() : Optional.of("Cluster %s has no such node.".formatted(cluster.key()));
    }
}
