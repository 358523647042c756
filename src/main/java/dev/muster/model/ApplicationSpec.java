package dev.muster.model;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an application.
 *
 * @param placement for each part that has none nearer to it
 * @param payload for every part, under its own
 */
public record ApplicationSpec(
        @Nullable String description,
        List<ComponentUse> components,
        List<GroupUse> groups,
        @Default("{}") Dependencies dependencies,
        @Nullable Placement placement,
        Map<String, String> payload) {
    private static final Pattern ALIAS = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,47}");

    public ApplicationSpec {
        Require.that(!components.isEmpty() || !groups.isEmpty(), "", "must have components or groups");
        requireWhole(placement);
        components = List.copyOf(components);
        groups = List.copyOf(groups);
        payload = Map.copyOf(payload);
    }

    /** Without an alias, the name of the definition serves as one. */
    static void requireAlias(@Nullable String alias, @Nullable String definition) {
        String word = alias != null ? alias : definition;
        Require.that(word != null, "alias", "is required");
        Require.that(
                word != null && ALIAS.matcher(word).matches(),
                "alias",
                "must be at most 48 letters, digits, '-' or '_', and start with a letter; was "
                        + Require.quoted(String.valueOf(word)));
    }

    static void requireWhole(@Nullable Placement placement) {
        Require.that(
                placement == null || placement.whenFull() == Placement.WhenFull.REFUSE,
                "placement.whenFull",
                "must be refuse, because an application is admitted whole or not at all");
    }
}
