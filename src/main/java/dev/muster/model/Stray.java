package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * An instance of this installation that a cluster runs and Muster has no record of, as after a restore from a backup.
 *
 * @param removing whether an operator has said to stop it
 */
public record Stray(
        @Default("") String namespace,
        @Default("") String name,
        String uid,
        @Nullable String node,
        boolean removing) {
    /** For one cluster at a time. More are shown when these are gone. */
    public static final int MOST_SHOWN = 200;

    public static Stray of(Berth berth) {
        Ref instance = berth.instance();
        return new Stray(instance.namespace(), instance.name(), instance.uid(), berth.node(), false);
    }

    public Berth berth() {
        return new Berth(new Ref(namespace, name, uid), node);
    }

    /** Its uid and its node are enough for the owner of the cluster to find it there. */
    Stray shownIn(String reader) {
        return namespace.equals(reader) ? this : new Stray("", "", uid, node, removing);
    }

    public Stray markedRemoving() {
        return new Stray(namespace, name, uid, node, true);
    }
}
