package dev.muster.model;

import java.util.List;

/** A {@link WhatIf} that has been read. What it supposes happens in this order: add, apply, drain, lose. The warnings are its reader's. */
public record Supposition(
        List<ClusterChoice> lose,
        List<ClusterChoice> drain,
        boolean resume,
        List<Manifest> add,
        List<Manifest> apply,
        List<String> warnings) {
    public boolean supposesNothing() {
        return lose.isEmpty() && drain.isEmpty() && add.isEmpty() && apply.isEmpty();
    }
}
