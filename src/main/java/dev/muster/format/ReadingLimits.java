package dev.muster.format;

/**
 * The bounds on what is read at once. They keep the worst body within a heap of 512 MB that also holds a server. Values
 * are what takes the memory, so a larger heap takes more of them.
 */
final class ReadingLimits {
    static final int MOST_DOCUMENTS = 200_000;
    static final int DEEPEST = 64;
    static final int LONGEST_TEXT = 4_000_000;

    /** A key is a value too, and a text counts once more for so many characters. */
    static final int CHARACTERS_PER_VALUE = 32;

    private static final long HEAPS =
            Math.max(1, Math.min(16, Math.round(Runtime.getRuntime().maxMemory() / (double) (512 << 20))));

    /** The tree of a document is held while it is read. */
    static final long MOST_VALUES_IN_DOCUMENT = 500_000 * HEAPS;

    /** What the documents are read into is held until all are. */
    static final long MOST_VALUES_IN_ALL = 2_500_000 * HEAPS;

    /** A patch is merged and checked by the controller, which does nothing else meanwhile. */
    static final long MOST_VALUES_IN_PATCH = 50_000;

    private ReadingLimits() {}

    static long mostExpandedText(int characters) {
        return 4_000_000 + 10L * characters;
    }

    /** Limits and turns go by the size of a body, so the work of reading it must follow that. */
    static long mostAliasedValues(int characters) {
        return 2000 + 4L * characters;
    }

    static int valuesIn(int characters) {
        return 1 + characters / CHARACTERS_PER_VALUE;
    }
}
