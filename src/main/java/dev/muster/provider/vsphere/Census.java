package dev.muster.provider.vsphere;

import dev.muster.model.MachineMark;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists all virtual machines with their marks. An extraConfig is large, so it is read only when its machine has changed. */
final class Census {
    private static final int MOST_AT_ONCE = 500;

    private final Inventory inventory;
    private final Map<Moref, Reading> readings = new HashMap<>();

    private record Reading(String version, @Nullable MachineMark mark) {}

    Census(Inventory inventory) {
        this.inventory = inventory;
    }

    Future<List<Vm>> take() {
        return inventory.list(List.of(Moref.MACHINE), Vm.PROPERTIES).compose(all -> {
            // Another census may be under way, so this one works on a copy.
            var known = new HashMap<>(readings);
            List<Moref> changed = all.stream()
                    .filter(vm -> hasChanged(vm, known.get(vm.ref())))
                    .map(Entity::ref)
                    .toList();
            return readMarks(changed, known).map(done -> {
                readings.clear();
                return all.stream().map(vm -> marked(vm, known.get(vm.ref()))).toList();
            });
        });
    }

    private static boolean hasChanged(Entity vm, @Nullable Reading last) {
        return last == null || last.version().isEmpty() || !vm.is(Vm.VERSION, last.version());
    }

    private Future<Void> readMarks(List<Moref> machines, Map<Moref, Reading> known) {
        if (machines.isEmpty()) return Future.succeededFuture();
        int some = Math.min(MOST_AT_ONCE, machines.size());
        return inventory
                .read(
                        machines.subList(0, some),
                        new Inventory.Wanted(Moref.MACHINE, Vm.VERSION, Vm.INSTANCE_UUID, ExtraConfig.PATH))
                .compose(read -> {
                    // A machine whose files are out of reach shows no configuration, and keeps the mark that it had.
                    read.stream()
                            .filter(vm -> vm.value(Vm.INSTANCE_UUID).isPresent())
                            .forEach(vm -> known.put(
                                    vm.ref(),
                                    new Reading(
                                            vm.text(Vm.VERSION),
                                            ExtraConfig.markOf(vm).orElse(null))));
                    return readMarks(machines.subList(some, machines.size()), known);
                });
    }

    private Vm marked(Entity entity, @Nullable Reading reading) {
        var unmarked = new Vm(entity, null);
        if (reading == null) return unmarked;
        readings.put(entity.ref(), reading);
        return unmarked.isTemplate() ? unmarked : new Vm(entity, reading.mark());
    }
}
