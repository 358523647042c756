package dev.muster.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far an application is.
 *
 * @param updating whether a change has yet to reach all its parts
 * @param parts the tree, each part after its parent, and members in the order in which they start
 */
public record ApplicationStatus(
        @Default("Starting") PartPhase phase,
        @Default("") String reason,
        boolean updating,
        boolean deleting,
        List<Part> parts) {
    public static final ApplicationStatus NEW = new ApplicationStatus(PartPhase.STARTING, "", false, false, List.of());

    @Capitalized
    public enum PartKind {
        COMPONENT,
        GROUP,
        GROUP_INSTANCE
    }

    /**
     * One monitor.
     *
     * @param id the alias, and the numbers of the group instances around it unless those are 1: {@code db.2}; of a group
     *     instance, its group's id and its own number: {@code shard#2}
     * @param after the aliases of the members beside it that must be active before it starts
     * @param since when its phase last changed
     * @param activeWith the minimum with which it was last active; absent once its failure has been acted on
     * @param demand of a group, the instances that its own load calls for
     * @param leaving whether it is being removed
     */
    public record Part(
            String id,
            PartKind kind,
            String alias,
            @Nullable String parent,
            List<String> after,
            PartPhase phase,
            @Default("") String reason,
            @Nullable String workload,
            Instant since,
            @Nullable Integer activeWith,
            @Nullable Integer demand,
            boolean leaving) {
        public Part {
            after = List.copyOf(after);
        }
    }

    public ApplicationStatus {
        parts = List.copyOf(parts);
    }

    public ApplicationStatus markedDeleting() {
        return new ApplicationStatus(PartPhase.TERMINATING, reason, updating, true, parts);
    }
}
