package dev.muster.provider.openstack;

import dev.muster.model.Blueprint;
import dev.muster.model.CloudLogins;
import dev.muster.model.CloudSpec;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.cloud.CloudHttp;
import dev.muster.provider.cloud.Keeper;
import dev.muster.provider.cloud.Remembered;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;

/** One project in one region. */
final class OpenStackCloud implements Cloud {
    private final CloudSpec spec;
    private final CloudHttp http;
    private final Project project;
    private final Servers servers;
    private final FloatingIps addresses;
    private final Quotas quotas;
    private final Remembered<Site> site;
    private final Remembered<Flavors> flavors;

    OpenStackCloud(Vertx vertx, Settings settings, CloudSpec spec, CloudLogins.OpenStack login) {
        this.spec = spec;
        http = new CloudHttp(vertx, settings, login.certificateAuthority(), login.insecureSkipTlsVerify());
        project = new Project(vertx, http, new Keystone(vertx, http, login, spec.projectId()));
        servers = new Servers(project);
        addresses = new FloatingIps(project);
        quotas = new Quotas(project);
        site = new Remembered<>(() -> Site.find(project, spec));
        flavors = new Remembered<>(() -> Flavors.find(project));
    }

    @Override
    public Future<Stock> stock() {
        return project.token().compose(token -> {
            Future<Quotas.Reading> room = quotas.read(token);
            Future<Flavors> sizes = flavors.get();
            Future<Site> place = site.get();
            Future<Boolean> floating = addresses.offered();
            return Future.all(room, sizes, place, floating)
                    .map(all -> new Stock(
                            room.result().total(),
                            room.result().used(),
                            room.result().machinesLeft(),
                            sizes.result().all(),
                            floating.result()
                                    && !place.result().externalNetworks().isEmpty(),
                            // Without a URL, since a cloud has several. The id of a project is random.
                            "openstack/%s/%s".formatted(token.catalog().region(), token.projectId())));
        });
    }

    @Override
    public Future<Void> check(String image, boolean publicAddresses) {
        return Image.find(project, image)
                .compose(found -> flavors.fresh())
                .compose(found -> site.fresh())
                .map(place -> publicAddresses ? place.externalNetworkId() : place.networkId())
                .mapEmpty();
    }

    @Override
    public Future<Holdings> holdings() {
        Future<List<Machine>> machines = servers.list();
        Future<List<PublicAddress>> floating = addresses.list();
        return Future.all(machines, floating).map(all -> new Holdings(machines.result(), floating.result()));
    }

    @Override
    public Future<Void> create(Blueprint blueprint) {
        Future<Image> image = Image.find(project, blueprint.image());
        Future<Site> place = site.get();
        Future<Boolean> onVolume = project.token()
                .compose(token -> flavors.get()
                        .map(known -> token.catalog().has(Service.CINDER)
                                && known.diskless().contains(blueprint.flavor().id())));
        return Future.all(image, place, onVolume)
                .recover(Keeper::beforeAnyChange)
                .compose(all -> servers.create(
                        new ServerOrder(blueprint, spec, place.result(), image.result(), onVolume.result())))
                .onFailure(cause -> doubt(place));
    }

    @Override
    public Future<Void> start(Machine machine, Blueprint blueprint) {
        return servers.start(machine);
    }

    /** If a floating IP is released while its port is deleted, Neutron answers Nova with 404, and the port stays for good. */
    @Override
    public Future<Void> delete(Machine machine) {
        return addresses.clear(machine).recover(Keeper::beforeAnyChange).compose(cleared -> servers.delete(machine));
    }

    @Override
    public Future<Void> reserve(MachineMark mark) {
        Future<Site> place = site.get();
        return place.recover(Keeper::beforeAnyChange)
                .compose(found -> addresses.reserve(found.externalNetworkId(), mark))
                .onFailure(cause -> doubt(place));
    }

    @Override
    public Future<Void> attach(PublicAddress address, Machine machine) {
        return addresses.attach(address, machine);
    }

    @Override
    public Future<Void> detach(PublicAddress address) {
        return addresses.detach(address);
    }

    @Override
    public Future<Void> release(PublicAddress address) {
        return addresses.release(address);
    }

    @Override
    public Future<Optional<String>> console(Machine machine, int lines) {
        return servers.console(machine, lines);
    }

    @Override
    public void close() {
        http.close();
    }

    /** A call may have failed because a network was made anew under its old name. */
    private void doubt(Future<Site> used) {
        if (used.succeeded()) site.forget(used.result());
    }
}
