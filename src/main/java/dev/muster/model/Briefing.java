package dev.muster.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the metadata service tells one part of an application.
 *
 * @param version differs whenever anything else here does
 * @param values what the part has published itself
 * @param dependencies by alias, every component that starts before it
 */
public record Briefing(
        String version,
        String application,
        String alias,
        @AlwaysShown Map<String, String> payload,
        @AlwaysShown Map<String, String> values,
        @AlwaysShown Map<String, Dependency> dependencies) {
    /** In a group of several instances that the reader is no part of, it stands for that component in all of them. */
    public record Dependency(
            boolean active,
            @Nullable String hostName,
            @AlwaysShown List<Address> addresses,
            @AlwaysShown Map<String, String> values) {}

    /** A ready endpoint, by its port's name. That of an external component is in no cluster. */
    public record Address(
            String name,
            String host,
            int port,
            Expose expose,
            @Nullable String cluster) {}

    /** It holds what parts have published, which may be passwords. */
    @Override
    public String toString() {
        return "Briefing of " + application + "." + alias;
    }
}
