package dev.muster.core.fleet;

import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The instances on one cluster, and the room that they hold. */
final class Occupancy {
    private final Map<String, Instance> instances = new LinkedHashMap<>(2);
    private final Map<String, Seat> onNodes = new HashMap<>(2);
    private Resources reserved = Resources.NONE;

    Collection<Instance> instances() {
        return Collections.unmodifiableCollection(instances.values());
    }

    Optional<Instance> instance(String uid) {
        return Optional.ofNullable(instances.get(uid));
    }

    Resources reserved() {
        return reserved;
    }

    /** The cluster's room as it would be if these instances of it had stopped. */
    Site site(Cluster cluster, List<Instance> stopped) {
        if (stopped.isEmpty()) return Site.of(cluster, reserved, instances.size(), this::heldOn);
        var rest = new Occupancy();
        rest.reserved = reserved;
        rest.onNodes.putAll(onNodes);
        stopped.forEach(rest::release);
        return Site.of(cluster, rest.reserved, instances.size() - stopped.size(), rest::heldOn);
    }

    void put(Instance instance) {
        Instance before = instances.put(instance.uid(), instance);
        if (before != null && before.reservation().equals(instance.reservation())) return;
        if (before != null) release(before);
        reserved = reserved.plus(instance.reservation()).withoutZeros();
        String node = instance.spec().node();
        if (node == null) return;
        Seat held = heldOn(node);
        List<Integer> ports = instance.spec().hostPorts();
        hold(
                node,
                held.resources().plus(instance.reservation()),
                ports.isEmpty()
                        ? held.ports()
                        : Stream.concat(held.ports().stream(), ports.stream()).toList());
    }

    void remove(String uid) {
        Instance before = instances.remove(uid);
        if (before != null) release(before);
    }

    private void release(Instance instance) {
        reserved = reserved.minus(instance.reservation()).withoutZeros();
        String node = instance.spec().node();
        if (node == null) return;
        Seat held = heldOn(node);
        // A held successor claims its predecessor's ports too, so each claim is taken out once.
        var ports = new ArrayList<>(held.ports());
        instance.spec().hostPorts().forEach(ports::remove);
        hold(node, held.resources().minus(instance.reservation()), List.copyOf(ports));
    }

    private Seat heldOn(String node) {
        Seat held = onNodes.get(node);
        return held == null ? new Seat(Resources.NONE, node, List.of()) : held;
    }

    private void hold(String node, Resources resources, List<Integer> ports) {
        var held = new Seat(resources.withoutZeros(), node, ports);
        if (held.resources().size() == 0 && ports.isEmpty()) onNodes.remove(node);
        else onNodes.put(node, held);
    }
}
