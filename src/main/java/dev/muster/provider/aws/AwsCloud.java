package dev.muster.provider.aws;

import dev.muster.model.Blueprint;
import dev.muster.model.CloudLogins;
import dev.muster.model.CloudSpec;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.cloud.Remembered;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/** EC2 in one region of one account. */
final class AwsCloud implements Cloud {
    private final SignedHttp http;
    private final Account account;
    private final Remembered<InstanceTypes> types;
    private final Launcher launcher;
    private final Instances instances;
    private final ElasticIps addresses;

    AwsCloud(Vertx vertx, Settings settings, CloudLogins.Aws login, CloudSpec spec, InstantSource clock) {
        http = new SignedHttp(vertx, settings, login);
        var ec2 = new Ec2(vertx, http);
        var networks = new Networks(ec2, spec);
        var made = new RecentIds(clock, settings.clouds().settle());
        account = new Account(http, ec2, clock, login.region());
        types = new Remembered<>(
                clock,
                () -> networks.find().compose(network -> InstanceTypes.read(ec2, network.zone())),
                any -> Duration.ofHours(1));
        launcher = new Launcher(ec2, spec, networks, made);
        instances = new Instances(ec2, clock, made);
        addresses = new ElasticIps(ec2, made);
    }

    @Override
    public Future<Stock> stock() {
        return types.get().compose(known -> {
            Future<Account.Facts> facts = account.facts();
            Future<Long> vcpus = instances
                    .active()
                    .map(all -> all.stream().mapToLong(known::charge).sum());
            Future<Long> elasticIps = addresses.count();
            return Future.all(facts, vcpus, elasticIps)
                    .map(all -> new Stock(
                            facts.result().limits().plus(Disks.room()),
                            Resources.of(
                                    Map.of(Resources.CPU, 1000 * vcpus.result(), Resources.EIPS, elasticIps.result())),
                            null,
                            known.flavors(),
                            true,
                            facts.result().identity().orElse(null)));
        });
    }

    @Override
    public Future<Void> check(String image, boolean publicAddresses) {
        return launcher.check(image, publicAddresses);
    }

    @Override
    public Future<Holdings> holdings() {
        return instances.marked().compose(machines -> addresses.marked().map(marked -> new Holdings(machines, marked)));
    }

    @Override
    public Future<Void> create(Blueprint blueprint) {
        return launcher.launch(blueprint);
    }

    @Override
    public Future<Void> start(Machine machine, Blueprint blueprint) {
        return instances.start(machine);
    }

    @Override
    public Future<Void> delete(Machine machine) {
        return instances.delete(machine);
    }

    @Override
    public Future<Void> reserve(MachineMark mark) {
        return addresses.reserve(mark);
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
        return instances.console(machine, lines).map(Optional::of);
    }

    @Override
    public void close() {
        http.close();
    }
}
