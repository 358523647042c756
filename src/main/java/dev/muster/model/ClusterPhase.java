package dev.muster.model;

/** One word for a cluster's state: the first of these that applies. */
@Capitalized
public enum ClusterPhase {
    DELETING,
    PROVISIONING,
    DOWN,
    UNREACHABLE,
    UNAVAILABLE,
    PENDING,
    READY
}
