package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Explanation;
import dev.muster.model.Placement;
import dev.muster.model.Resources;

/**
 * How well a site suits one more instance. It depends on no other site, so pools can be scored apart. Price and
 * distance are scored by their ratios, so that neither the currency nor the size of the map matters.
 */
public final class Scores {
    /** What twice the price, or twice the distance, costs: as much as a quarter of a cluster's room. */
    private static final double PER_DOUBLING = 0.25 / Math.log(2);

    private static final double NEGLIGIBLE_PRICE = 0.001;
    private static final double NEGLIGIBLE_KM = 100;
    private static final double FARTHEST_KM = 20_015;
    private static final Resources CPU_AND_MEMORY = Resources.of(1, 1);

    private Scores() {}

    /** The weighted mean of the parts, where {@code free} is the room before the instance takes {@code need}. */
    public static double of(Placement placement, Cluster cluster, Resources limit, Resources free, Resources need) {
        Placement.Weights weights = placement.weights();
        double distanceWeight = placement.near() == null ? 0 : weights.distance();
        // Packing is a wish about room, so room counts even where the weights leave it out.
        double roomWeight = placement.pack() && weights.room() == 0 ? 1e-6 : weights.room();
        double sum = 0;
        if (weights.price() > 0) sum += weights.price() * price(cluster);
        if (distanceWeight > 0) sum += distanceWeight * distance(placement, cluster);
        if (roomWeight > 0) sum += roomWeight * room(placement, limit, free, need);
        if (weights.balance() > 0) sum += weights.balance() * balance(limit, free, need);
        double total = weights.price() + distanceWeight + roomWeight + weights.balance();
        return total == 0 ? 0 : sum / total;
    }

    static Explanation.Parts parts(Placement placement, Site site, Resources need) {
        return new Explanation.Parts(
                price(site.cluster()),
                distance(placement, site.cluster()),
                room(placement, site.limit(), site.free(), need),
                balance(site.limit(), site.free(), need));
    }

    /** A cluster without a price costs nothing. */
    private static double price(Cluster cluster) {
        Double price = cluster.spec().price();
        return price == null ? 1 : 1 - PER_DOUBLING * Math.log(1 + price / NEGLIGIBLE_PRICE);
    }

    /** A cluster without coordinates is as far away as can be. */
    private static double distance(Placement placement, Cluster cluster) {
        if (placement.near() == null) return 1;
        double km = Geography.distanceKm(placement.near(), cluster);
        return 1 - PER_DOUBLING * Math.log(1 + (Double.isNaN(km) ? FARTHEST_KM : km) / NEGLIGIBLE_KM);
    }

    /** The share that would be left of the counters that the instance uses; when packing, the share that would be used. */
    private static double room(Placement placement, Resources limit, Resources free, Resources need) {
        Resources counters = need.size() == 0 ? CPU_AND_MEMORY : need;
        double sum = 0;
        for (int i = 0; i < counters.size(); i++) sum += left(counters.name(i), limit, free, need);
        return placement.pack() ? 1 - sum / counters.size() : sum / counters.size();
    }

    private static double balance(Resources limit, Resources free, Resources need) {
        return 1 - Math.abs(left(Resources.CPU, limit, free, need) - left(Resources.MEMORY, limit, free, need));
    }

    private static double left(String counter, Resources limit, Resources free, Resources need) {
        long most = limit.get(counter);
        return most == 0 ? 0 : (double) (free.get(counter) - need.get(counter)) / most;
    }
}
