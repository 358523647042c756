package dev.muster.core.fleet;

import dev.muster.model.Instance;
import dev.muster.model.Resources;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The instances on one cluster, and the room that they hold. */
final class Occupancy {
    private final Map<String, Instance> instances = new LinkedHashMap<>(2);
    private final Map<String, Resources> onNodes = new HashMap<>(2);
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

    Resources reservedOn(String node) {
        return onNodes.getOrDefault(node, Resources.NONE);
    }

    void put(Instance instance) {
        Instance before = instances.put(instance.uid(), instance);
        Resources held = before == null ? Resources.NONE : before.reservation();
        if (!held.equals(instance.reservation())) book(instance, instance.reservation(), held);
    }

    void remove(String uid) {
        Instance before = instances.remove(uid);
        if (before != null) book(before, Resources.NONE, before.reservation());
    }

    private void book(Instance instance, Resources taken, Resources given) {
        reserved = reserved.plus(taken).minus(given).withoutZeros();
        String node = instance.spec().node();
        if (node == null) return;
        Resources onNode = reservedOn(node).plus(taken).minus(given).withoutZeros();
        if (onNode.size() == 0) onNodes.remove(node);
        else onNodes.put(node, onNode);
    }
}
