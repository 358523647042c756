package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One process of a clustered control plane, as it tells the others of itself.
 *
 * @param stint grows each time that it has had to drop its share of the clusters
 * @param working whether it takes a share
 * @param candidate whether it has the fleet in memory, and could be the active controller
 * @param reaches the other members that answer it on the event bus
 */
public record Member(Card card, long stint, boolean working, boolean candidate, List<String> reaches) {
    /** What a member can run, beside the store, which each has. */
    public enum Part {
        REST,
        GRPC,
        BRIDGE,
        CONTROLLER,
        SCHEDULER,
        COLLECTOR,
        DISPATCHER
    }

    /**
     * What stays the same while the process lives.
     *
     * @param process another at each start
     * @param keys a digest of the secrets that all members must share
     */
    public record Card(
            String name,
            String process,
            String version,
            List<Part> parts,
            @Nullable String url,
            @Nullable HostPort grpc,
            List<String> dispatchers,
            String keys) {}

    public String name() {
        return card.name();
    }

    public boolean runs(Part part) {
        return card.parts().contains(part);
    }

    /** While this stays the same, the member has kept all that it was sent. */
    public String life() {
        return card.process() + "/" + stint;
    }
}
