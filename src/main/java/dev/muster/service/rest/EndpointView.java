package dev.muster.service.rest;

import dev.muster.format.Json;
import dev.muster.model.AlwaysShown;
import dev.muster.model.HostPort;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which ready endpoints a client wants, and in what form.
 *
 * @param workload absent for all those of the namespace
 */
record EndpointView(
        String namespace,
        @Nullable String workload,
        @Nullable String port,
        @Nullable String expose,
        boolean prometheus) {
    /** By workload, index, instance and port. */
    public record Listed(@AlwaysShown List<ReadyEndpoint> items, long revision) {}

    /** An entry of Prometheus's HTTP service discovery. */
    public record TargetGroup(List<String> targets, Map<String, String> labels) {
        private static final String META = "__meta_muster_";

        static TargetGroup of(ReadyEndpoint endpoint) {
            return new TargetGroup(
                    List.of(new HostPort(endpoint.host(), endpoint.port()).toString()),
                    Map.of(
                            META + "namespace", endpoint.namespace(),
                            META + "workload", endpoint.workload(),
                            META + "instance", endpoint.instance(),
                            META + "index", Integer.toString(endpoint.index()),
                            META + "cluster", endpoint.cluster(),
                            META + "cluster_namespace", endpoint.clusterNamespace(),
                            META + "port_name", endpoint.name(),
                            META + "expose", Spelling.of(endpoint.expose())));
        }
    }

    static EndpointView of(Call call, @Nullable String workload) {
        Query query = call.query();
        return new EndpointView(
                call.home(),
                workload,
                query.name("port"),
                query.choice("expose"),
                "prometheus".equals(query.choice("format")));
    }

    boolean shows(ReadyEndpoint endpoint) {
        return (port == null || port.equals(endpoint.name()))
                && (expose == null || expose.equals(Spelling.of(endpoint.expose())));
    }

    byte[] json(Listed list) {
        return Json.showBytes(
                prometheus ? list.items().stream().map(TargetGroup::of).toList() : list);
    }
}
