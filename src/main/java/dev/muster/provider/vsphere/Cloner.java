package dev.muster.provider.vsphere;

import static dev.muster.provider.vsphere.Markup.ref;
import static dev.muster.provider.vsphere.Markup.text;

import dev.muster.model.Blueprint;
import dev.muster.model.Resources;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Makes a machine from a template. It is left off, with its mark and user data. */
final class Cloner {
    private final VimSession session;
    private final Inventory inventory;
    private final Tasks tasks;
    private final Map<Moref, Resources> coming = new HashMap<>();

    /** A template with its devices and datastores, and the network that its clones go onto. */
    record Source(Headroom room, Entity template, Optional<Devices.Socket> socket) {}

    Cloner(VimSession session, Inventory inventory, Tasks tasks) {
        this.session = session;
        this.inventory = inventory;
        this.tasks = tasks;
    }

    /** It only reads. */
    Future<Source> source(Headroom room, String image) {
        Place place = room.place();
        return inventory
                .read(place.template(room.machines(), image).ref(), Devices.PATH, "datastore")
                .map(found ->
                        found.orElseThrow(() -> CloudFault.invalid("Template " + image + " has just been removed.")))
                .compose(template ->
                        Devices.Socket.of(inventory, place).map(socket -> new Source(room, template, socket)));
    }

    Future<Void> make(Source source, Blueprint blueprint) {
        Place place = source.room().place();
        Entity host = source.room().hostFor(blueprint, coming);
        Markup spec = Markup.of(
                "spec",
                Markup.of(
                        "location",
                        ref("datastore", place.datastoreFor(host, source.template())),
                        ref("pool", place.pools().get(0).ref()),
                        ref("host", host.ref()),
                        source.socket()
                                .map(new Devices(source.template())::moveCard)
                                .orElse(Markup.NONE)),
                text("template", false),
                Markup.of("config", ExtraConfig.forClone(blueprint)),
                text("powerOn", false));
        Moref folder = place.folder();
        Resources size = blueprint.flavor().size();
        coming.merge(host.ref(), size, Resources::plus);
        return tasks.begin(
                        "CloneVM_Task",
                        source.template().ref(),
                        ref("folder", folder),
                        text("name", blueprint.name()),
                        spec)
                .compose(
                        task -> tasks.await(task, true).recover(cause -> afterFailure(cause, folder, blueprint.name())))
                .recover(cause ->
                        VimFault.is(cause, "DuplicateName") ? underWay(blueprint.name()) : Future.failedFuture(cause))
                .andThen(over -> coming.computeIfPresent(host.ref(), (key, sum) -> sum.minus(size)));
    }

    /** vCenter clears away a clone that fails, unless it has lost the host. The fault stands as a refusal only if it has. */
    private Future<Void> afterFailure(Throwable cause, Moref folder, String name) {
        if (!(cause instanceof VimFault) || VimFault.is(cause, "DuplicateName")) return Future.failedFuture(cause);
        return session.within(login -> login.call(
                        "FindChild", login.service("searchIndex"), ref("entity", folder), text("name", name)))
                .transform(found ->
                        found.succeeded() && found.result().first("returnval").isEmpty()
                                ? Future.failedFuture(cause)
                                : Future.failedFuture(
                                        "%s A part of %s may be left in vCenter.".formatted(cause.getMessage(), name)));
    }

    /** Neither a refusal nor a success: the machine may appear at any time, or never. */
    private static Future<Void> underWay(String name) {
        return Future.failedFuture(
                "vCenter has a machine named %s already, so an earlier clone is under way. If none is, remove that machine."
                        .formatted(name));
    }
}
