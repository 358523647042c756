package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** Keeps new instances off one node, or with no node off the whole cluster. While it is draining, those there are moved. */
public record Cordon(@Nullable String node, boolean draining) {
    public boolean covers(@Nullable String instanceNode) {
        return node == null || node.equals(instanceNode);
    }
}
