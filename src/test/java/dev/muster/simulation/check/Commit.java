package dev.muster.simulation.check;

import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import java.util.List;
import java.util.TreeMap;

/**
 * A transaction that the store has taken.
 *
 * @param limits those that the controller was told of while it made the batch. One may have come and gone unstored.
 */
public record Commit(List<Resource> saved, List<Event> events, List<Limit> limits) {
    /** What was declared for a cluster, or else what it reported to have left for us. */
    public record Limit(String cluster, boolean declared, Resources amounts) {
        public static Limit declared(Cluster cluster) {
            return new Limit(cluster.metadata().name(), true, cluster.spec().capacity());
        }

        public static Limit reported(String cluster, Room room) {
            var left = new TreeMap<String, Long>();
            room.total()
                    .asMap()
                    .forEach((counter, total) -> left.put(
                            counter, Math.max(0, total - room.usedByOthers().get(counter))));
            return new Limit(cluster, false, Resources.of(left));
        }
    }
}
