package dev.muster.provider.vsphere;

import dev.muster.model.Bytes;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Resources;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Anybody's virtual machine or template. It has a mark only if Muster made it. */
record Vm(Entity entity, @Nullable MachineMark mark) {
    static final String VERSION = "config.changeVersion";
    static final String INSTANCE_UUID = "config.instanceUuid";
    static final String POWER = "runtime.powerState";
    static final Inventory.Wanted PROPERTIES = new Inventory.Wanted(
            Moref.MACHINE,
            "name",
            "parent",
            "resourcePool",
            VERSION,
            "config.template",
            "config.hardware.numCPU",
            "config.hardware.memoryMB",
            POWER,
            "runtime.connectionState",
            "runtime.host",
            "guest.ipAddress");

    private static final Pattern LINK_LOCAL = Pattern.compile("(?i)(169\\.254\\.|fe80:).*");

    boolean isTemplate() {
        return entity.is("config.template", "true");
    }

    /** One of Muster's that is off is about to be started, and may still have its template's size. */
    Resources load() {
        Resources size = Resources.of(
                entity.number("config.hardware.numCPU", 0) * 1000,
                entity.number("config.hardware.memoryMB", 0) * Bytes.MIB);
        if (entity.is(POWER, "poweredOn")) return size;
        if (mark == null) return Resources.NONE;
        return Resources.of(
                Math.max(size.get(Resources.CPU), mark.reserved().get(Resources.CPU)),
                Math.max(size.get(Resources.MEMORY), mark.reserved().get(Resources.MEMORY)));
    }

    Optional<Machine> machine() {
        if (mark == null) return Optional.empty();
        String connection = entity.text("runtime.connectionState");
        boolean connected = connection.equals("connected");
        // One that vCenter has lost sight of may well be running, or be brought back by HA. So it is never FAILED.
        Machine.State state = connected ? Machine.State.OFF : Machine.State.BUILDING;
        if (entity.is(POWER, "poweredOn") && (connected || connection.equals("disconnected")))
            state = Machine.State.RUNNING;
        String ip = entity.text("guest.ipAddress");
        return Optional.of(new Machine(
                entity.ref().id(),
                entity.name(),
                mark,
                state,
                ip.isEmpty() || LINK_LOCAL.matcher(ip).matches() ? null : ip,
                connected || connection.isEmpty() ? "" : "vCenter shows it as " + connection + "."));
    }
}
