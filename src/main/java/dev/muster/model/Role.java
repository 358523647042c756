package dev.muster.model;

/** What the bearer of a token is there for. */
public enum Role {
    VIEWER,
    OPERATOR,
    ADMIN,
    COLLECTOR,
    SCHEDULER,
    /** The agents of one cluster, or the program that reports on it. */
    CLUSTER,
    /** Good only for being exchanged, once, for a certificate with the role {@link #CLUSTER}. */
    JOIN;

    public boolean isForOneCluster() {
        return this == CLUSTER || this == JOIN;
    }

    /** The others serve the whole fleet, or one cluster. */
    public boolean isForNamespaces() {
        return this == VIEWER || this == OPERATOR || this == ADMIN;
    }
}
