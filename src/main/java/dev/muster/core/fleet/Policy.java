package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decisions depend on.
 *
 * @param providers the names of those that are installed
 * @param selfReporting those of them whose clusters report on themselves
 * @param dispatchers those that a controller begins with
 * @param keepFinished how long the record of an instance outlasts its work
 */
public record Policy(
        Settings.Failovers failover,
        Settings.Providers providerSettings,
        Set<String> providers,
        Set<String> selfReporting,
        List<String> dispatchers,
        Duration keepFinished,
        Applications applications) {
    /**
     * What applications and autoscaling depend on.
     *
     * @param metadataCa in PEM, when instances need it to trust the server
     * @param newKey gives one that nobody can guess, which no decision could
     * @param derivedKey of a seed and a name; it tells nothing of the seed, or of the key for another name
     */
    public record Applications(
            Duration scalingInterval,
            String metadataUrl,
            @Nullable String metadataCa,
            Supplier<String> newKey,
            BinaryOperator<String> derivedKey) {}

    public Policy {
        dispatchers = List.copyOf(dispatchers);
        providers = Set.copyOf(providers);
        selfReporting = Set.copyOf(selfReporting);
    }

    /** The provider that a new registration gets when it names this one. */
    public String providerFor(String named) {
        return providerSettings.map().getOrDefault(named, named);
    }

    public boolean reportsOnItself(Cluster cluster) {
        return selfReporting.contains(cluster.status().provider());
    }
}
