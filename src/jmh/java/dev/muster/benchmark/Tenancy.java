package dev.muster.benchmark;

import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Key;
import dev.muster.model.Location;
import dev.muster.model.Metadata;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;

/** A made-up cluster, and the instances that have been placed on it. */
final class Tenancy {
    static final int REGIONS = 10;
    private static final int NODES = 3;

    private final Cluster cluster;
    private final Map<String, Resources> onNodes = new HashMap<>();
    private Resources reserved = Resources.NONE;
    private int instances;
    private Site site;

    /** Size, price, place and what others use all vary, so that scores seldom tie. */
    Tenancy(int index, Random random) {
        Resources total = Resources.NONE;
        Resources used = Resources.NONE;
        var nodes = new ArrayList<Room.Node>();
        for (int i = 0; i < NODES; i++) {
            long cores = 8L << random.nextInt(4);
            Resources size = Resources.of(cores * 1000, cores << 32);
            Resources taken = Resources.of(random.nextLong(cores * 500), random.nextLong(cores << 31));
            nodes.add(new Room.Node("node-" + i, true, size, taken));
            total = total.plus(size);
            used = used.plus(taken);
        }
        var location = new Location(null, null, null, null, random.nextDouble(-60, 70), random.nextDouble(-180, 180));
        var spec = ClusterSpec.of("fake")
                .at(null, location, region(index), List.of())
                .offering(total, null, random.nextDouble(0.01, 0.1));
        Metadata metadata = Metadata.of(new Key(Key.DEFAULT_NAMESPACE, "cluster-" + index), Map.of())
                .created(new UUID(random.nextLong(), random.nextLong()).toString(), Instant.EPOCH);
        var room = new Room(total, used, nodes, List.of(RunKind.CONTAINER));
        cluster = new Cluster(metadata, spec, ClusterStatus.registered("fake").withRoom(room));
        site = survey();
    }

    static String region(long index) {
        return "region-" + index % REGIONS;
    }

    Site site() {
        return site;
    }

    void take(Seat seat) {
        reserved = reserved.plus(seat.resources());
        onNodes.merge(Objects.requireNonNull(seat.node()), seat.resources(), Resources::plus);
        instances++;
        site = survey();
    }

    void release(Seat seat) {
        reserved = reserved.minus(seat.resources());
        onNodes.merge(Objects.requireNonNull(seat.node()), seat.resources(), Resources::minus);
        instances--;
        site = survey();
    }

    private Site survey() {
        return Site.of(
                cluster,
                reserved,
                instances,
                node -> new Seat(onNodes.getOrDefault(node, Resources.NONE), node, List.of()));
    }
}
