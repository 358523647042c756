package dev.muster.core.workload;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Spelling;
import dev.muster.model.Volume;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one cluster that will do for an instance, and perhaps the one node.
 *
 * @param volume the data that it goes there for
 */
record Spot(Key cluster, @Nullable String node, @Nullable Volume volume) {
    static Spot of(Volume volume) {
        return new Spot(volume.spec().clusterKey(), volume.spec().node(), volume);
    }

    boolean holds(Instance instance) {
        return cluster.equals(instance.spec().clusterKey())
                && (node == null || node.equals(instance.spec().node()));
    }

    /** Whether it takes a new instance of this shape, room aside. */
    boolean isOpen(Fleet fleet, Shape shape) {
        return site(fleet)
                .filter(site -> Constraints.broken(shape, site.cluster()) == null
                        && (site.nodes() == null || !site.nodes().isEmpty()))
                .isPresent();
    }

    /** Why an instance of this shape cannot be placed here, given that it was not. Reads on from its name. */
    String obstacle(Fleet fleet, Shape shape) {
        Cluster found = fleet.clusterFor(shape.namespace(), cluster).orElse(null);
        if (found == null) return "is not registered, or not shared with the namespace";
        if (found.phase() != ClusterPhase.READY) return "is " + Spelling.of(found.phase());
        Filter filter = Constraints.broken(shape, found);
        if (filter != null) return "is a cluster " + filter.phrase();
        if (!isOpen(fleet, shape))
            return node == null ? "has no node that is ready and not cordoned" : "is cordoned, or not ready";
        boolean unable = site(fleet)
                .map(Site::nodes)
                .filter(nodes ->
                        nodes.stream().allMatch(each -> each.lacks().ruleOut(shape.runKind(), shape.features())))
                .isPresent();
        return unable ? "does not support all that the workload uses" : "has no room for it";
    }

    String name() {
        return (node == null ? "" : "node " + node + " of ") + "cluster " + cluster;
    }

    private Optional<Site> site(Fleet fleet) {
        return fleet.cluster(cluster).flatMap(found -> fleet.site(found.uid())).map(site -> site.onNode(node));
    }
}
