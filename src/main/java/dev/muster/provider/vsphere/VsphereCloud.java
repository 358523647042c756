package dev.muster.provider.vsphere;

import dev.muster.model.Blueprint;
import dev.muster.model.CloudLogins;
import dev.muster.model.CloudSpec;
import dev.muster.model.Flavor;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Keeper;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;

/** The machines of one vCenter account. */
final class VsphereCloud implements Cloud {
    private final VimSession session;
    private final Inventory inventory;
    private final Tasks tasks;
    private final Surveyor surveyor;
    private final Census census;
    private final Cloner cloner;
    private final Starter starter;
    private final List<Flavor> flavors;

    VsphereCloud(Vertx vertx, Settings settings, CloudSpec spec, CloudLogins.Vsphere credentials) {
        session = new VimSession(vertx, settings, credentials);
        inventory = new Inventory(session);
        tasks = new Tasks(vertx, settings, session, inventory);
        surveyor = new Surveyor(inventory, settings, credentials, spec);
        census = new Census(inventory);
        cloner = new Cloner(session, inventory, tasks);
        starter = new Starter(inventory, surveyor, tasks);
        flavors = Flavors.of(spec);
    }

    @Override
    public Future<Stock> stock() {
        return room().compose(
                        room -> session.within(login -> Future.succeededFuture(room.stock(flavors, login.vcenter()))))
                .recover(VimFault::translate);
    }

    @Override
    public Future<Void> check(String image, boolean publicAddresses) {
        if (publicAddresses) return noAddresses();
        surveyor.forget();
        return source(image)
                .compose(source -> source.room().place().hosts().isEmpty()
                        ? Future.<Void>failedFuture(new CloudFault(
                                CloudFault.Sort.FULL,
                                "No host is in service with the datastore and network that are named."))
                        : Future.succeededFuture());
    }

    @Override
    public Future<Holdings> holdings() {
        return census.take()
                .map(all -> new Holdings(
                        all.stream().flatMap(vm -> vm.machine().stream()).toList(), List.of()))
                .recover(VimFault::translate);
    }

    @Override
    public Future<Void> create(Blueprint blueprint) {
        return source(blueprint.image())
                .recover(Keeper::beforeAnyChange)
                .compose(source -> cloner.make(source, blueprint))
                .recover(VimFault::translate);
    }

    @Override
    public Future<Void> start(Machine machine, Blueprint blueprint) {
        return starter.start(machine, blueprint).recover(VimFault::translate);
    }

    @Override
    public Future<Void> delete(Machine machine) {
        Moref ref = Moref.of(machine);
        return inventory
                .read(ref, Vm.POWER)
                .compose(found -> found.isEmpty()
                        ? Future.succeededFuture()
                        : powerOff(found.get()).compose(off -> tasks.run("Destroy_Task", ref)))
                .recover(cause ->
                        VimFault.is(cause, VimFault.NOT_FOUND) ? Future.succeededFuture() : VimFault.translate(cause));
    }

    @Override
    public Future<Void> reserve(MachineMark mark) {
        return noAddresses();
    }

    @Override
    public Future<Void> attach(PublicAddress address, Machine machine) {
        return noAddresses();
    }

    @Override
    public Future<Void> detach(PublicAddress address) {
        return noAddresses();
    }

    @Override
    public Future<Void> release(PublicAddress address) {
        return noAddresses();
    }

    @Override
    public Future<Optional<String>> console(Machine machine, int lines) {
        return Future.succeededFuture(Optional.empty());
    }

    @Override
    public void close() {
        session.close();
    }

    private Future<Headroom> room() {
        return surveyor.survey().compose(place -> census.take().map(machines -> new Headroom(place, machines)));
    }

    private Future<Cloner.Source> source(String image) {
        return room().compose(room -> cloner.source(room, image))
                .onFailure(cause -> surveyor.forget())
                .recover(VimFault::translate);
    }

    /** It may have shut itself down meanwhile. */
    private Future<Void> powerOff(Entity vm) {
        if (!vm.is(Vm.POWER, "poweredOn")) return Future.succeededFuture();
        return tasks.run("PowerOffVM_Task", vm.ref())
                .recover(cause -> VimFault.is(cause, "InvalidPowerState")
                        ? Future.succeededFuture()
                        : Future.failedFuture(cause));
    }

    private static Future<Void> noAddresses() {
        return Future.failedFuture(CloudFault.invalid("vSphere gives no public addresses. Use the machine's own."));
    }
}
