package dev.muster.model;

import java.util.Map;

/** Values that a part gives its dependents. Those that are left out stay as they are. */
public record PublishedValues(Map<String, Confidential> values) {
    private static final int LONGEST = 16 << 10;

    public PublishedValues {
        Require.that(!values.isEmpty(), "values", "must have a value, as in {user: shop}");
        values.forEach((key, value) -> Require.that(
                value.text().length() <= LONGEST && value.text().indexOf('\0') < 0,
                "values." + key,
                "must be text of at most 16384 characters, without a NUL"));
        values = Map.copyOf(values);
    }
}
