package dev.muster.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an application says to one of its workloads.
 *
 * @param part its id in the application
 * @param waitingFor why the gate is not open
 * @param demand the replicas that its own load calls for; one more than its maximum if that is too few
 * @param keyRevision when the application's key was last rotated
 */
public record Membership(
        String application,
        String applicationId,
        String part,
        Gate gate,
        @Default("") String waitingFor,
        @Nullable Integer demand,
        @Nullable Long keyRevision) {
    public static final String KEY = "key";

    public enum Gate {
        OPEN,
        /** Instances start, and none is updated. */
        STEADY,
        /** What runs goes on. New instances are held. */
        SHUT,
        /** What runs is stopped too, and held in its place. */
        STOPPED;

        public boolean letsStart() {
            return this == OPEN || this == STEADY;
        }
    }

    public Membership withGate(Gate value, String why) {
        return new Membership(application, applicationId, part, value, why, demand, keyRevision);
    }

    public Membership withDemand(int value) {
        return new Membership(application, applicationId, part, gate, waitingFor, value, keyRevision);
    }

    public Membership withKeyRevision(long value) {
        return new Membership(application, applicationId, part, gate, waitingFor, demand, value);
    }

    /** All that an instance is told of its application. */
    public List<Run.Variable> variables(String metadataUrl, @Nullable String metadataCa) {
        String secret = Application.secretOf(new Key(Key.DEFAULT_NAMESPACE, application))
                .name();
        var variables = new ArrayList<>(List.of(
                new Run.Variable("MUSTER_METADATA_URL", metadataUrl),
                new Run.Variable("MUSTER_APPLICATION_ID", applicationId),
                new Run.Variable("MUSTER_APPLICATION_KEY", "", new SecretKey(secret, KEY)),
                new Run.Variable("MUSTER_ALIAS", part)));
        if (metadataCa != null) variables.add(new Run.Variable("MUSTER_METADATA_CA", metadataCa));
        return variables;
    }
}
