package dev.muster.core.placement;

import dev.muster.model.Resources;

/** How well a site suits one more instance. It depends on no other site, so pools can be scored apart. */
final class Scores {
    private Scores() {}

    /** The share of CPU and memory that would be left, from 0 to 1. */
    static double of(Site site, Seat seat) {
        return (left(site, seat, Resources.CPU) + left(site, seat, Resources.MEMORY)) / 2;
    }

    private static double left(Site site, Seat seat, String counter) {
        long limit = site.limit().get(counter);
        return limit == 0
                ? 0
                : (double) (site.free().get(counter) - seat.resources().get(counter)) / limit;
    }
}
