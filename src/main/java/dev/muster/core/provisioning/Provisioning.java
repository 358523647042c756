package dev.muster.core.provisioning;

import dev.muster.core.Observation;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.Health;
import dev.muster.model.HostPort;
import dev.muster.model.InstancePhase;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.ProvisionStatus.Node;
import dev.muster.model.ProvisionStatus.NodePhase;
import dev.muster.model.ProvisionStatus.Step;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides which machines a cluster that Muster builds is to have, and which step it is at. */
public final class Provisioning {
    private Provisioning() {}

    /** The next status, which is the same one when there is nothing to do. */
    public static ProvisionStatus advance(
            Situation situation, Cluster cluster, Provision spec, ProvisionStatus status) {
        return switch (status.step()) {
            case CHECKING, DISMANTLING -> status;
            case RESERVING_ADDRESS -> status.publicAddresses() ? status : foundAlone(situation, cluster, status);
            case WAITING_FOR_API, CREATING_MACHINES, DONE, REMOVING_MACHINES -> {
                ProvisionStatus next = status.withNodes(nodes(situation, cluster, spec, status));
                yield next.at(step(cluster, next));
            }
        };
    }

    public static ProvisionStatus checked(Provision spec, ProvisionStatus status, boolean publicAddresses) {
        return new ProvisionStatus(
                status.cloud(),
                spec.endpoint() == null ? Step.RESERVING_ADDRESS : Step.CREATING_MACHINES,
                false,
                publicAddresses,
                spec.endpoint(),
                List.of(),
                null);
    }

    public static ProvisionStatus dismantled(ProvisionStatus status) {
        return status.at(Step.DISMANTLING)
                .withNodes(status.nodes().stream()
                        .map(node -> node.in(NodePhase.DELETING))
                        .toList());
    }

    public static ProvisionStatus seen(ProvisionStatus status, Observation.BuildSeen seen) {
        Map<String, Observation.NodeSeen> news =
                seen.nodes().stream().collect(Collectors.toMap(Observation.NodeSeen::uuid, node -> node));
        var nodes = new ArrayList<Node>();
        for (Node node : status.nodes()) {
            Observation.NodeSeen shown = news.get(node.uuid());
            if (shown == null) nodes.add(node);
            else if (!shown.gone()) nodes.add(after(node, shown));
        }
        ProvisionStatus next = status.withNodes(nodes);
        if (seen.step() != status.step()) return next;
        if (status.step() == Step.RESERVING_ADDRESS && seen.endpointIp() != null)
            return reached(next, seen.endpointIp());
        return next.withFailure(seen.failure());
    }

    private static Node after(Node node, Observation.NodeSeen shown) {
        Node known = shown.machine() == null ? node : node.on(shown.machine(), shown.publicIp());
        if (node.phase() == NodePhase.CREATING && shown.machine() != null) return known.in(NodePhase.RUNNING);
        return node.phase() == NodePhase.EVICTING && shown.retired() ? known.in(NodePhase.DELETING) : known;
    }

    /** In a cloud without public addresses, the others can be told where to join only when the founder has an address. */
    private static ProvisionStatus foundAlone(Situation situation, Cluster cluster, ProvisionStatus status) {
        if (status.nodes().isEmpty()) return status.withNodes(List.of(node(situation, cluster, 1, true, true, null)));
        String ip = status.nodes().get(0).privateIp();
        return ip == null ? status : reached(status, ip);
    }

    private static ProvisionStatus reached(ProvisionStatus status, String ip) {
        return status.withEndpoint(new HostPort(ip, Provision.API_PORT)).at(Step.CREATING_MACHINES);
    }

    private static Step step(Cluster cluster, ProvisionStatus status) {
        if (status.count(NodePhase.CREATING) > 0) return Step.CREATING_MACHINES;
        if (!status.built()
                && (status.step() != Step.WAITING_FOR_API
                        || cluster.status().health().state() != Health.State.READY)) return Step.WAITING_FOR_API;
        return !status.built()
                        || status.count(NodePhase.RUNNING) == status.nodes().size()
                ? Step.DONE
                : Step.REMOVING_MACHINES;
    }

    /** A number is given again only when its last holder is gone, since a node's name follows from it. */
    private static List<Node> nodes(Situation situation, Cluster cluster, Provision spec, ProvisionStatus status) {
        var nodes = new ArrayList<Node>();
        for (Node node : status.nodes()) nodes.add(node.in(phase(situation, cluster, spec, status, node)));
        if (cluster.status().deleting()) return nodes;
        if (status.built()) handOverEndpoint(nodes);
        for (int number = 1; number <= spec.masters(); number++) {
            if (has(nodes, true, number)) continue;
            boolean founder = nodes.stream().noneMatch(node -> node.master() && (node.founder() || status.built()));
            nodes.add(node(
                    situation, cluster, number, true, founder, status.publicAddresses() ? freeAddress(nodes) : null));
        }
        for (int number = 1; number <= spec.workers(); number++) {
            if (!has(nodes, false, number)) nodes.add(node(situation, cluster, number, false, false, null));
        }
        nodes.sort(Comparator.comparing((Node node) -> !node.master()).thenComparingInt(Node::number));
        return nodes;
    }

    private static NodePhase phase(
            Situation situation, Cluster cluster, Provision spec, ProvisionStatus status, Node node) {
        boolean surplus = !node.master() && node.number() > spec.workers();
        return switch (node.phase()) {
            case CREATING -> surplus || cluster.status().deleting() ? NodePhase.DELETING : node.phase();
            case RUNNING -> !surplus ? node.phase() : status.built() ? NodePhase.DRAINING : NodePhase.DELETING;
            case DRAINING ->
                !surplus ? NodePhase.RUNNING : isInUse(situation, cluster, node) ? node.phase() : NodePhase.EVICTING;
            case EVICTING, DELETING -> node.phase();
        };
    }

    private static boolean isInUse(Situation situation, Cluster cluster, Node node) {
        return situation.fleet().instancesOn(cluster).stream()
                .anyMatch(instance ->
                        node.name().equals(instance.spec().node()) && instance.phase() != InstancePhase.LOST);
    }

    /** A new master joins through the endpoint, so that must lead to one that is in the cluster. */
    private static void handOverEndpoint(List<Node> nodes) {
        if (nodes.stream().anyMatch(node -> Objects.equals(node.address(), 1))) return;
        nodes.stream()
                .filter(node -> node.address() != null && node.phase() == NodePhase.RUNNING)
                .findFirst()
                .ifPresent(heir -> nodes.set(nodes.indexOf(heir), heir.behind(1)));
    }

    private static int freeAddress(List<Node> nodes) {
        return IntStream.iterate(1, number -> number + 1)
                .filter(number -> nodes.stream().noneMatch(node -> Objects.equals(node.address(), number)))
                .findFirst()
                .orElseThrow();
    }

    private static boolean has(List<Node> nodes, boolean master, int number) {
        return nodes.stream().anyMatch(node -> node.master() == master && node.number() == number);
    }

    /** The workers of a simulated cluster are its nodes, and have their names. */
    private static Node node(
            Situation situation,
            Cluster cluster,
            int number,
            boolean master,
            boolean founder,
            @Nullable Integer address) {
        String name = !master && cluster.status().provider().equals(Settings.Providers.FAKE)
                ? "node-" + number
                : Spelling.hostName(cluster.metadata().name(), 40) + (master ? "-master-" : "-worker-") + number;
        return new Node(
                situation.ids().next(), name, number, master, founder, NodePhase.CREATING, address, null, null, null);
    }
}
