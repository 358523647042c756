package dev.muster.model;

import java.util.List;
import java.util.Set;

/**
 * The instances that a cluster shows.
 *
 * @param whole whether every node that the cluster knows of answered
 * @param answered the nodes that did
 */
public record Listing(List<Sighting> sightings, boolean whole, Set<String> answered) {
    public Listing {
        sightings = List.copyOf(sightings);
        answered = Set.copyOf(answered);
    }

    /** Whether an instance's absence from this listing means that it is not there. */
    public boolean speaksFor(Berth berth) {
        return berth.node() == null ? whole : answered.contains(berth.node());
    }
}
