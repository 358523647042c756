package dev.muster.model;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a component runs, or where it is if Muster does not run it.
 *
 * @param exports the keys of the values that its instances may publish
 * @param hostName what its users call it; Muster only passes it on
 * @param payload what its instances can read from the metadata service
 */
public record ComponentSpec(
        @Nullable String description,
        @Nullable Run run,
        @Default("{}") Needs resources,
        @Nullable HostPort external,
        List<String> exports,
        @Nullable String hostName,
        Map<String, String> payload) {
    private static final Pattern EXPORT = Pattern.compile("[A-Za-z0-9_.-]{1,48}");

    public ComponentSpec {
        Require.exactlyOne("run and external", run, external);
        Require.that(external == null || external.port() > 0, "external", "must have a port from 1 to 65535");
        Require.that(
                external == null || resources.equals(Needs.NOTHING),
                "resources",
                "cannot be used with external, which Muster does not run");
        for (int i = 0; i < exports.size(); i++)
            Require.that(
                    EXPORT.matcher(exports.get(i)).matches(),
                    "exports[" + i + "]",
                    "must be 1 to 48 letters, digits, '-', '_' or '.'");
        exports = List.copyOf(exports);
        payload = Map.copyOf(payload);
    }
}
