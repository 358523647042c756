package dev.muster.rpc;

import dev.muster.model.NetworkMap;
import dev.muster.model.ReadyEndpoint;
import dev.muster.proto.AgentProto.ToAgent;

/** A network map, to and from its message. Reading throws {@link InvalidField}. */
public final class MapMessages {
    private MapMessages() {}

    public static ToAgent.Publish write(ToAgent.Authority authority, NetworkMap map) {
        var message =
                ToAgent.NetworkMap.newBuilder().setSequence(map.sequence()).setTruncated(map.truncated());
        for (ReadyEndpoint endpoint : map.endpoints()) {
            message.addEndpointsBuilder()
                    .setNamespace(endpoint.namespace())
                    .setWorkload(endpoint.workload())
                    .setInstance(endpoint.instance())
                    .setIndex(endpoint.index())
                    .setCluster(endpoint.cluster())
                    .setClusterNamespace(endpoint.clusterNamespace())
                    .setName(endpoint.name())
                    .setHost(endpoint.host())
                    .setPort(endpoint.port())
                    .setExpose(AgentRuns.write(endpoint.expose()));
        }
        return ToAgent.Publish.newBuilder()
                .setAuthority(authority)
                .setMap(message)
                .build();
    }

    public static NetworkMap read(ToAgent.NetworkMap map) {
        return new NetworkMap(
                map.getSequence(),
                map.getEndpointsList().stream().map(MapMessages::read).toList(),
                map.getTruncated());
    }

    private static ReadyEndpoint read(ToAgent.NetworkMap.Endpoint endpoint) {
        return new ReadyEndpoint(
                endpoint.getNamespace(),
                endpoint.getWorkload(),
                endpoint.getInstance(),
                endpoint.getIndex(),
                endpoint.getCluster(),
                endpoint.getClusterNamespace(),
                endpoint.getName(),
                endpoint.getHost(),
                endpoint.getPort(),
                AgentRuns.read(endpoint.getExpose()));
    }
}
