package dev.muster.core.application;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Secrets;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Confidential;
import dev.muster.model.ErrorCode;
import dev.muster.model.InvalidField;
import dev.muster.model.Membership;
import dev.muster.model.Metadata;
import dev.muster.model.Problem;
import dev.muster.model.Secret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An application's key and what its parts publish. They are kept in its Secret, and so are encrypted and never shown. */
final class Values {
    static final int LONGEST_KEY = 48;

    /** No id has it: an alias has no dot, and a number follows each of an id's own. */
    private static final String BETWEEN = "..";

    private Values() {}

    static Optional<Map<String, Confidential>> of(Fleet fleet, Application application) {
        return fleet.secret(Application.secretOf(application.key()))
                .map(secret -> secret.spec().data());
    }

    static SortedMap<String, String> publishedBy(Map<String, Confidential> all, ComponentMonitor component) {
        var values = new TreeMap<String, String>();
        for (String key : component.part().definition().exports()) {
            Confidential value = all.get(component.draft().id + BETWEEN + key);
            if (value != null) values.put(key, value.text());
        }
        return values;
    }

    /** This also mends a Secret that cannot be decrypted, at the cost of what was published. */
    static Decision withNewKey(Situation situation, Application application) {
        var data = new HashMap<>(of(situation.fleet(), application).orElse(Map.of()));
        data.put(
                Membership.KEY,
                new Confidential(situation.policy().applications().newKey().get()));
        return store(situation, application, data);
    }

    static Decision publish(
            Situation situation, Application application, String partId, Map<String, Confidential> values) {
        var data = new HashMap<>(of(situation.fleet(), application).orElseThrow());
        values.forEach((key, value) -> data.put(partId + BETWEEN + key, value));
        try {
            return store(situation, application, data);
        } catch (InvalidField tooMuch) {
            return Decision.refuse(new Problem(
                    ErrorCode.TOO_LARGE, "The values of an application may be 512Ki in all.", "Publish less."));
        }
    }

    /** So that a later group instance of the same number does not begin with another's values. */
    static List<Change> forgetAllBut(Situation situation, Application application, List<ApplicationStatus.Part> parts) {
        Map<String, Confidential> before = of(situation.fleet(), application).orElse(Map.of());
        if (before.size() <= 1) return List.of();
        Set<String> ids = parts.stream()
                .filter(part -> part.workload() != null)
                .map(ApplicationStatus.Part::id)
                .collect(Collectors.toSet());
        var data = new HashMap<>(before);
        data.keySet().removeIf(key -> key.contains(BETWEEN) && !ids.contains(key.substring(0, key.indexOf(BETWEEN))));
        return data.size() == before.size()
                ? List.of()
                : store(situation, application, data).changes();
    }

    private static Decision store(Situation situation, Application application, Map<String, Confidential> data) {
        return Secrets.put(
                situation,
                new Secret(
                        Metadata.of(
                                Application.secretOf(application.key()),
                                Map.of(Application.LABEL, application.metadata().name())),
                        new Secret.Spec(
                                "The key of application "
                                        + application.metadata().name() + ", and what its parts have published.",
                                data),
                        new Secret.Status(Map.of())));
    }
}
