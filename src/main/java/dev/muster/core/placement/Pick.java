package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Metadata;
import dev.muster.model.Placement;
import dev.muster.model.Resources;
import dev.muster.model.Taint;
import org.jspecify.annotations.Nullable;

/**
 * A place for one instance, on the site as it was just before. The natural order has the best first.
 *
 * @param fallback 0 for the first choice; more for a later flavor, and more still for a taint that asks to be avoided
 * @param crowd breaks ties: the instances on the site, negated when packing
 */
public record Pick(Site site, Seat seat, int fallback, double score, int crowd) implements Comparable<Pick> {
    /** The place that a site has for the shape, if it has room. Constraints are not checked. */
    static @Nullable Pick on(Site site, Shape shape) {
        Seat seat = Fit.seat(shape, site);
        if (seat == null) return null;
        Placement placement = shape.placement();
        double score = Scores.of(placement, site.cluster(), site.limit(), site.free(), seat.resources());
        return new Pick(
                site,
                seat,
                fallbackOf(shape, site.cluster(), seat.resources()),
                score,
                placement.pack() ? -site.instances() : site.instances());
    }

    public static int fallbackOf(Shape shape, Cluster cluster, Resources reserved) {
        int flavor = 0;
        while (flavor < shape.flavors().size()
                && !reserved.has(Resources.FLAVOR + shape.flavors().get(flavor))) flavor++;
        boolean shunned = Constraints.isRepelled(shape.placement(), cluster, Taint.Effect.PREFER_NO_SCHEDULE);
        return flavor + (shunned ? shape.flavors().size() + 1 : 0);
    }

    Pick scored(double newScore) {
        return new Pick(site, seat, fallback, newScore, crowd);
    }

    /** The last ties go by name, so equal input gives an equal result. */
    @Override
    public int compareTo(Pick other) {
        if (fallback != other.fallback) return Integer.compare(fallback, other.fallback);
        if (score != other.score) return Double.compare(other.score, score);
        if (crowd != other.crowd) return Integer.compare(crowd, other.crowd);
        Metadata mine = site.cluster().metadata();
        Metadata theirs = other.site.cluster().metadata();
        int byName = mine.name().compareTo(theirs.name());
        return byName != 0 ? byName : mine.namespace().compareTo(theirs.namespace());
    }
}
