package dev.muster.core.fleet;

import java.util.List;
import java.util.stream.Stream;

/** What the events and refusals of several kinds say alike. */
public final class Phrases {
    private static final int MOST_NAMED = 5;

    private Phrases() {}

    public static String change(boolean specChanged) {
        return specChanged ? "Its spec changed." : "Its labels or annotations changed.";
    }

    public static String firstFew(Stream<String> all) {
        List<String> names = all.limit(MOST_NAMED + 1).toList();
        return names.size() > MOST_NAMED
                ? String.join(", ", names.subList(0, MOST_NAMED)) + " and more"
                : String.join(", ", names);
    }
}
