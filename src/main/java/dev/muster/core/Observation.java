package dev.muster.core;

import dev.muster.model.Berth;
import dev.muster.model.Credentials;
import dev.muster.model.Health;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Machine;
import dev.muster.model.Plot;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** News from the world outside. Any of it may come late or twice. */
public sealed interface Observation {
    record ProfileAccepted(Ref cluster, long revision) implements Observation {}

    /** Every attempt of one round failed. */
    record ProfileFailed(Ref cluster, long revision, String error) implements Observation {}

    /** A report without a stamp comes from outside, and holds until a poll disagrees. */
    record HealthReported(Key cluster, @Nullable Stamp stamp, Health.State state, String reason)
            implements Observation {}

    record RoomReported(Key cluster, Stamp stamp, Room room) implements Observation {}

    /** The instances whose state differs from what was last reported. It says nothing of the others. */
    record InstancesSeen(Ref cluster, List<Sighting> sightings) implements Observation {
        public InstancesSeen {
            sightings = List.copyOf(sightings);
        }
    }

    /** Instances that a cluster shows, and that its dispatcher has no order about; if {@code whole}, there are no others. */
    record UnorderedSeen(Ref cluster, List<Berth> berths, boolean whole) implements Observation {}

    record UsageSeen(Ref cluster, List<Usage> usages) implements Observation {}

    record VolumesErased(Ref cluster, List<Plot> plots) implements Observation {}

    /** The cloud has all that this generation of the spec asks for. The keys are fresh, and are used only if none are stored. */
    record BuildChecked(Ref cluster, long generation, boolean publicAddresses, Credentials keys)
            implements Observation {}

    /**
     * How the machines of a cluster that Muster builds stand.
     *
     * @param step that of the plan which it answers
     * @param endpointIp the first of the cluster's public addresses
     * @param empty whether nothing of the cluster is left in the cloud
     */
    record BuildSeen(
            Ref cluster,
            ProvisionStatus.Step step,
            List<NodeSeen> nodes,
            @Nullable String endpointIp,
            boolean empty,
            @Nullable String failure)
            implements Observation {}

    /** The machine is given when it is up. A node is retired when no pod is left on it. */
    record NodeSeen(
            String uuid,
            @Nullable Machine machine,
            @Nullable String publicIp,
            boolean retired,
            boolean gone) {}

    /** The outcome of a call to a scheduler that is another process. With no error, it answered. */
    record SchedulerProbed(
            String scheduler, HostPort address, @Nullable String error) implements Observation {}

    /** Places a report of our own collector: the sequence grows within one incarnation. */
    record Stamp(String clusterUid, String incarnation, long sequence) {}
}
