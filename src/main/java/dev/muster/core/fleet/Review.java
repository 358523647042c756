package dev.muster.core.fleet;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of comparing one resource with what is wanted, and when to look again though nothing else happens. */
public record Review(List<Change> changes, @Nullable Instant again) {
    public static final Review NOTHING = new Review(List.of(), null);

    public static Review of(Changes changes) {
        return new Review(changes.list(), null);
    }

    public static Review againAt(Instant time) {
        return new Review(List.of(), time);
    }

    public static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }
}
