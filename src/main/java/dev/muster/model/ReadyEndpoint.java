package dev.muster.model;

import java.util.ArrayList;
import java.util.List;

/** One exposed port of an instance that can serve. The name is the port's. */
public record ReadyEndpoint(
        String namespace,
        String workload,
        String instance,
        int index,
        String cluster,
        String clusterNamespace,
        String name,
        String host,
        int port,
        Expose expose) {
    /** None unless the instance is ready. The workload tells how each port is exposed. */
    public static List<ReadyEndpoint> of(Workload workload, Instance instance) {
        InstanceSpec spec = instance.spec();
        if (!instance.status().ready()
                || instance.status().endpoints().isEmpty()
                || !workload.uid().equals(spec.workloadUid())) return List.of();
        List<Run.Port> ports = workload.version(spec.version())
                .map(version -> version.run().ports())
                .orElse(List.of());
        var ready = new ArrayList<ReadyEndpoint>();
        for (Endpoint endpoint : instance.status().endpoints()) {
            ports.stream()
                    .filter(port -> port.name().equals(endpoint.name()) && port.expose() != Expose.NONE)
                    .forEach(port -> ready.add(new ReadyEndpoint(
                            instance.metadata().namespace(),
                            spec.workload(),
                            instance.metadata().name(),
                            spec.index(),
                            spec.cluster(),
                            spec.clusterNamespace(),
                            endpoint.name(),
                            endpoint.host(),
                            endpoint.port(),
                            port.expose())));
        }
        return List.copyOf(ready);
    }
}
