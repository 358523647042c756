package dev.muster.provider.vsphere;

import static dev.muster.provider.vsphere.Markup.text;

import dev.muster.model.Blueprint;
import dev.muster.model.Bytes;
import dev.muster.model.Machine;
import dev.muster.model.Resources;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import java.util.Optional;

/** Fits a clone out, once, and powers it on. */
final class Starter {
    private static final String CORES_A_SOCKET = "config.hardware.numCoresPerSocket";
    private static final String VAPP = "config.vAppConfig";
    private static final long MEMORY_STEP = 4 * Bytes.MIB;

    private final Inventory inventory;
    private final Surveyor surveyor;
    private final Tasks tasks;

    Starter(Inventory inventory, Surveyor surveyor, Tasks tasks) {
        this.inventory = inventory;
        this.surveyor = surveyor;
        this.tasks = tasks;
    }

    Future<Void> start(Machine machine, Blueprint blueprint) {
        Moref ref = Moref.of(machine);
        return inventory
                .read(ref, Vm.POWER, Vm.VERSION, Vm.INSTANCE_UUID, ExtraConfig.PATH, Devices.PATH, CORES_A_SOCKET, VAPP)
                .map(found -> found.filter(vm -> vm.value(Vm.INSTANCE_UUID).isPresent())
                        .orElseThrow(() -> new CloudFault(
                                CloudFault.Sort.BUSY, "vCenter shows no configuration of " + machine.name() + ".")))
                .compose(vm -> vm.is(Vm.POWER, "poweredOn")
                        ? Future.succeededFuture()
                        : fitOut(vm, blueprint).compose(fitted -> tasks.run("PowerOnVM_Task", ref)));
    }

    private Future<Void> fitOut(Entity vm, Blueprint blueprint) {
        if (ExtraConfig.isSealed(vm)) return Future.succeededFuture();
        return surveyor.survey()
                .compose(place -> Devices.Socket.of(inventory, place).map(socket -> spec(vm, blueprint, place, socket)))
                .compose(spec -> tasks.run("ReconfigVM_Task", vm.ref(), spec));
    }

    /** The seal is set in the same change, and the version keeps a late twin of this call from adding the disks again. */
    private static Markup spec(Entity vm, Blueprint blueprint, Place place, Optional<Devices.Socket> socket) {
        long cpus = blueprint.flavor().size().get(Resources.CPU) / 1000;
        long memorySteps = (blueprint.flavor().size().get(Resources.MEMORY) + MEMORY_STEP - 1) / MEMORY_STEP;
        long cores = vm.number(CORES_A_SOCKET, 1);
        var devices = new Devices(vm);
        return Markup.of(
                "spec",
                vm.text(Vm.VERSION).isEmpty() ? Markup.NONE : text("changeVersion", vm.text(Vm.VERSION)),
                text("numCPUs", cpus),
                text("numCoresPerSocket", cores > 0 && cpus % cores == 0 ? cores : 1),
                text("memoryMB", memorySteps * MEMORY_STEP / Bytes.MIB),
                socket.map(devices::moveOrAddCard).orElse(Markup.NONE),
                devices.addDisks(blueprint.disks(), place),
                ExtraConfig.seal(vm),
                // With the vApp options of an imported OVA, cloud-init would pick its OVF datasource and not see the
                // user data.
                vm.value(VAPP).isPresent() ? text("vAppConfigRemoved", true) : Markup.NONE);
    }
}
