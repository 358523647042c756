package dev.muster.model;

/** From where a port's endpoint works. */
public enum Expose {
    /** From nowhere: it has no endpoint, and serves only the readiness check. */
    NONE,
    /** From the other instances of its cluster. */
    CLUSTER,
    PUBLIC
}
