package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list, read at one revision.
 *
 * @param next the cursor of the following page; absent on the last
 */
public record Page<T>(@AlwaysShown List<T> items, @Nullable String next, long revision) {
    public Page {
        items = List.copyOf(items);
    }
}
