package dev.muster.model;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The members of an application or of one of its groups, with every name resolved.
 *
 * @param parts in an order in which they could start
 * @param scaling the aliases that keep their proportions, set by set
 */
public record Topology(List<Part> parts, Dependencies.Termination termination, List<List<String>> scaling) {
    /** One member. */
    public sealed interface Part {
        String alias();

        int min();

        int max();

        /** The aliases that come just before it in a start-up order. */
        Set<String> after();

        /** Those, and all that come before them. */
        Set<String> behind();
    }

    /** A component. It has no workload if it is external. */
    public record Service(
            String alias,
            int min,
            int max,
            Set<String> after,
            Set<String> behind,
            ComponentSpec definition,
            @Nullable WorkloadSpec workload)
            implements Part {}

    /** A group. */
    public record Branch(String alias, int min, int max, Set<String> after, Set<String> behind, Topology members)
            implements Part {}

    /** The aliases of the groups around that component, the outermost first. */
    public Optional<List<String>> groupsAround(String alias) {
        for (Part part : parts) {
            if (part instanceof Service && part.alias().equals(alias)) return Optional.of(List.of());
            Optional<List<String>> inner =
                    part instanceof Branch branch ? branch.members().groupsAround(alias) : Optional.empty();
            if (inner.isPresent())
                return Optional.of(Stream.concat(Stream.of(part.alias()), inner.get().stream())
                        .toList());
        }
        return Optional.empty();
    }
}
