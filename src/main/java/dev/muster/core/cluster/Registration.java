package dev.muster.core.cluster;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Trespass;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Delivery;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Link;
import dev.muster.model.Problem;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/** Registers and changes clusters. */
public final class Registration {
    private Registration() {}

    /** What is wrong with the cluster whatever the rest of the fleet is like. */
    public static Optional<Problem> check(Situation situation, Cluster wanted) {
        Policy policy = situation.policy();
        ClusterSpec spec = wanted.spec();
        Optional<Cluster> kept = keepingProvider(situation, wanted);
        String provider =
                kept.map(cluster -> cluster.status().provider()).orElseGet(() -> policy.providerFor(spec.provider()));
        boolean fake = provider.equals(Settings.Providers.FAKE);
        if (kept.isEmpty() && !policy.providers().contains(provider)) {
            return Optional.of(Problem.invalid(
                    "spec.provider",
                    "must be one of %s, was \"%s\""
                            .formatted(String.join(", ", new TreeSet<>(policy.providers())), provider),
                    "Name one of those, or map this name to one with the setting providers.map.%s."
                            .formatted(spec.provider())));
        }
        if (kept.isEmpty() && fake && !policy.providerSettings().fakeAllowed()) {
            return Optional.of(Problem.invalid(
                    "spec.provider",
                    "is fake, and this server allows no simulated clusters",
                    "Start the server with `--set providers.fake.enabled=true`."));
        }
        if (spec.fake() != null && !fake && spec.provision() == null) {
            return Optional.of(Problem.invalid(
                    "spec.fake", "is for provider fake only, and this cluster has " + provider, "Remove spec.fake."));
        }
        if (spec.heartbeat() != null
                && !policy.selfReporting().contains(provider)
                && !policy.selfReporting().contains(spec.provider())) {
            return Optional.of(Problem.invalid(
                    "spec.heartbeat",
                    "is for clusters that report on themselves, and those of provider %s are polled"
                            .formatted(provider),
                    "Remove spec.heartbeat."));
        }
        return CloudRules.check(spec, provider).or(() -> checkParts(spec, provider));
    }

    /** The parts for one provider may stay in a spec that a mapping gives to another. */
    private static Optional<Problem> checkParts(ClusterSpec spec, String provider) {
        List<String> names = List.of(spec.provider(), provider);
        if (spec.kubernetes() != null && spec.provision() == null && !names.contains(KubernetesSpec.PROVIDER))
            return misplaced(KubernetesSpec.PROVIDER, provider);
        if (spec.proxy() != null && !names.contains(Link.PROVIDER)) return misplaced(Link.PROVIDER, provider);
        boolean kubernetes = provider.equals(KubernetesSpec.PROVIDER);
        if (spec.provision() != null || (!kubernetes && !provider.equals(Link.PROVIDER))) return Optional.empty();
        String missing = spec.address() == null
                ? "address"
                : kubernetes
                        ? (spec.providerConfig() == null ? "providerConfig" : null)
                        : spec.proxy() == null ? "proxy" : null;
        return Optional.ofNullable(missing)
                .map(field -> Problem.invalid(
                        "spec." + field,
                        "is required for provider " + provider,
                        kubernetes
                                ? "Add it, or let `muster join --kubeconfig FILE` register the cluster."
                                : "Add it, or apply the file that the site wrote when it started."));
    }

    private static Optional<Problem> misplaced(String part, String provider) {
        return Optional.of(Problem.invalid(
                "spec." + part,
                "is for provider %s only, and this cluster has %s".formatted(part, provider),
                "Remove spec." + part + "."));
    }

    private static Optional<Problem> checkCredentials(Situation situation, Cluster wanted) {
        Key config = wanted.providerConfig();
        if (config == null || situation.fleet().providerConfig(config).isPresent()) return Optional.empty();
        return Optional.of(Problem.invalid(
                wanted.spec().provision() == null ? "spec.providerConfig" : "spec.provision.providerConfig",
                "must be a ProviderConfig of namespace %s, and there is no %s"
                        .formatted(config.namespace(), config.name()),
                "Apply it first, or together with the cluster."));
    }

    public static Decision put(Situation situation, Cluster wanted) {
        return check(situation, wanted)
                .or(() -> checkCredentials(situation, wanted))
                .or(() -> CloudRules.checkCredentials(situation, wanted))
                .map(Decision::refuse)
                .orElseGet(() -> situation
                        .fleet()
                        .cluster(wanted.key())
                        .map(current -> change(situation, current, wanted))
                        .orElseGet(() -> register(situation, wanted)));
    }

    private static Decision register(Situation situation, Cluster wanted) {
        ClusterStatus status = firstStatus(situation, wanted).withDelivery(nextDelivery(situation, false));
        String provider = status.provider();
        Cluster cluster = situation
                .homes()
                .assign(new Cluster(
                        wanted.metadata().created(situation.ids().next(), situation.now()), wanted.spec(), status));
        var changes =
                new Changes().save(cluster, EventType.CLUSTER_REGISTERED, "Registered with provider " + provider + ".");
        // A collector knows clusters by name, so the late removal of a predecessor would take this one with it.
        if (situation.fleet().unregistration(cluster.key()).isPresent())
            changes.add(new Change.SettleUnregistration(cluster.key()));
        return Decision.of(changes, Reply.Effect.CREATED, cluster, warnings(situation, cluster));
    }

    /** What is built on a cloud is a Kubernetes cluster, and on a simulated cloud a simulated one. */
    private static ClusterStatus firstStatus(Situation situation, Cluster wanted) {
        if (wanted.spec().provision() == null)
            return ClusterStatus.registered(
                    situation.policy().providerFor(wanted.spec().provider()));
        String cloud = Objects.requireNonNull(CloudRules.cloudOf(situation, wanted));
        return ClusterStatus.registered(cloud.equals(Settings.Providers.FAKE) ? cloud : KubernetesSpec.PROVIDER)
                .withProvision(ProvisionStatus.begun(cloud));
    }

    private static Decision change(Situation situation, Cluster current, Cluster wanted) {
        boolean specChanged = !current.spec().equals(wanted.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(wanted.metadata())) {
            return Decision.of(new Changes(), Reply.Effect.UNCHANGED, current, warnings(situation, current));
        }
        Optional<Problem> fixed =
                CloudRules.checkChange(current, wanted).or(() -> CloudRules.checkProject(situation, current, wanted));
        if (fixed.isPresent()) return Decision.refuse(fixed.get());
        ClusterStatus status = current.status();
        boolean unbuilt = specChanged && status.provision() != null && !Builds.hasMachines(current);
        if (unbuilt || keepingProvider(situation, wanted).isEmpty()) {
            int instances = situation.fleet().instancesOn(current).size();
            if (instances > 0) {
                return Decision.conflict(
                        "The provider of cluster %s cannot change while it has %s."
                                .formatted(current.key(), Spelling.count(instances, "instance")),
                        "Run `muster delete cluster %s`, which moves them, then register it again."
                                .formatted(current.key().arguments()));
            }
            status = firstStatus(situation, wanted).withLifecycle(status.deleting(), status.cordons());
        }
        if (specChanged) status = status.withDelivery(redelivery(situation, status.delivery()));
        var changed = new Cluster(current.metadata().changedTo(wanted.metadata(), specChanged), wanted.spec(), status);
        var changes =
                new Changes().add(new Change.Note(EventType.CLUSTER_CHANGED, changed, Phrases.change(specChanged)));
        Cluster after = Transition.record(changes, situation, current, changed);
        List<String> warnings = new ArrayList<>(warnings(situation, after));
        warnings.addAll(Trespass.expel(changes, situation, current, after));
        return Decision.of(changes, Reply.Effect.CHANGED, after, warnings);
    }

    private static Optional<Cluster> keepingProvider(Situation situation, Cluster wanted) {
        return situation
                .fleet()
                .cluster(wanted.key())
                .filter(current ->
                        current.spec().provider().equals(wanted.spec().provider()));
    }

    private static Delivery nextDelivery(Situation situation, boolean everAccepted) {
        return new Delivery(situation.fleet().revision() + 1, Delivery.State.SENDING, "", everAccepted);
    }

    /** A cluster that is unavailable stays so until a profile arrives; editing it is no cure. */
    static Delivery redelivery(Situation situation, Delivery last) {
        Delivery next = nextDelivery(situation, last.everAccepted());
        return last.state() == Delivery.State.FAILED
                ? new Delivery(next.revision(), last.state(), last.error(), last.everAccepted())
                : next;
    }

    private static List<String> warnings(Situation situation, Cluster cluster) {
        var warnings = new ArrayList<>(situation.homes().warnings(situation.fleet(), cluster.spec()));
        warnings.addAll(CloudRules.warnings(cluster));
        Resources over =
                situation.fleet().reservedOn(cluster).minus(cluster.limit()).withoutZeros();
        if (over.size() > 0)
            warnings.add("Its instances hold %s more than its capacity. They keep running, and no more are placed."
                    .formatted(over));
        for (String namespace : cluster.spec().hostAccess()) {
            if (!namespace.equals(ClusterSpec.EVERY_NAMESPACE) && !cluster.isOpenTo(namespace))
                warnings.add("spec.hostAccess: %s gets nothing by it, because spec.sharedWith does not name it."
                        .formatted(namespace));
        }
        if (cluster.status().deleting()) warnings.add("The cluster is still being deleted.");
        return warnings;
    }
}
