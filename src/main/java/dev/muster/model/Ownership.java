package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * In whose name an apply is made, and what becomes of that owner's resources which it does not have.
 *
 * @param owner absent for an apply that leaves each resource with the owner that it has
 * @param allowEmpty whether it is meant that there are no documents, so that everything is pruned
 * @param force whether to take resources over from another owner
 */
public record Ownership(
        @Nullable String owner, boolean prune, boolean pruneClusters, boolean allowEmpty, boolean force) {
    public static final String LABEL = "muster/owner";
    public static final Ownership NONE = new Ownership(null, false, false, false, false);

    public Ownership {
        if (owner != null) Require.name("owner", owner);
        Require.that(owner != null || !prune, "prune", "needs an owner, whose resources alone it removes");
        Require.that(owner != null || !force, "force", "needs an owner, who takes the resources over");
        Require.that(prune || !pruneClusters, "pruneClusters", "needs prune");
        Require.that(prune || !allowEmpty, "allowEmpty", "needs prune");
    }

    /** Instances and volumes only inherit the label from their workload, and tokens are never applied. */
    public static boolean covers(Kind kind) {
        return kind != Kind.INSTANCE && kind != Kind.VOLUME && kind != Kind.TOKEN;
    }

    public static @Nullable String ownerOf(@Nullable Resource resource) {
        return resource == null || !covers(resource.kind())
                ? null
                : resource.metadata().labels().get(LABEL);
    }
}
