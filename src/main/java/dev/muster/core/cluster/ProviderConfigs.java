package dev.muster.core.cluster;

import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Credentials;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Spelling;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Stores and deletes credentials. Providers ask for them at each poll, so a change needs no more than storing. */
public final class ProviderConfigs {

    private ProviderConfigs() {}

    public static Decision put(Situation situation, ProviderConfig wanted) {
        ProviderConfig current = situation.fleet().providerConfig(wanted.key()).orElse(null);
        Credentials spec = current == null ? wanted.spec() : wanted.spec().completedFrom(current.spec());
        if (current != null && current.isLocked() && spec.secrets().isEmpty()) return Decision.refuse(locked(current));
        Optional<String> missing = spec.missingSecret();
        if (missing.isPresent())
            return Decision.refuse(Problem.invalid(
                    "spec." + missing.get(),
                    spec.kubernetes() == null ? "is required" : "is required with a clientCertificate",
                    "Add it. No reply will show it."));
        boolean generated =
                spec.kubeadm() != null || (current != null && current.spec().kubeadm() != null);
        if (generated && (current == null || !spec.equals(current.spec())))
            return Decision.conflict(
                    "ProviderConfig %s holds the keys of a cluster that Muster builds, and only Muster writes those."
                            .formatted(wanted.key()),
                    "Leave it out. It comes and goes with its cluster.");
        if (current != null
                && !Objects.equals(current.spec().cloud(), spec.cloud())
                && !situation.fleet().usersOf(current.key()).isEmpty())
            return Decision.conflict(
                    "ProviderConfig %s is in use, so it cannot become that of another provider."
                            .formatted(current.key()),
                    "Give the new credentials another name.");
        var status = new ProviderConfig.Status(spec.secrets());
        if (current == null) {
            var made = new ProviderConfig(
                    wanted.metadata().created(situation.ids().next(), situation.now()), spec, status);
            return Decision.created(made, EventType.PROVIDER_CONFIG_CREATED, "Created.");
        }
        boolean specChanged = !spec.equals(current.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(wanted.metadata()))
            return Decision.unchanged(current);
        var changed = new ProviderConfig(current.metadata().changedTo(wanted.metadata(), specChanged), spec, status);
        return Decision.changed(changed, EventType.PROVIDER_CONFIG_CHANGED, Phrases.change(specChanged));
    }

    public static Decision delete(Situation situation, ProviderConfig config) {
        Set<Key> users = situation.fleet().usersOf(config.key());
        if (users.isEmpty()) return Decision.deleted(config, EventType.PROVIDER_CONFIG_DELETED, "Deleted.");
        String named = Phrases.firstFew(users.stream().map(Key::name));
        return Decision.conflict(
                "ProviderConfig %s is in use by %s: %s."
                        .formatted(config.key(), Spelling.count(users.size(), "cluster"), named),
                "Delete those clusters, or give them another spec.providerConfig.");
    }

    public static Outcome<Credentials> credentials(Fleet fleet, Key key) {
        ProviderConfig config = fleet.providerConfig(key).orElse(null);
        if (config == null) return new Outcome.Refused<>(Problem.notFound(Kind.PROVIDER_CONFIG, key));
        return config.isLocked() ? new Outcome.Refused<>(locked(config)) : new Outcome.Ok<>(config.spec());
    }

    private static Problem locked(ProviderConfig config) {
        return new Problem(
                ErrorCode.CONFLICT,
                "The secrets of ProviderConfig %s were encrypted with another key than the encryption.key that this server has."
                        .formatted(config.key()),
                "Add the line with that key to the file and restart, or apply the ProviderConfig with its secrets.");
    }
}
