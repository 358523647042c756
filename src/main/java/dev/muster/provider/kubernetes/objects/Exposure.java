package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a running instance is reached, or why that is not known. */
record Exposure(List<Endpoint> endpoints, @Nullable Obstacle obstacle) {
    static final Exposure NONE = new Exposure(List.of(), null);

    static Exposure of(Snapshot snapshot, ReplicaSet set, InstancePod pod) {
        var endpoints = new ArrayList<Endpoint>();
        for (Run.Port port : set.ports()) {
            Exposure one = of(snapshot, set.parts(), pod, port);
            if (one.obstacle() != null) return one;
            endpoints.addAll(one.endpoints());
        }
        return new Exposure(endpoints, null);
    }

    private static Exposure of(Snapshot snapshot, Parts parts, InstancePod pod, Run.Port port) {
        if (port.expose() == Expose.NONE) return NONE;
        int number = Objects.requireNonNull(port.port());
        boolean inside = port.expose() == Expose.CLUSTER;
        if (inside && !(parts.services().contains(Expose.CLUSTER) && snapshot.seesServices()))
            return at(port, pod.address(), number, new Obstacle("Its pod has no address yet.", true));
        if (!snapshot.seesServices())
            return unknown(new Obstacle("Muster may no longer list and watch Services.", true));
        String name = parts.serviceName(port.expose());
        Service service = snapshot.service(name).orElse(null);
        if (service == null) return unknown(new Obstacle("Its Service " + name + " is gone.", false));
        if (inside)
            return at(
                    port,
                    service.clusterIp(),
                    number,
                    new Obstacle("Its Service " + name + " has no cluster IP.", false));
        if (service.balancer() != null)
            return at(
                    port,
                    service.balancer(),
                    number,
                    new Obstacle("The load balancer of its Service " + name + " has no address yet.", true));
        Integer nodePort = service.nodePorts().get(number);
        if (nodePort == null)
            return unknown(new Obstacle("Its Service %s has no node port for %s.".formatted(name, port.name()), false));
        Node node = Objects.requireNonNull(snapshot.nodes().get(pod.node()));
        return at(
                port,
                node.address(),
                nodePort,
                new Obstacle("Node " + node.name() + " has no external or internal IP address.", false));
    }

    private static Exposure at(Run.Port port, String host, int number, Obstacle withoutHost) {
        return host.isBlank()
                ? unknown(withoutHost)
                : new Exposure(List.of(new Endpoint(port.name(), host, number)), null);
    }

    private static Exposure unknown(Obstacle why) {
        return new Exposure(List.of(), why);
    }
}
