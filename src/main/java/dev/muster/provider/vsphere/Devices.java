package dev.muster.provider.vsphere;

import static dev.muster.provider.vsphere.Markup.each;
import static dev.muster.provider.vsphere.Markup.ref;
import static dev.muster.provider.vsphere.Markup.text;
import static dev.muster.provider.vsphere.Markup.typed;

import dev.muster.model.Bytes;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The devices of a machine, and changes to them. A new device has a negative key until vCenter gives it one. */
record Devices(List<Xml> all) {
    static final String PATH = "config.hardware.device";

    private static final Pattern CARD = Pattern.compile("Virtual(E1000e?|PCNet32|Vmxnet.*)");
    private static final Pattern SCSI =
            Pattern.compile("ParaVirtualSCSIController|Virtual(LsiLogic(SAS)?|BusLogic)Controller");
    private static final int SCSI_UNITS = 16;
    private static final int CONTROLLERS_OWN_UNIT = 7;
    private static final String NEW_CARD = "-1";
    private static final String NEW_CONTROLLER = "-2";
    private static final int FIRST_NEW_DISK = -100;

    /** A network as a card's backing, and the text by which a card is known to be on it. */
    record Socket(Markup backing, String name) {
        /** Empty if the account names no network. */
        static Future<Optional<Socket>> of(Inventory inventory, Place place) {
            Entity network = place.network();
            return network == null
                    ? Future.succeededFuture(Optional.empty())
                    : on(inventory, network).map(Optional::of);
        }

        private static Future<Socket> on(Inventory inventory, Entity network) {
            if (network.ref().is("OpaqueNetwork")) {
                Optional<Xml> summary = network.value("summary");
                String id = summary.flatMap(found -> found.textAt("opaqueNetworkId"))
                        .orElse("");
                return Future.succeededFuture(new Socket(
                        typed(
                                "backing",
                                "VirtualEthernetCardOpaqueNetworkBackingInfo",
                                text("opaqueNetworkId", id),
                                text(
                                        "opaqueNetworkType",
                                        summary.flatMap(found -> found.textAt("opaqueNetworkType"))
                                                .orElse(""))),
                        id));
            }
            Optional<Moref> distributed = network.link("config.distributedVirtualSwitch");
            if (distributed.isEmpty())
                return Future.succeededFuture(new Socket(
                        typed(
                                "backing",
                                "VirtualEthernetCardNetworkBackingInfo",
                                text("deviceName", network.name()),
                                ref("network", network.ref())),
                        network.name()));
            return inventory.read(distributed.get(), "uuid").map(found -> {
                String uuid = found.map(one -> one.text("uuid"))
                        .filter(read -> !read.isEmpty())
                        .orElseThrow(() -> new CloudFault(
                                CloudFault.Sort.DENIED,
                                "The user may not read the switch of port group %s. Give it the role Read-only there."
                                        .formatted(network.name())));
                return new Socket(
                        typed(
                                "backing",
                                "VirtualEthernetCardDistributedVirtualPortBackingInfo",
                                Markup.of("port", text("switchUuid", uuid), text("portgroupKey", network.text("key")))),
                        network.text("key"));
            });
        }

        private boolean holds(Xml card) {
            return Stream.of(
                            card.textAt("backing", "deviceName"),
                            card.textAt("backing", "port", "portgroupKey"),
                            card.textAt("backing", "opaqueNetworkId"))
                    .anyMatch(Optional.of(name)::equals);
        }
    }

    Devices(Entity vm) {
        this(vm.items(PATH));
    }

    /** Moves the first network card. This is the only change of a device that a clone takes. */
    Markup moveCard(Socket socket) {
        return first(CARD)
                .filter(card -> !socket.holds(card)
                        || !card.textAt("connectable", "startConnected").equals(Optional.of("true")))
                .map(card -> Markup.of(
                        "deviceChange",
                        text("operation", "edit"),
                        typed(
                                "device",
                                typeOf(card),
                                copied(card, "key"),
                                card.first("deviceInfo")
                                        .map(info -> Markup.of(
                                                "deviceInfo",
                                                text(
                                                        "label",
                                                        info.textAt("label").orElse("")),
                                                text("summary", socket.name())))
                                        .orElse(Markup.NONE),
                                socket.backing(),
                                connected(),
                                copied(card, "controllerKey"),
                                copied(card, "unitNumber"),
                                text("addressType", "generated"))))
                .orElse(Markup.NONE);
    }

    Markup moveOrAddCard(Socket socket) {
        if (first(CARD).isPresent()) return moveCard(socket);
        return Markup.of(
                "deviceChange",
                text("operation", "add"),
                typed(
                        "device",
                        "VirtualVmxnet3",
                        text("key", NEW_CARD),
                        socket.backing(),
                        connected(),
                        text("addressType", "generated")));
    }

    /** On the first SCSI controller, in the order of their types' names. They are thick, so that a datastore's free space tells the truth. */
    Markup addDisks(Map<String, Long> disks, Place place) {
        if (disks.isEmpty()) return Markup.NONE;
        String controller = first(SCSI).flatMap(found -> found.textAt("key")).orElse(NEW_CONTROLLER);
        var changes = new ArrayList<Markup>();
        if (controller.equals(NEW_CONTROLLER))
            changes.add(Markup.of(
                    "deviceChange",
                    text("operation", "add"),
                    typed(
                            "device",
                            "ParaVirtualSCSIController",
                            text("key", controller),
                            text("busNumber", 0),
                            text("sharedBus", "noSharing"))));
        Iterator<Integer> units = freeUnits(controller).iterator();
        new TreeMap<>(disks).forEach((type, bytes) -> {
            if (bytes == 0) return;
            if (!units.hasNext())
                throw CloudFault.invalid(
                        "The template's SCSI controller has no place for so many disks. Ask for fewer types of storage.");
            changes.add(disk(place.storage(type), bytes, controller, units.next()));
        });
        return each(changes, change -> change);
    }

    private static Markup disk(Entity datastore, long bytes, String controller, int unit) {
        long mib = (bytes + Bytes.MIB - 1) / Bytes.MIB;
        return Markup.of(
                "deviceChange",
                text("operation", "add"),
                text("fileOperation", "create"),
                typed(
                        "device",
                        "VirtualDisk",
                        text("key", FIRST_NEW_DISK - unit),
                        typed(
                                "backing",
                                "VirtualDiskFlatVer2BackingInfo",
                                text("fileName", "[" + datastore.name() + "]"),
                                ref("datastore", datastore.ref()),
                                text("diskMode", "persistent"),
                                text("thinProvisioned", false)),
                        text("controllerKey", controller),
                        text("unitNumber", unit),
                        text("capacityInKB", mib * 1024)));
    }

    private List<Integer> freeUnits(String controller) {
        List<String> taken = all.stream()
                .filter(device -> device.textAt("controllerKey").equals(Optional.of(controller)))
                .flatMap(device -> device.textAt("unitNumber").stream())
                .toList();
        return IntStream.range(0, SCSI_UNITS)
                .filter(unit -> unit != CONTROLLERS_OWN_UNIT && !taken.contains(Integer.toString(unit)))
                .boxed()
                .toList();
    }

    private Optional<Xml> first(Pattern types) {
        return all.stream()
                .filter(device -> types.matcher(typeOf(device)).matches())
                .findFirst();
    }

    private static String typeOf(Xml device) {
        return device.attribute("type").orElse("");
    }

    private static Markup copied(Xml device, String field) {
        return device.textAt(field).map(value -> text(field, value)).orElse(Markup.NONE);
    }

    private static Markup connected() {
        return Markup.of(
                "connectable", text("startConnected", true), text("allowGuestControl", true), text("connected", false));
    }
}
