package dev.muster.core.provisioning;

import dev.muster.core.Observation;
import dev.muster.model.BuildPlan;
import dev.muster.model.HostPort;
import dev.muster.model.ProvisionStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the stored plan of one cluster into what is wanted of its {@link Yard}, and the yard into a report. */
public final class Works {
    private final Yard yard;
    private final Set<String> retired = new HashSet<>();
    private BuildPlan plan;

    /** If the first plan is past its checks, somebody else has worked on it. */
    public Works(Yard yard, BuildPlan first, Instant now) {
        this.yard = yard;
        plan = first;
        if (first.status().step() != ProvisionStatus.Step.CHECKING) {
            for (ProvisionStatus.Node node : first.status().nodes()) {
                if (node.phase() != ProvisionStatus.NodePhase.DELETING || node.machineId() == null)
                    yard.inherit(node.uuid(), now);
            }
            addresses().forEach(address -> yard.inherit(address, now));
        }
        follow(first);
    }

    public BuildPlan plan() {
        return plan;
    }

    public void follow(BuildPlan next) {
        plan = next;
        ProvisionStatus status = next.status();
        retired.retainAll(
                status.nodes().stream().map(ProvisionStatus.Node::uuid).toList());
        for (ProvisionStatus.Node node : status.nodes()) {
            if (node.phase() == ProvisionStatus.NodePhase.DELETING) yard.drop(node.uuid());
            else
                yard.want(node.uuid(), node.address() == null ? null : address(node.address()), node.machineId(), true);
        }
        if (status.step() == ProvisionStatus.Step.RESERVING_ADDRESS && status.publicAddresses())
            yard.wantAddress(address(1));
        if (status.step() == ProvisionStatus.Step.DISMANTLING && !yard.isClearing()) {
            addresses().forEach(yard::dropAddress);
            yard.clear();
        }
    }

    public Optional<ProvisionStatus.Node> node(String uuid) {
        return plan.status().nodes().stream()
                .filter(node -> node.uuid().equals(uuid))
                .findFirst();
    }

    /** Those whose pods must still be moved. */
    public List<ProvisionStatus.Node> toRetire() {
        return plan.status().nodes().stream()
                .filter(node -> node.phase() == ProvisionStatus.NodePhase.EVICTING && !retired.contains(node.uuid()))
                .toList();
    }

    public void retired(ProvisionStatus.Node node) {
        retired.add(node.uuid());
    }

    /** Takes what has gone wrong outside the yard. */
    public Observation.BuildSeen report(@Nullable String trouble) {
        var nodes = new ArrayList<Observation.NodeSeen>();
        String failure = trouble != null ? trouble : lostEndpoint();
        for (ProvisionStatus.Node node : plan.status().nodes()) {
            Standing standing = yard.standing(node.uuid());
            boolean gone = standing.state() == Standing.State.GONE || standing.state() == Standing.State.LOST;
            if (failure == null && !gone && !standing.trouble().isEmpty())
                failure = node.name() + ": " + standing.trouble();
            nodes.add(new Observation.NodeSeen(
                    node.uuid(),
                    standing.state() == Standing.State.UP ? standing.machine() : null,
                    standing.publicIp(),
                    retired.contains(node.uuid()),
                    gone));
        }
        return new Observation.BuildSeen(
                plan.cluster(),
                plan.status().step(),
                nodes,
                yard.ipOf(address(1)).orElse(null),
                yard.isEmpty(),
                failure != null ? failure : yard.trouble().orElse(null));
    }

    /** The endpoint is in the cluster's certificates, so another address is no substitute. */
    private @Nullable String lostEndpoint() {
        HostPort endpoint = plan.status().endpoint();
        if (endpoint == null || plan.spec().endpoint() != null || yard.isClearing()) return null;
        return yard.ipOf(address(1))
                .filter(ip -> !ip.equals(endpoint.host()))
                .map(ip ->
                        "The address of its endpoint, %s, is no longer in the cloud. Make a new cluster, and delete this one."
                                .formatted(endpoint.host()))
                .orElse(null);
    }

    private List<String> addresses() {
        return plan.status().publicAddresses()
                ? IntStream.rangeClosed(1, plan.spec().masters())
                        .mapToObj(Works::address)
                        .toList()
                : List.of();
    }

    private static String address(int number) {
        return "address-" + number;
    }
}
