package dev.muster.model;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a cluster needs to start an instance. The instance's uid is the idempotency key.
 *
 * @param secrets the value of each of {@link Run#secretKeys}, by its path
 * @param volume the name, in the instance's namespace, under which its {@code run.volumes} are kept
 * @param retries with {@code restart: onFailure}, how often it is started again in its place before it has failed
 * @param nodeBound whether it may run on its berth's node alone, even where the cluster would move it
 */
public record Assignment(
        Berth berth,
        String workload,
        int index,
        Run run,
        @Default("{}") Resources resources,
        Map<String, Confidential> secrets,
        @Nullable String volume,
        @Default("0") int retries,
        boolean nodeBound) {
    public Assignment {
        if (volume != null) Require.name("volume", volume);
        Require.that(volume != null || run.volumes().isEmpty(), "volume", "is required with run.volumes");
        secrets = Map.copyOf(secrets);
    }

    /** Of an instance that needs neither secrets, volumes nor retries. */
    public Assignment(Berth berth, String workload, int index, Run run, Resources resources) {
        this(berth, workload, index, run, resources, Map.of(), null, 0, false);
    }

    public Assignment at(Berth other) {
        return new Assignment(other, workload, index, run, resources, secrets, volume, retries, nodeBound);
    }

    public Assignment running(Run other, Map<String, Confidential> itsSecrets) {
        return new Assignment(berth, workload, index, other, resources, itsSecrets, volume, retries, nodeBound);
    }

    /** Throws {@link InvalidField} if it came without that value. */
    public String reveal(SecretKey key) {
        Confidential value = secrets.get(key.path());
        if (value == null) throw new InvalidField("secrets", "lacks " + key.path());
        return value.text();
    }

    public String valueOf(Run.Variable variable) {
        return variable.secret() == null ? variable.value() : reveal(variable.secret());
    }

    public String contentOf(GivenFile file) {
        return file.content() != null ? file.content() : reveal(Objects.requireNonNull(file.secret()));
    }
}
