package dev.muster.model;

/** The kinds of resource, in the order in which they depend on each other. */
@Capitalized
public enum Kind {
    CLUSTER("clusters", Cluster.class),
    WORKLOAD("workloads", Workload.class),
    INSTANCE("instances", Instance.class);

    private final String plural;
    private final Class<? extends Resource> type;

    Kind(String plural, Class<? extends Resource> type) {
        this.plural = plural;
        this.type = type;
    }

    public String plural() {
        return plural;
    }

    public Class<? extends Resource> type() {
        return type;
    }
}
