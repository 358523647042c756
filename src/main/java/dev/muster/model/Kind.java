package dev.muster.model;

/** The kinds of resource, in the order in which they depend on each other. */
@Capitalized
public enum Kind {
    NAMESPACE("namespaces", Namespace.class, false),
    SCHEDULER("schedulers", Scheduler.class, false),
    TOKEN("tokens", Token.class, false),
    PROVIDER_CONFIG("providerconfigs", ProviderConfig.class, true),
    SECRET("secrets", Secret.class, true),
    CLUSTER("clusters", Cluster.class, true),
    COMPONENT("components", Component.class, true),
    GROUP("groups", Group.class, true),
    WORKLOAD("workloads", Workload.class, true),
    APPLICATION("applications", Application.class, true),
    VOLUME("volumes", Volume.class, true),
    INSTANCE("instances", Instance.class, true);

    private final String plural;
    private final Class<? extends Resource> type;
    private final boolean namespaced;

    Kind(String plural, Class<? extends Resource> type, boolean namespaced) {
        this.plural = plural;
        this.type = type;
        this.namespaced = namespaced;
    }

    public String plural() {
        return plural;
    }

    public Class<? extends Resource> type() {
        return type;
    }

    public boolean takesRoom() {
        return this == WORKLOAD || this == APPLICATION;
    }

    /** The others have {@link Key#NO_NAMESPACE}. */
    public boolean namespaced() {
        return namespaced;
    }
}
