package dev.muster.core.workload;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Assignment;
import dev.muster.model.Autoscale;
import dev.muster.model.Cluster;
import dev.muster.model.Confidential;
import dev.muster.model.ErrorCode;
import dev.muster.model.Feature;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Run;
import dev.muster.model.Secret;
import dev.muster.model.SecretKey;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys with which the instances of plain workloads push their own metrics. Each is derived from the instance's uid
 * and one seed for its namespace, so it ends with its instance, and placing stores nothing more.
 */
public final class MetricsKeys {
    private static final String SECRET = "muster.metrics";
    private static final String SEED = "seed";

    /** The Secret has no such key. It is the path by which an assignment carries the derived value. */
    private static final SecretKey DERIVED = new SecretKey(SECRET, "instance");

    private MetricsKeys() {}

    /** An instance that does not exist is refused like a wrong key, so that nobody learns which there are. */
    public static Outcome<Key> admit(Situation situation, Key instance, String offered) {
        boolean opens = situation
                .fleet()
                .instance(instance)
                .flatMap(found -> keyOf(situation.fleet(), situation.policy(), found))
                .filter(key -> key.matches(offered))
                .isPresent();
        return opens
                ? new Outcome.Ok<>(instance)
                : new Outcome.Refused<>(new Problem(
                        ErrorCode.UNAUTHENTICATED,
                        "That is not the key of an instance with this name.",
                        "Send `Authorization: Bearer $MUSTER_METRICS_KEY` to $MUSTER_METRICS_URL."));
    }

    /** With the variables that tell it where to push and with what key, if it has any use for them. */
    public static Assignment given(Fleet fleet, Policy policy, Workload workload, Instance instance, Assignment bare) {
        if (!pushes(workload) || !canCarry(fleet.clusterOf(instance), bare)) return bare;
        return keyOf(fleet, policy, instance)
                .map(key -> {
                    String url = "%s/namespaces/%s/instances/%s/metrics"
                            .formatted(
                                    policy.applications().metadataUrl(),
                                    instance.metadata().namespace(),
                                    instance.metadata().name());
                    var secrets = new HashMap<>(bare.secrets());
                    secrets.put(DERIVED.path(), key);
                    return bare.running(
                            bare.run()
                                    .withVariables(List.of(
                                            new Run.Variable("MUSTER_METRICS_URL", url),
                                            new Run.Variable("MUSTER_METRICS_KEY", "", DERIVED))),
                            secrets);
                })
                .orElse(bare);
    }

    /** Keeps users' commands off the seed, which the keys of running instances depend on. */
    public static Optional<Problem> obstacle(Fleet fleet, Command.Targeted command, @Nullable Resource current) {
        if (command.kind() != Kind.SECRET || !command.key().name().equals(SECRET)) return Optional.empty();
        boolean harmless = command instanceof Command.Delete delete
                ? delete.force()
                        || fleet.autoscaled().stream()
                                .noneMatch(workload ->
                                        pushes(workload) && secretOf(workload).equals(command.key()))
                : current != null
                        && command instanceof Command.Put put
                        && ((Secret) put.resource()).spec().data() == null;
        return harmless
                ? Optional.empty()
                : Optional.of(
                        new Problem(
                                ErrorCode.CONFLICT,
                                "Secret %s is Muster's own: the keys with which instances push metrics come from it."
                                        .formatted(command.key()),
                                "Use another name. To revoke all those keys, delete it with --force, and restart the instances."));
    }

    /** The decision about a workload, with the seed if that is needed now, and a warning about instances that have no key. */
    static Decision following(Situation situation, @Nullable Workload before, Decision decision) {
        if (!(decision.reply() instanceof Outcome.Ok<Reply> ok && ok.value().resource() instanceof Workload after)
                || decision.changes().isEmpty()
                || !pushes(after)) return decision;
        var warnings = new ArrayList<>(ok.value().warnings());
        if (before != null
                && !pushes(before)
                && before.status().version() == after.status().version()
                && !situation.fleet().instancesOf(before).isEmpty())
            warnings.add(
                    "The instances that run already get MUSTER_METRICS_KEY when they are replaced, or with `muster restart`.");
        return new Decision(
                        decision.changes(),
                        new Outcome.Ok<>(new Reply(ok.value().effect(), after, warnings)))
                .plus(seedFor(situation, after));
    }

    /** Nothing if there is one, even one that cannot be decrypted: the right encryption key may yet return. */
    static List<Change> seedFor(Situation situation, Workload workload) {
        if (!pushes(workload) || situation.fleet().secret(secretOf(workload)).isPresent()) return List.of();
        var seed = new Confidential(situation.policy().applications().newKey().get());
        return Secrets.put(
                        situation,
                        new Secret(
                                Metadata.of(secretOf(workload), Map.of()),
                                new Secret.Spec(
                                        "What the keys are derived from with which instances push metrics.",
                                        Map.of(SEED, seed)),
                                new Secret.Status(Map.of())))
                .changes();
    }

    /** A part of an application has that one's key. */
    private static boolean pushes(Workload workload) {
        Autoscale terms = workload.spec().autoscale();
        return terms != null
                && workload.status().part() == null
                && (terms.requestsInFlight() != null || !terms.metrics().isEmpty());
    }

    /** The key is an extra, which must not keep an instance from starting. A VM's own user data may not be for cloud-init. */
    private static boolean canCarry(Cluster cluster, Assignment bare) {
        Run run = bare.run();
        if (run.vm() != null && run.vm().userData() != null && run.env().isEmpty()) return false;
        return cluster.status().supports(Feature.SECRETS)
                && Stream.ofNullable(cluster.status().room())
                        .flatMap(room -> room.nodes().stream())
                        .noneMatch(node -> node.name().equals(bare.berth().node())
                                && node.lacks().features().contains(Feature.SECRETS));
    }

    private static Optional<Confidential> keyOf(Fleet fleet, Policy policy, Instance instance) {
        return fleet.secret(new Key(instance.metadata().namespace(), SECRET))
                .map(secret -> secret.spec().data())
                .map(data -> data.get(SEED))
                .map(seed -> new Confidential(policy.applications().derivedKey().apply(seed.text(), instance.uid())));
    }

    private static Key secretOf(Workload workload) {
        return new Key(workload.metadata().namespace(), SECRET);
    }
}
