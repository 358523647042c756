package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of each document of one apply, in the order in which they were given. */
public record Applied(@AlwaysShown List<Item> items, List<Leftover> leftovers, List<String> warnings) {
    public record Item(
            Kind kind,
            String namespace,
            String name,
            Result result,
            List<String> warnings,
            @Nullable Problem problem) {
        public Item {
            warnings = List.copyOf(warnings);
        }
    }

    public enum Result {
        CREATED,
        CHANGED,
        UNCHANGED,
        REFUSED
    }

    public Applied {
        items = List.copyOf(items);
        leftovers = List.copyOf(leftovers);
        warnings = List.copyOf(warnings);
    }

    public boolean allTaken() {
        return items.stream().noneMatch(item -> item.result() == Result.REFUSED);
    }
}
