package dev.muster.provider.kubernetes.objects;

import dev.muster.model.Feature;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A cluster's room, as Muster counts it.
 *
 * <p>Muster reserves an instance's room on one node, but Kubernetes may move its pod. So the node of a reservation is shown as
 * ready, with no room, even when it is cordoned, broken or gone: were it shown as lost, Muster would give up on pods that run
 * well elsewhere. A pod that really is on a broken node is for {@link Observer} to tell.
 */
public final class Rooms {
    private final Snapshot snapshot;
    private final String cluster;
    private final Map<String, Load> loads = new HashMap<>();

    private static final class Load {
        Resources others = Resources.NONE;
        /** Of our pods whose room is reserved on another node. The cluster as a whole must not count them twice. */
        Resources guests = Resources.NONE;

        int pods;
    }

    private Rooms(Snapshot snapshot, String cluster) {
        this.snapshot = snapshot;
        this.cluster = cluster;
    }

    /** Pods that were not started through the registration with this label are those of others. */
    public static Room of(Snapshot snapshot, String clusterLabel, String identity, List<Feature> supported) {
        var rooms = new Rooms(snapshot, clusterLabel);
        snapshot.pods().forEach(rooms::count);
        return rooms.room(identity, supported);
    }

    private void count(Pod pod) {
        Load load = loadOf(pod.node());
        ReplicaSet set = snapshot.setOf(pod);
        if (set == null || pod.ours() == null || !pod.ours().mark().cluster().equals(cluster)) {
            load.others = load.others.plus(pod.requests());
            load.pods++;
            return;
        }
        // A cluster may add sidecars and default requests, which Muster has not reserved.
        load.others = load.others.plus(pod.requests().minus(set.requests()));
        if (!pod.node().equals(set.berth().node())) load.guests = load.guests.plus(set.requests());
    }

    private Room room(String identity, List<Feature> supported) {
        List<Node> usable = snapshot.nodes().values().stream()
                .filter(node -> node.ready() && node.schedulable())
                .toList();
        Resources total = usable.stream().map(Node::allocatable).reduce(Resources.of(0, 0), Resources::plus);
        // A node without a counter would be taken to have no limit on it.
        Resources nothing = total.minus(total);
        var nodes = new TreeMap<String, Room.Node>();
        snapshot.nodes()
                .values()
                .forEach(node -> nodes.put(node.name(), new Room.Node(node.name(), false, nothing, Resources.NONE)));
        for (ReplicaSet set : snapshot.sets(mark -> mark.cluster().equals(cluster))) {
            String booked = set.berth().node();
            if (booked != null && set.result() == null && !snapshot.isOver(set))
                nodes.put(booked, new Room.Node(booked, true, nothing, Resources.NONE));
        }
        Resources used = Resources.NONE;
        for (Node node : usable) {
            Load load = loadOf(node.name());
            Resources has = node.allocatable().plus(nothing);
            Resources others = load.pods >= node.mostPods() ? has : load.others;
            used = used.plus(upTo(has, others));
            nodes.put(node.name(), new Room.Node(node.name(), true, has, upTo(has, others.plus(load.guests))));
        }
        return new Room(total, used, List.copyOf(nodes.values()), List.of(RunKind.CONTAINER), identity, supported);
    }

    private Load loadOf(String node) {
        return loads.computeIfAbsent(node, name -> new Load());
    }

    private static Resources upTo(Resources most, Resources amounts) {
        return most.minus(most.minus(amounts)).withoutZeros();
    }
}
