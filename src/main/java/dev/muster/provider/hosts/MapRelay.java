package dev.muster.provider.hosts;

import dev.muster.provider.IssuedMap;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;

/** The latest network map of one installation, and which hosts have it. */
final class MapRelay {
    private IssuedMap latest;

    /** By host: the delivery of the latest map, unless that failed. */
    private Map<String, Future<Void>> deliveries = new HashMap<>();

    MapRelay(IssuedMap first) {
        this.latest = first;
    }

    IssuedMap latest() {
        return latest;
    }

    void offer(IssuedMap next) {
        if (!next.supersedes(latest)) return;
        latest = next;
        deliveries = new HashMap<>();
    }

    /** Sends it to those that lack it. A host that was gone may have lost it. */
    void catchUp(Roster.Attendance present) {
        present.gone().forEach(deliveries::remove);
        present.connected().forEach(this::deliver);
    }

    Future<Void> deliveryTo(Host host) {
        Future<Void> delivery = deliveries.get(host.name());
        return delivery != null ? delivery : deliver(host);
    }

    private Future<Void> deliver(Host host) {
        Future<Void> delivery = deliveries.get(host.name());
        if (delivery == null || delivery.failed()) {
            delivery = host.publish(latest.authority(), latest.map());
            deliveries.put(host.name(), delivery);
        }
        return delivery;
    }
}
