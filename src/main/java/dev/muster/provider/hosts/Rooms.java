package dev.muster.provider.hosts;

import dev.muster.model.Feature;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A cluster's room, as the sum of its hosts' inventories. */
final class Rooms {
    private Rooms() {}

    /** The cluster runs and supports what any host does, and each node says what it lacks of that. */
    static Room of(Round<Host.Inventory> round, List<String> gone) {
        var runs = EnumSet.noneOf(RunKind.class);
        var supports = EnumSet.noneOf(Feature.class);
        Resources total = Resources.NONE;
        Resources used = Resources.NONE;
        for (Host.Inventory inventory : round.answers().values()) {
            total = total.plus(inventory.total());
            used = used.plus(inventory.usedByOthers());
            runs.addAll(inventory.runs());
            supports.addAll(inventory.supports());
        }
        var nodes = new ArrayList<Room.Node>();
        round.answers()
                .forEach((name, inventory) -> nodes.add(new Room.Node(
                        name, true, inventory.total(), inventory.usedByOthers(), gaps(inventory, runs, supports))));
        round.failures().keySet().forEach(name -> nodes.add(notReady(name)));
        gone.forEach(name -> nodes.add(notReady(name)));
        nodes.sort(Comparator.comparing(Room.Node::name));
        return new Room(total, used, nodes, List.copyOf(runs), null, List.copyOf(supports));
    }

    private static Room.Gaps gaps(Host.Inventory inventory, Set<RunKind> runs, Set<Feature> supports) {
        if (inventory.runs().containsAll(runs) && inventory.supports().containsAll(supports)) return Room.Gaps.NONE;
        return new Room.Gaps(
                runs.stream().filter(kind -> !inventory.runs().contains(kind)).toList(),
                supports.stream()
                        .filter(feature -> !inventory.supports().contains(feature))
                        .toList());
    }

    private static Room.Node notReady(String name) {
        return new Room.Node(name, false, Resources.NONE, Resources.NONE);
    }
}
