package dev.muster.core.placement;

import dev.muster.model.Metadata;
import org.jspecify.annotations.Nullable;

/** A place for one instance, on the site as it was just before. The natural order has the best first. */
public record Pick(Site site, Seat seat, double score) implements Comparable<Pick> {
    /** The place that a site has for the shape, if it has room. Constraints are not checked. */
    static @Nullable Pick on(Site site, Shape shape) {
        Seat seat = Fit.seat(shape, site);
        return seat == null ? null : new Pick(site, seat, Scores.of(site, seat));
    }

    /** Ties go to the cluster with fewer instances, then by name, so equal input gives an equal result. */
    @Override
    public int compareTo(Pick other) {
        if (score != other.score) return Double.compare(other.score, score);
        if (site.instances() != other.site.instances())
            return Integer.compare(site.instances(), other.site.instances());
        Metadata mine = site.cluster().metadata();
        Metadata theirs = other.site.cluster().metadata();
        int byName = mine.name().compareTo(theirs.name());
        return byName != 0 ? byName : mine.namespace().compareTo(theirs.namespace());
    }
}
