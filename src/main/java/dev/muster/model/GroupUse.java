package dev.muster.model;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A group in an application: a {@link Group} by name, or one that is defined here.
 *
 * @param min how many instances of the whole group it starts with, and must have active
 * @param components of a group by name, those that are left out have one replica, and their definition's name as alias
 * @param dependencies in place of the definition's
 */
public record GroupUse(
        @Nullable String alias,
        @Nullable String group,
        @Default("1") int min,
        @Nullable Integer max,
        @Nullable Placement placement,
        List<ComponentUse> components,
        List<GroupUse> groups,
        @Nullable Dependencies dependencies) {
    private static final int MOST_INSTANCES = 1000;

    public GroupUse {
        if (group != null) Require.name("group", group);
        ApplicationSpec.requireAlias(alias, group);
        Require.that(
                group != null || !components.isEmpty() || !groups.isEmpty(),
                "",
                "must name a group, or have components or groups");
        Require.between("min", min, 1, MOST_INSTANCES);
        if (max != null) Require.between("max", max, min, MOST_INSTANCES);
        ApplicationSpec.requireWhole(placement);
        components = List.copyOf(components);
        groups = List.copyOf(groups);
    }

    public static GroupUse of(String group) {
        return new GroupUse(null, group, 1, null, null, List.of(), List.of(), null);
    }

    public String name() {
        return Objects.requireNonNull(alias != null ? alias : group);
    }
}
