package dev.muster.model;

import java.util.BitSet;
import java.util.StringJoiner;

/** A set of indexes, written as {@code 0-3,7}. */
final class IndexRanges {
    private IndexRanges() {}

    static BitSet parse(String text) {
        var indexes = new BitSet();
        if (text.isEmpty()) return indexes;
        for (String range : text.split(",", -1)) {
            int dash = range.indexOf('-');
            indexes.set(
                    Integer.parseInt(dash < 0 ? range : range.substring(0, dash)),
                    Integer.parseInt(range.substring(dash + 1)) + 1);
        }
        return indexes;
    }

    static String with(String text, int index, boolean present) {
        BitSet indexes = parse(text);
        indexes.set(index, present);
        var ranges = new StringJoiner(",");
        for (int first = indexes.nextSetBit(0); first >= 0; ) {
            int last = indexes.nextClearBit(first) - 1;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = indexes.nextSetBit(last + 1);
        }
        return ranges.toString();
    }
}
