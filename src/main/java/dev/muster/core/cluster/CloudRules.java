package dev.muster.core.cluster;

import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.model.CloudAccount;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ErrorCode;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Problem;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the spec of a cloud, or of a cluster that is built on one, must have, and what of it can change. */
final class CloudRules {
    private CloudRules() {}

    /** What is wrong whatever the rest of the fleet is like. The provider is the one after mapping. */
    static Optional<Problem> check(ClusterSpec spec, String provider) {
        boolean cloud = CloudAccount.PROVIDERS.contains(spec.provider()) || CloudAccount.PROVIDERS.contains(provider);
        Provision provision = spec.provision();
        if (provision != null) {
            if (!cloud && !spec.provider().equals(KubernetesSpec.PROVIDER) && !provider.equals(Settings.Providers.FAKE))
                return invalid(
                        "provision",
                        "cannot be used with provider " + spec.provider(),
                        "Write provider: kubernetes. The ProviderConfig decides the cloud.");
            if (spec.address() != null)
                return invalid("address", "cannot be used with spec.provision", "Write it as spec.provision.endpoint.");
            if (spec.cloud() != null)
                return invalid("cloud", "cannot be used with spec.provision", "Write its fields under spec.provision.");
            boolean named = provision.providerConfig() != null || spec.providerConfig() != null;
            return named || provider.equals(Settings.Providers.FAKE)
                    ? Optional.empty()
                    : invalid("provision.providerConfig", "is required", "Name the ProviderConfig of a cloud.");
        }
        if (spec.cloud() != null && !cloud)
            return invalid(
                    "cloud",
                    "is for providers openstack, vsphere and aws, and this cluster has " + provider,
                    "Remove spec.cloud.");
        if (CloudAccount.PROVIDERS.contains(provider) && spec.providerConfig() == null)
            return invalid(
                    "providerConfig",
                    "is required for provider " + provider,
                    "Name a ProviderConfig that has spec." + provider + ".");
        return Optional.empty();
    }

    /** The provider that makes the machines of a cluster that is to be built; none if its credentials are no cloud's. */
    static @Nullable String cloudOf(Situation situation, Cluster wanted) {
        Policy policy = situation.policy();
        if (policy.providerFor(wanted.spec().provider()).equals(Settings.Providers.FAKE))
            return Settings.Providers.FAKE;
        String cloud = credentialsFor(situation, wanted);
        return cloud == null ? null : policy.providerFor(cloud);
    }

    /** What is wrong with the cluster beside its ProviderConfig, which exists. */
    static Optional<Problem> checkCredentials(Situation situation, Cluster wanted) {
        ClusterSpec spec = wanted.spec();
        String provider = situation.policy().providerFor(spec.provider());
        String given = credentialsFor(situation, wanted);
        if (CloudAccount.PROVIDERS.contains(provider) && !provider.equals(given))
            return invalid(
                    "providerConfig",
                    "must have spec.%s, and ProviderConfig %s has not".formatted(provider, wanted.providerConfig()),
                    "Name another, or change spec.provider.");
        if (spec.provision() == null) return Optional.empty();
        String cloud = cloudOf(situation, wanted);
        if (cloud == null)
            return invalid(
                    "provision.providerConfig",
                    "must be a cloud's, and ProviderConfig %s is not".formatted(wanted.providerConfig()),
                    "Name one that has spec.openstack, spec.vsphere or spec.aws.");
        if (cloud.equals(Settings.Providers.FAKE)) return Optional.empty();
        if (spec.fake() != null)
            return invalid(
                    "fake", "is for provider fake only, and this cluster is built on " + cloud, "Remove spec.fake.");
        return Optional.empty();
    }

    /** Until something is made, all can change. */
    static Optional<Problem> checkChange(Cluster current, Cluster wanted) {
        Provision was = current.spec().provision();
        Provision is = wanted.spec().provision();
        if (was == null && is == null) return Optional.empty();
        if (was == null || is == null)
            return fixed("provision", was == null ? "be added to" : "be taken from", current);
        if (!Builds.hasMachines(current)) return Optional.empty();
        if (!current.spec().provider().equals(wanted.spec().provider())) return fixed("provider", "change in", current);
        if (!Objects.equals(current.providerConfig(), wanted.providerConfig()))
            return fixed("provision.providerConfig", "change in", current);
        if (!Objects.equals(was.projectId(), is.projectId())) return fixed("provision.projectId", "change in", current);
        if (!Objects.equals(was.endpoint(), is.endpoint())) return fixed("provision.endpoint", "change in", current);
        if (!was.podNetwork().equals(is.podNetwork())) return fixed("provision.podNetwork", "change in", current);
        if (!was.kubernetesVersion().equals(is.kubernetesVersion()))
            return fixed("provision.kubernetesVersion", "change in", current);
        return is.masters() < was.masters() ? fixed("provision.masters", "go down in", current) : Optional.empty();
    }

    /** In another project its machines would look gone, and no search for leftovers would find them. */
    static Optional<Problem> checkProject(Situation situation, Cluster current, Cluster wanted) {
        int instances = situation.fleet().instancesOn(current).size();
        if (instances == 0 || Objects.equals(projectOf(current), projectOf(wanted))) return Optional.empty();
        return Optional.of(new Problem(
                ErrorCode.CONFLICT,
                "spec.cloud.projectId cannot change while cluster %s has %s."
                        .formatted(current.key(), Spelling.count(instances, "instance")),
                "Register the other project as a new cluster, and then delete this one, which moves its instances."));
    }

    private static @Nullable String projectOf(Cluster cluster) {
        return cluster.spec().cloud() == null ? null : cluster.spec().cloud().projectId();
    }

    static List<String> warnings(Cluster cluster) {
        Provision spec = cluster.spec().provision();
        ProvisionStatus status = cluster.status().provision();
        var warnings = new ArrayList<String>();
        cluster.account()
                .filter(account -> CloudAccount.PROVIDERS.contains(account.provider()))
                .ifPresent(account -> account.spec()
                        .foreignTo(account.provider())
                        .forEach(field -> warnings.add("spec.%s.%s is not used: it has no meaning on %s."
                                .formatted(spec == null ? "cloud" : "provision", field, account.provider()))));
        if (spec == null || status == null) return warnings;
        if (spec.masters() % 2 == 0)
            warnings.add(
                    "spec.provision.masters: %d masters outlast no more failures than %d, because a majority must be up. An odd number is better."
                            .formatted(spec.masters(), spec.masters() - 1));

        if (status.cloud().equals(CloudAccount.VSPHERE) && spec.endpoint() == null)
            warnings.add(
                    "Without spec.provision.endpoint, the cluster is reached at its first master's own address, and is lost with that machine.");
        return warnings;
    }

    private static @Nullable String credentialsFor(Situation situation, Cluster wanted) {
        return Optional.ofNullable(wanted.providerConfig())
                .flatMap(situation.fleet()::providerConfig)
                .map(config -> config.spec().cloud())
                .orElse(null);
    }

    private static Optional<Problem> fixed(String field, String verb, Cluster cluster) {
        return Optional.of(new Problem(
                ErrorCode.CONFLICT,
                "spec.%s cannot %s cluster %s, which exists.".formatted(field, verb, cluster.key()),
                "Make a new cluster, and then delete this one, which moves its instances."));
    }

    private static Optional<Problem> invalid(String field, String message, String remedy) {
        return Optional.of(Problem.invalid("spec." + field, message, remedy));
    }
}
