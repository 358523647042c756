package dev.muster.model;

import java.util.List;

/** How the members of an application, or of a group, depend on each other. */
public record Dependencies(
        List<Aliases> startupOrders,
        List<Aliases> scalingDependents,
        @Default("terminateNone") Termination terminationBehaviour) {
    public static final Dependencies NONE = new Dependencies(List.of(), List.of(), Termination.TERMINATE_NONE);

    /** Each is a member's alias, or the name of its definition. It may have {@code component.}, {@code cartridge.} or {@code group.} in front. */
    public record Aliases(List<String> aliases) {
        public Aliases {
            Require.that(!aliases.isEmpty(), "aliases", "must name some members, as in [db, api]");
            aliases = List.copyOf(aliases);
        }
    }

    /** What stops when a member fails. */
    public enum Termination {
        TERMINATE_NONE,
        TERMINATE_DEPENDENTS,
        TERMINATE_ALL
    }

    public Dependencies {
        startupOrders = List.copyOf(startupOrders);
        scalingDependents = List.copyOf(scalingDependents);
    }
}
