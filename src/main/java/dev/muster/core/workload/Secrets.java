package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Confidential;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Run;
import dev.muster.model.Secret;
import dev.muster.model.SecretKey;
import dev.muster.model.Spelling;
import dev.muster.model.Version;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores and deletes secrets, and gives a new version to each workload that uses a value which changes. */
public final class Secrets {

    private Secrets() {}

    public static Decision put(Situation situation, Secret wanted) {
        Secret current = situation.fleet().secret(wanted.key()).orElse(null);
        Map<String, Confidential> before =
                current == null ? null : current.spec().data();
        Map<String, Confidential> data =
                wanted.spec().data() != null ? wanted.spec().data() : before;
        if (data == null)
            return Decision.refuse(
                    current != null
                            ? locked(wanted.key())
                            : Problem.invalid(
                                    "spec.data",
                                    "is required in a new Secret",
                                    "Add it, as in data: {password: ...}."));
        var spec = new Secret.Spec(wanted.spec().description(), data);
        var keys = new HashMap<String, Long>();
        var changed = new HashSet<String>();
        data.forEach((key, value) -> {
            Long since = current != null && before != null && value.equals(before.get(key))
                    ? current.status().keys().get(key)
                    : null;
            if (since == null) changed.add(key);
            keys.put(key, since != null ? since : situation.fleet().revision() + 1);
        });
        if (current == null) {
            var made = new Secret(
                    wanted.metadata().created(situation.ids().next(), situation.now()), spec, new Secret.Status(keys));
            return Decision.created(made, EventType.SECRET_CREATED, "Created.");
        }
        boolean specChanged = !spec.equals(current.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(wanted.metadata()))
            return Decision.unchanged(current);
        List<Key> deprived = users(situation.fleet(), current.key(), key -> !data.containsKey(key));
        if (!deprived.isEmpty())
            return Decision.conflict(
                    "The new data of Secret %s lack a key that is in use by %s."
                            .formatted(current.key(), named(deprived)),
                    "Give every key that is in use, or PATCH the one that changes.");
        var after =
                new Secret(current.metadata().changedTo(wanted.metadata(), specChanged), spec, new Secret.Status(keys));
        var changes = new Changes().save(after, EventType.SECRET_CHANGED, Phrases.change(specChanged));
        roll(changes, situation, current.key(), changed);
        return Decision.of(changes, Reply.Effect.CHANGED, after);
    }

    public static Decision delete(Situation situation, Secret secret) {
        List<Key> users = usersOf(situation.fleet(), secret.key());
        if (users.isEmpty()) return Decision.deleted(secret, EventType.SECRET_DELETED, "Deleted.");
        return Decision.conflict(
                "Secret %s is in use by %s.".formatted(secret.key(), named(users)),
                "Delete those workloads, or change them and let the rollout finish.");
    }

    /** The workloads that keep it from being deleted. */
    public static List<Key> usersOf(Fleet fleet, Key secret) {
        return users(fleet, secret, key -> true);
    }

    /** The values that it needs, by path. */
    public static Outcome<Map<String, Confidential>> valuesFor(Fleet fleet, String namespace, Run run) {
        List<SecretKey> keys = run.secretKeys();
        if (keys.isEmpty()) return new Outcome.Ok<>(Map.of());
        var values = new HashMap<String, Confidential>();
        for (SecretKey key : keys) {
            Secret secret = fleet.secret(new Key(namespace, key.name())).orElse(null);
            if (secret == null)
                return new Outcome.Refused<>(Problem.invalid(
                        "spec.run",
                        "uses Secret %s, and namespace %s has none of that name".formatted(key.name(), namespace),
                        "Apply it first, or together with the workload."));
            if (secret.spec().data() == null) return new Outcome.Refused<>(locked(secret.key()));
            Confidential value = secret.spec().data().get(key.key());
            if (value == null)
                return new Outcome.Refused<>(Problem.invalid(
                        "spec.run",
                        "uses key %s of Secret %s, which has only %s"
                                .formatted(
                                        key.key(),
                                        key.name(),
                                        new TreeSet<>(secret.status().keys().keySet())),
                        "Add that key to the Secret, or name one that it has."));
            values.put(key.path(), value);
        }
        return new Outcome.Ok<>(values);
    }

    static Optional<Problem> obstacle(Fleet fleet, String namespace, Run run) {
        return valuesFor(fleet, namespace, run).fold(values -> Optional.empty(), Optional::of);
    }

    /** When the latest of its values changed. */
    static @Nullable Long revisionFor(Fleet fleet, String namespace, Run run) {
        List<SecretKey> keys = run.secretKeys();
        return keys.isEmpty()
                ? null
                : keys.stream()
                        .flatMap(key -> fleet
                                .secret(new Key(namespace, key.name()))
                                .map(secret -> secret.status().keys().get(key.key()))
                                .stream())
                        .max(Comparator.naturalOrder())
                        .orElse(null);
    }

    private static void roll(Changes changes, Situation situation, Key secret, Set<String> changed) {
        for (Workload workload : situation.fleet().workloadsNaming(secret)) {
            WorkloadSpec spec = workload.spec();
            if (workload.status().deleting() || !uses(spec.run(), secret, changed::contains)) continue;
            Workload rolled = workload.withStatus(RolloutCommands.switched(
                    workload, spec.run(), spec.resources(), situation.fleet().revision() + 1));
            changes.save(
                    rolled,
                    EventType.WORKLOAD_CHANGED,
                    "Now at version %d, because Secret %s changed."
                            .formatted(rolled.status().version(), secret.name()));
        }
    }

    private static List<Key> users(Fleet fleet, Key secret, Predicate<String> keys) {
        return fleet.workloadsNaming(secret).stream()
                .filter(workload -> !workload.status().deleting()
                        && startable(fleet, workload).anyMatch(version -> uses(version.run(), secret, keys)))
                .map(Workload::key)
                .toList();
    }

    /** The versions of which Muster may yet start an instance by itself. */
    private static Stream<Version> startable(Fleet fleet, Workload workload) {
        WorkloadStatus status = workload.status();
        var numbers = new HashSet<>(List.of(status.version()));
        if (status.rollout() != null) numbers.add(status.stableVersion());
        fleet.instancesOf(workload).stream()
                .filter(instance -> !instance.isDismissed())
                .forEach(instance -> numbers.add(instance.spec().version()));
        return numbers.stream().flatMap(number -> workload.version(number).stream());
    }

    private static boolean uses(Run run, Key secret, Predicate<String> keys) {
        return run.secretKeys().stream().anyMatch(key -> key.name().equals(secret.name()) && keys.test(key.key()));
    }

    private static String named(List<Key> workloads) {
        return Spelling.count(workloads.size(), "workload") + ": "
                + Phrases.firstFew(workloads.stream().map(Key::name));
    }

    private static Problem locked(Key secret) {
        return new Problem(
                ErrorCode.CONFLICT,
                "Secret %s was encrypted with another key than the encryption.key that this server has."
                        .formatted(secret),
                "Add the line with that key to the file and restart, or apply the Secret with its data.");
    }
}
