package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** An instance and the node that it is bound to; there is none where the cluster has reported no nodes. */
public record Berth(Ref instance, @Nullable String node) {
    public static Berth of(Instance instance) {
        return new Berth(instance.ref(), instance.spec().node());
    }

    public String uid() {
        return instance.uid();
    }
}
