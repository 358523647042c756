package dev.muster.provider.fake;

import dev.muster.format.Json;
import dev.muster.model.Blueprint;
import dev.muster.model.CloudAccount;
import dev.muster.model.FakeSpec;
import dev.muster.model.Flavor;
import dev.muster.model.Holdings;
import dev.muster.model.HostPort;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.cloud.CloudHttp;
import dev.muster.provider.hosts.simulator.SimulatedCloud;
import dev.muster.provider.hosts.simulator.SimulatedCloud.Order;
import dev.muster.provider.hosts.simulator.SimulatedCloud.Verb;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link SimulatedCloud}, wherever it runs. It has no quota, and the flavors that the account names. */
record FakeCloud(CloudAccount account, Function<Order, Future<Holdings>> simulator, Runnable onClose) implements Cloud {
    static Cloud apart(Vertx vertx, Settings settings, CloudAccount account, HostPort address) {
        var http = new CloudHttp(vertx, settings, null, false);
        return new FakeCloud(
                account,
                order -> http.send(
                                HttpMethod.POST,
                                URI.create("http://" + address + "/machines"),
                                Map.of(),
                                Buffer.buffer(Json.storeBytes(order)))
                        .compose(reply -> reply.isSuccess()
                                ? Future.succeededFuture(Json.read(reply.body().toString(), Holdings.class))
                                : Future.failedFuture("The simulator answered " + reply.status() + ".")),
                http::close);
    }

    @Override
    public Future<Stock> stock() {
        var flavors = new ArrayList<Flavor>();
        account.spec().flavors().forEach((name, size) -> flavors.add(new Flavor(name, name, size, true)));
        return Future.succeededFuture(new Stock(Resources.NONE, Resources.NONE, null, flavors, true, null));
    }

    /** Every image and network exists, so it is enough that the simulator answers. */
    @Override
    public Future<Void> check(String image, boolean publicAddresses) {
        return holdings().mapEmpty();
    }

    @Override
    public Future<Holdings> holdings() {
        return simulator.apply(new Order(Verb.LIST, null, "", "", null, FakeSpec.HEALTHY));
    }

    @Override
    public Future<Void> create(Blueprint blueprint) {
        return simulator
                .apply(new Order(
                        Verb.CREATE,
                        blueprint.mark(),
                        blueprint.name(),
                        "",
                        null,
                        Objects.requireNonNullElse(account.fake(), FakeSpec.HEALTHY)))
                .mapEmpty();
    }

    /** No simulated machine is ever off. */
    @Override
    public Future<Void> start(Machine machine, Blueprint blueprint) {
        return Future.succeededFuture();
    }

    @Override
    public Future<Void> delete(Machine machine) {
        return about(Verb.DELETE, machine.id(), null);
    }

    @Override
    public Future<Void> reserve(MachineMark mark) {
        return simulator
                .apply(new Order(Verb.RESERVE, mark, "", "", null, FakeSpec.HEALTHY))
                .mapEmpty();
    }

    @Override
    public Future<Void> attach(PublicAddress address, Machine machine) {
        return about(Verb.ATTACH, address.id(), machine.id());
    }

    @Override
    public Future<Void> detach(PublicAddress address) {
        return about(Verb.ATTACH, address.id(), null);
    }

    @Override
    public Future<Void> release(PublicAddress address) {
        return about(Verb.RELEASE, address.id(), null);
    }

    @Override
    public Future<Optional<String>> console(Machine machine, int lines) {
        return Future.succeededFuture(Optional.empty());
    }

    @Override
    public void close() {
        onClose.run();
    }

    private Future<Void> about(Verb verb, String id, @Nullable String target) {
        return simulator
                .apply(new Order(verb, null, "", id, target, FakeSpec.HEALTHY))
                .mapEmpty();
    }
}
