package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Kubernetes node.
 *
 * @param schedulable whether it is neither cordoned nor tainted against Muster's pods, which tolerate nothing
 * @param devices the vendor's resource for each device counter that it has
 * @param address its external one, else its internal one, else empty
 */
public record Node(
        String name,
        boolean ready,
        boolean schedulable,
        Resources allocatable,
        long mostPods,
        Map<String, String> devices,
        String address) {

    public static Node of(JsonNode node) {
        JsonNode allocatable = node.at("/status/allocatable");
        var devices = new HashMap<String, String>();
        for (Map.Entry<String, JsonNode> entry : allocatable.properties()) {
            String counter = Amounts.counterOf(entry.getKey());
            if (counter != null
                    && counter.startsWith(Resources.DEVICE)
                    && Amounts.amount(counter, entry.getValue().asText()) > 0) devices.put(counter, entry.getKey());
        }
        boolean tainted = node.at("/spec/taints")
                .valueStream()
                .anyMatch(taint -> List.of("NoSchedule", "NoExecute")
                        .contains(taint.path("effect").asText()));
        return new Node(
                node.at("/metadata/name").asText(),
                Conditions.has(node, "Ready", "True"),
                !tainted && !node.at("/spec/unschedulable").asBoolean(),
                Amounts.of(allocatable),
                Amounts.amount("pods", allocatable.path("pods").asText()),
                Map.copyOf(devices),
                address(node, "ExternalIP")
                        .or(() -> address(node, "InternalIP"))
                        .orElse(""));
    }

    private static Optional<String> address(JsonNode node, String type) {
        return node.at("/status/addresses")
                .valueStream()
                .filter(one -> one.path("type").asText().equals(type))
                .map(one -> one.path("address").asText())
                .findFirst();
    }
}
