package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Service of one instance's ports.
 *
 * @param nodePorts by the number of the port in the pod
 * @param balancer the address of its load balancer, which is empty until it has one; null for a Service of another type
 */
public record Service(
        String name,
        String clusterIp,
        Map<Integer, Integer> nodePorts,
        @Nullable String balancer) {
    public static Service of(JsonNode service) {
        var nodePorts = new HashMap<Integer, Integer>();
        for (JsonNode port : service.at("/spec/ports")) {
            if (port.has("nodePort"))
                nodePorts.put(port.path("port").asInt(), port.path("nodePort").asInt());
        }
        JsonNode ingress = service.at("/status/loadBalancer/ingress/0");
        return new Service(
                service.at("/metadata/name").asText(),
                service.at("/spec/clusterIP").asText(),
                Map.copyOf(nodePorts),
                service.at("/spec/type").asText().equals("LoadBalancer")
                        ? ingress.path("ip").asText(ingress.path("hostname").asText())
                        : null);
    }
}
