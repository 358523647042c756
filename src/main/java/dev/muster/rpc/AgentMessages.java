package dev.muster.rpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.AgentBus.Offer;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.Cpu;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Plot;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.Usage;
import dev.muster.proto.AgentProto;
import dev.muster.proto.AgentProto.CertifyReply;
import dev.muster.proto.AgentProto.CertifyRequest;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** The model to and from the messages of {@code agent.proto}. Reading throws {@link IllegalArgumentException} on bad values. */
public final class AgentMessages {
    public static final ServiceDescriptor SERVICE = AgentProto.getDescriptor().findServiceByName("Agents");
    public static final ServiceDescriptor CERTIFICATES =
            AgentProto.getDescriptor().findServiceByName("Certificates");
    public static final Methods<FromAgent, ToAgent> JOIN =
            Methods.of(SERVICE, "Join", FromAgent.getDefaultInstance(), ToAgent.getDefaultInstance());
    public static final Methods<CertifyRequest, CertifyReply> CERTIFY =
            Methods.of(CERTIFICATES, "Certify", CertifyRequest.getDefaultInstance(), CertifyReply.getDefaultInstance());

    /** A stream that stays silent for this many heartbeats is dead. */
    public static final int SILENT_HEARTBEATS = 3;

    private AgentMessages() {}

    public static ToAgent.Instance write(Berth berth) {
        return ToAgent.Instance.newBuilder()
                .setNamespace(berth.instance().namespace())
                .setName(berth.instance().name())
                .setUid(berth.uid())
                .build();
    }

    public static Berth read(ToAgent.Instance instance, String node) {
        return new Berth(new Ref(instance.getNamespace(), instance.getName(), instance.getUid()), node);
    }

    /** What has no effect is left out, so that the receiver need not support it. */
    public static ToAgent.Assignment write(Assignment assignment) {
        var message = ToAgent.Assignment.newBuilder()
                .setInstance(write(assignment.berth()))
                .setWorkload(assignment.workload())
                .setIndex(assignment.index())
                .setRun(AgentRuns.write(assignment.run()))
                .putAllResources(assignment.resources().asMap());
        assignment.secrets().forEach((path, value) -> message.putSecrets(path, value.text()));
        if (assignment.volume() != null && !assignment.run().volumes().isEmpty())
            message.setVolume(assignment.volume());
        if (assignment.run().restart() == Run.Restart.ON_FAILURE) message.setRetries(assignment.retries());
        return message.build();
    }

    /** An empty node is none. */
    public static Assignment read(ToAgent.Assignment assignment, String node) {
        var secrets = new HashMap<String, Confidential>();
        assignment.getSecretsMap().forEach((path, value) -> secrets.put(path, new Confidential(value)));
        return new Assignment(
                new Berth(read(assignment.getInstance(), node).instance(), AgentRuns.orNull(node)),
                assignment.getWorkload(),
                assignment.getIndex(),
                AgentRuns.read(assignment.getRun()),
                Resources.of(assignment.getResourcesMap()),
                secrets,
                AgentRuns.orNull(assignment.getVolume()),
                assignment.getRetries(),
                false);
    }

    public static ToAgent.Volume write(Plot plot) {
        return ToAgent.Volume.newBuilder()
                .setNamespace(plot.namespace())
                .setName(plot.name())
                .build();
    }

    /** An empty node is none. */
    public static Plot read(ToAgent.Volume volume, String node) {
        return new Plot(volume.getNamespace(), volume.getName(), AgentRuns.orNull(node));
    }

    public static FromAgent.Inventory write(Offer offer) {
        return FromAgent.Inventory.newBuilder()
                .putAllTotal(offer.total().asMap())
                .putAllUsedByOthers(offer.usedByOthers().asMap())
                .addAllRuns(offer.runs().stream().map(Spelling::of).toList())
                .addAllSupports(offer.paths())
                .build();
    }

    public static Offer read(FromAgent.Inventory inventory) {
        return new Offer(
                Resources.of(inventory.getTotalMap()),
                Resources.of(inventory.getUsedByOthersMap()),
                Arrays.stream(RunKind.values())
                        .filter(kind -> inventory.getRunsList().contains(Spelling.of(kind)))
                        .toList(),
                Set.copyOf(inventory.getSupportsList()));
    }

    public static FromAgent.Sightings write(List<Sighting> sightings) {
        return FromAgent.Sightings.newBuilder()
                .addAllItems(sightings.stream().map(AgentMessages::write).toList())
                .build();
    }

    /** One that cannot be read fails them all, because leaving it out would say that it is not there. */
    public static List<Sighting> read(FromAgent.Sightings sightings) {
        return sightings.getItemsList().stream().map(AgentMessages::read).toList();
    }

    public static FromAgent.Instances writeInstances(List<Berth> berths) {
        return FromAgent.Instances.newBuilder()
                .addAllItems(berths.stream().map(AgentMessages::write).toList())
                .build();
    }

    public static List<Berth> read(FromAgent.Instances instances, String node) {
        return instances.getItemsList().stream()
                .map(instance -> read(instance, node))
                .toList();
    }

    public static FromAgent.Usages writeUsages(List<Usage> usages) {
        var message = FromAgent.Usages.newBuilder();
        for (Usage usage : usages) {
            message.addItemsBuilder()
                    .setUid(usage.uid())
                    .setCpuMillis(usage.cpu().millis())
                    .setMemoryBytes(usage.memory().count());
        }
        return message.build();
    }

    public static List<Usage> read(FromAgent.Usages usages) {
        return usages.getItemsList().stream()
                .map(usage ->
                        new Usage(usage.getUid(), new Cpu(usage.getCpuMillis()), new Bytes(usage.getMemoryBytes())))
                .toList();
    }

    private static FromAgent.Sighting write(Sighting sighting) {
        var message = FromAgent.Sighting.newBuilder()
                .setUid(sighting.uid())
                .setPhase(FromAgent.Sighting.Phase.valueOf(sighting.phase().name()))
                .setReady(sighting.ready())
                .setRestarts(sighting.restarts())
                .setCrashes(sighting.crashes())
                .setMessage(sighting.message());
        if (sighting.exitCode() != null) message.setExitCode(sighting.exitCode());
        for (Endpoint endpoint : sighting.endpoints()) {
            message.addEndpointsBuilder()
                    .setName(endpoint.name())
                    .setHost(endpoint.host())
                    .setPort(endpoint.port());
        }
        return message.build();
    }

    private static Sighting read(FromAgent.Sighting sighting) {
        return new Sighting(
                sighting.getUid(),
                phase(sighting),
                sighting.getReady(),
                sighting.getEndpointsList().stream()
                        .map(endpoint -> new Endpoint(endpoint.getName(), endpoint.getHost(), endpoint.getPort()))
                        .toList(),
                sighting.hasExitCode() ? Integer.valueOf(sighting.getExitCode()) : null,
                sighting.getRestarts(),
                sighting.getCrashes(),
                sighting.getMessage());
    }

    private static InstancePhase phase(FromAgent.Sighting sighting) {
        return switch (sighting.getPhase()) {
            case STARTING -> InstancePhase.STARTING;
            case RUNNING -> InstancePhase.RUNNING;
            case STOPPING -> InstancePhase.STOPPING;
            case STOPPED -> InstancePhase.STOPPED;
            case FAILED -> InstancePhase.FAILED;
            case SUCCEEDED -> InstancePhase.SUCCEEDED;
            case PHASE_UNSPECIFIED, UNRECOGNIZED ->
                throw new IllegalArgumentException("Instance %s is in phase %d, which this server does not know."
                        .formatted(sighting.getUid(), sighting.getPhaseValue()));
        };
    }
}
