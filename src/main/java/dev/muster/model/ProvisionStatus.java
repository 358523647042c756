package dev.muster.model;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far a cluster is built. Each step is stored before it is taken.
 *
 * @param cloud the provider that makes its machines
 * @param built whether its API server has ever answered
 * @param publicAddresses whether its masters get any
 * @param failure the cloud's latest refusal, while it stands
 */
public record ProvisionStatus(
        String cloud,
        Step step,
        boolean built,
        boolean publicAddresses,
        @Nullable HostPort endpoint,
        List<Node> nodes,
        @Nullable Failure failure) {
    @Capitalized
    public enum Step {
        /** Nothing has been made. */
        CHECKING,
        RESERVING_ADDRESS,
        CREATING_MACHINES,
        WAITING_FOR_API,
        DONE,
        REMOVING_MACHINES,
        /** The cluster is being deleted, and there is no way back. */
        DISMANTLING
    }

    public record Failure(Step step, String message) {}

    @Capitalized
    public enum NodePhase {
        CREATING,
        RUNNING,
        /** Muster's instances are leaving it. */
        DRAINING,
        /** Other pods are leaving it. */
        EVICTING,
        DELETING
    }

    /**
     * One machine.
     *
     * @param name that of its host, and of its Kubernetes node
     * @param number counts masters and workers apart, from 1. A replacement keeps it.
     * @param founder whether it starts the cluster, which the others join
     * @param address the number of the cluster's public address that leads to it. The first is the endpoint.
     */
    public record Node(
            String uuid,
            String name,
            int number,
            boolean master,
            boolean founder,
            NodePhase phase,
            @Nullable Integer address,
            @Nullable String machineId,
            @Nullable String privateIp,
            @Nullable String publicIp) {
        public Node in(NodePhase next) {
            return new Node(uuid, name, number, master, founder, next, address, machineId, privateIp, publicIp);
        }

        public Node behind(int otherAddress) {
            return new Node(uuid, name, number, master, founder, phase, otherAddress, machineId, privateIp, publicIp);
        }

        public Node on(Machine machine, @Nullable String newPublicIp) {
            return new Node(
                    uuid,
                    name,
                    number,
                    master,
                    founder,
                    phase,
                    address,
                    machine.id(),
                    machine.privateIp(),
                    newPublicIp);
        }
    }

    public ProvisionStatus {
        nodes = List.copyOf(nodes);
    }

    public static ProvisionStatus begun(String cloud) {
        return new ProvisionStatus(cloud, Step.CHECKING, false, false, null, List.of(), null);
    }

    /** Whether its API server may be dialled. */
    public boolean isDialled() {
        return step != Step.DISMANTLING && (built || step == Step.WAITING_FOR_API);
    }

    /** Whether its silence is an outage. */
    public boolean isInService() {
        return built && step != Step.DISMANTLING;
    }

    @Derived
    public String progress() {
        String doing = switch (step) {
            case CHECKING -> "Checking the credentials, flavors, image, networks and quota.";
            case RESERVING_ADDRESS ->
                publicAddresses
                        ? "Reserving a public address."
                        : "Making the first master, whose address will be the endpoint.";
            case CREATING_MACHINES ->
                nodes.isEmpty()
                        ? "Making machines."
                        : "Making machines: %d of %d run."
                                .formatted(
                                        count(NodePhase.RUNNING), count(NodePhase.RUNNING) + count(NodePhase.CREATING));
            case WAITING_FOR_API -> "Waiting for the API server at " + endpoint + ".";
            case DONE -> "";
            case REMOVING_MACHINES ->
                "Removing "
                        + nodes.stream()
                                .filter(node -> node.phase() != NodePhase.RUNNING && node.phase() != NodePhase.CREATING)
                                .limit(5)
                                .map(node -> node.name() + " (" + Spelling.of(node.phase()) + ")")
                                .collect(Collectors.joining(", "))
                        + ".";
            case DISMANTLING ->
                "Deleting its machines and addresses: " + Spelling.count(nodes.size(), "machine") + " left.";
        };
        if (failure != null && step == Step.DONE) return "Its machines cannot be looked after: " + failure.message();
        return failure == null
                ? doing
                : "%s Step %s failed, and is tried again: %s"
                        .formatted(doing, Spelling.of(failure.step()), failure.message())
                        .strip();
    }

    public long count(NodePhase phase) {
        return nodes.stream().filter(node -> node.phase() == phase).count();
    }

    /** A failure belongs to its step, and ends with it. */
    public ProvisionStatus at(Step next) {
        return next == step
                ? this
                : new ProvisionStatus(cloud, next, built || next == Step.DONE, publicAddresses, endpoint, nodes, null);
    }

    public ProvisionStatus withEndpoint(@Nullable HostPort value) {
        return new ProvisionStatus(cloud, step, built, publicAddresses, value, nodes, failure);
    }

    public ProvisionStatus withNodes(List<Node> value) {
        return new ProvisionStatus(cloud, step, built, publicAddresses, endpoint, value, failure);
    }

    public ProvisionStatus withFailure(@Nullable String message) {
        return new ProvisionStatus(
                cloud,
                step,
                built,
                publicAddresses,
                endpoint,
                nodes,
                message == null ? null : new Failure(step, message));
    }
}
