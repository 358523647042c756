package dev.muster.core.placement;

/** A site as a pool holds it. It is superseded when the pool gets a newer one, or loses the cluster. */
final class Entry {
    final Site site;
    boolean superseded;

    Entry(Site site) {
        this.site = site;
    }
}
