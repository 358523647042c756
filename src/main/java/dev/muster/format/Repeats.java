package dev.muster.format;

import dev.muster.model.Resources;
import org.jspecify.annotations.Nullable;

/**
 * Lets equal values share one object, so that a million instances do not each hold a copy of their workload's name. It
 * is a cache of fixed size. Threads may race on it, because what it holds is immutable and a miss costs only memory.
 */
final class Repeats {
    private static final int BITS = 17;
    private static final int LONGEST_TEXT = 128;
    private static final @Nullable Object[] SEEN = new Object[1 << BITS];

    private Repeats() {}

    static Object share(String text) {
        return text.length() > LONGEST_TEXT ? text : lookUp(text);
    }

    static Object share(Resources resources) {
        return resources.size() > 8 ? resources : lookUp(resources);
    }

    private static Object lookUp(Object value) {
        int slot = (value.hashCode() * 0x9e3779b9) >>> (Integer.SIZE - BITS);
        Object seen = SEEN[slot];
        if (seen != null && seen.equals(value)) return seen;
        SEEN[slot] = value;
        return value;
    }
}
