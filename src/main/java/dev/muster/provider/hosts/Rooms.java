package dev.muster.provider.hosts;

import dev.muster.model.Feature;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's room, as the sum of its hosts' inventories. */
final class Rooms {
    private static final Host.Inventory UNKNOWN =
            new Host.Inventory(Resources.NONE, Resources.NONE, List.of(), List.of());

    private Rooms() {}

    /**
     * The cluster runs and supports what any host does, and each node says what it lacks of that. A host that is away counts
     * as it last was, since a workload that follows hosts would else take its absence for a reason to stop, or to wait.
     */
    static Room of(Round<Host.Inventory> round, List<String> gone, @Nullable Room last) {
        var hosts = new TreeMap<>(round.answers());
        if (!gone.isEmpty() || !round.failures().isEmpty()) {
            Map<String, Host.Inventory> earlier = last == null ? Map.of() : abilities(last);
            Stream.concat(round.failures().keySet().stream(), gone.stream())
                    .forEach(name -> hosts.put(name, earlier.getOrDefault(name, UNKNOWN)));
        }
        var runs = EnumSet.noneOf(RunKind.class);
        var supports = EnumSet.noneOf(Feature.class);
        Resources total = Resources.NONE;
        Resources used = Resources.NONE;
        for (Host.Inventory inventory : hosts.values()) {
            total = total.plus(inventory.total());
            used = used.plus(inventory.usedByOthers());
            runs.addAll(inventory.runs());
            supports.addAll(inventory.supports());
        }
        var nodes = new ArrayList<Room.Node>();
        hosts.forEach((name, inventory) -> nodes.add(new Room.Node(
                name,
                round.answers().containsKey(name),
                inventory.total(),
                inventory.usedByOthers(),
                inventory.equals(UNKNOWN) ? Room.Gaps.NONE : gaps(inventory, runs, supports))));
        return new Room(total, used, nodes, List.copyOf(runs), null, List.copyOf(supports));
    }

    /** By node, and without any room. */
    private static Map<String, Host.Inventory> abilities(Room room) {
        var byName = new HashMap<String, Host.Inventory>();
        for (Room.Node node : room.nodes()) {
            byName.put(
                    node.name(),
                    new Host.Inventory(
                            Resources.NONE,
                            Resources.NONE,
                            room.runs().stream()
                                    .filter(kind -> !node.lacks().runs().contains(kind))
                                    .toList(),
                            room.supports().stream()
                                    .filter(feature -> !node.lacks().features().contains(feature))
                                    .toList()));
        }
        return byName;
    }

    private static Room.Gaps gaps(Host.Inventory inventory, Set<RunKind> runs, Set<Feature> supports) {
        if (inventory.runs().containsAll(runs) && inventory.supports().containsAll(supports)) return Room.Gaps.NONE;
        return new Room.Gaps(
                runs.stream().filter(kind -> !inventory.runs().contains(kind)).toList(),
                supports.stream()
                        .filter(feature -> !inventory.supports().contains(feature))
                        .toList());
    }
}
