package dev.muster.core.placement;

import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How many clusters each filter removed, and the one that came closest to having room. */
public record Tally(Map<Filter, Integer> removed, @Nullable Miss nearest) {
    public static final Tally EMPTY = new Tally(Map.of(), null);

    /**
     * What a cluster lacks.
     *
     * @param gap the largest share of any counter's need that is missing
     */
    public record Miss(String text, double gap) {
        private static final Comparator<Miss> NEAREST =
                Comparator.comparingDouble(Miss::gap).thenComparing(Miss::text);

        static @Nullable Miss nearer(@Nullable Miss one, @Nullable Miss other) {
            if (one == null || other == null) return one == null ? other : one;
            return NEAREST.compare(one, other) <= 0 ? one : other;
        }
    }

    public Tally {
        removed = Map.copyOf(removed);
    }

    public static Tally of(Filter filter, int count) {
        return count == 0 ? EMPTY : new Tally(Map.of(filter, count), null);
    }

    static Tally ofFull(Shape shape, List<Site> full) {
        Miss nearest = null;
        for (Site site : full) nearest = Miss.nearer(nearest, Fit.miss(shape, site));
        return new Tally(of(Filter.ROOM, full.size()).removed(), nearest);
    }

    public Tally plus(Tally other) {
        var sum = new EnumMap<Filter, Integer>(Filter.class);
        sum.putAll(removed);
        other.removed.forEach((filter, count) -> sum.merge(filter, count, Integer::sum));
        return new Tally(sum, Miss.nearer(nearest, other.nearest));
    }

    public Tally without(Filter filter) {
        var rest = new HashMap<>(removed);
        rest.remove(filter);
        return new Tally(rest, nearest);
    }

    /** As one or two sentences. */
    public String describe() {
        if (removed.isEmpty()) return "No cluster is registered in the namespace, or shared with it.";
        var parts = new ArrayList<String>();
        new TreeMap<>(removed)
                .forEach((filter, count) -> parts.add(Spelling.count(count, "cluster") + " " + filter.phrase()));
        return "Ruled out: " + String.join(", ", parts) + "."
                + (nearest == null ? "" : " Nearest miss: " + nearest.text() + ".");
    }
}
