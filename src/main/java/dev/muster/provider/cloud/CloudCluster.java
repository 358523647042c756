package dev.muster.provider.cloud;

import dev.muster.bus.Licence;
import dev.muster.core.provisioning.CloudRoom;
import dev.muster.core.provisioning.Yard;
import dev.muster.model.Berth;
import dev.muster.model.CloudAccount;
import dev.muster.model.ErrorCode;
import dev.muster.model.Machine;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Profile;
import dev.muster.model.Room;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Authority;
import dev.muster.provider.CloudFault;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One cloud account as a cluster: its health and room, and who may give it orders. */
final class CloudCluster {
    private final Vertx vertx;
    private final Settings settings;
    private final CloudSession session;
    private final Licence licence;
    private final Patience<Room> room;
    private Profile profile;
    private Yard yard;
    private @Nullable Room lastRoom;
    private Instant measuredAt = Instant.now();
    private @Nullable Authority authority;
    private @Nullable VmInstances instances;

    CloudCluster(Vertx vertx, Settings settings, Provider provider, Licence licence, Profile profile) {
        this.licence = licence;
        this.vertx = vertx;
        this.settings = settings;
        this.profile = profile;
        session = new CloudSession(vertx, settings, provider, CloudAccount.of(profile));
        yard = new Yard(settings.clouds().settle());
        room = new Patience<>(vertx, settings, this::measure);
    }

    /** Links hear of a new profile at different times, and the newest counts for all. */
    void follow(Profile other) {
        if (other.revision() <= profile.revision()) return;
        profile = other;
        session.follow(CloudAccount.of(other));
    }

    /** Only silence and the cloud's own errors count against it. */
    Future<Probe> poll() {
        return room.ask()
                .map(found -> found.<Probe>map(Probe.Healthy::new)
                        .orElseGet(() -> new Probe.Starting("Muster is reading its quota and flavors.")))
                .recover(cause -> {
                    if (CloudFault.is(cause, CloudFault.Sort.DENIED, CloudFault.Sort.INVALID, CloudFault.Sort.FULL))
                        return Future.succeededFuture(new Probe.Unwatchable(Keeper.words(cause)));
                    if (!CloudFault.is(cause, CloudFault.Sort.BUSY)) return Future.failedFuture(Keeper.words(cause));
                    return Future.succeededFuture(whileBusy(Keeper.words(cause)));
                });
    }

    /** A proxy before a dead service says the same as a busy one, so in time the cloud takes no new work. */
    private Probe whileBusy(String words) {
        if (Duration.between(measuredAt, Instant.now())
                        .compareTo(settings.clouds().settle())
                > 0) return new Probe.Unwatchable(words);
        return lastRoom == null ? new Probe.Starting(words) : new Probe.Healthy(lastRoom);
    }

    Future<Void> inherit(List<Berth> berths) {
        berths.forEach(berth -> yard.inherit(berth.uid(), Instant.now()));
        return Future.succeededFuture();
    }

    /** Throws if a later controller has called. */
    VmInstances instances(Authority caller) {
        if (authority != null && caller.epoch() < authority.epoch())
            throw new IllegalStateException("Epoch %d is refused: a controller of epoch %d has taken over."
                    .formatted(caller.epoch(), authority.epoch()));
        authority = caller;
        if (instances == null)
            instances = new VmInstances(
                    vertx,
                    settings,
                    session,
                    licence,
                    yard,
                    caller.installation(),
                    profile.cluster().uid());
        return instances;
    }

    Future<Outcome<String>> logs(Berth berth, int lines) {
        Optional<Machine> machine = yard.listedMachine(berth.uid());
        if (machine.isEmpty())
            return Future.succeededFuture(noLogs(berth, "its machine is not there", "Try again when it is Running."));
        return session.cloud()
                .compose(cloud -> cloud.console(machine.get(), lines))
                .map(text -> text.<Outcome<String>>map(Outcome.Ok::new)
                        .orElseGet(
                                () -> noLogs(berth, "its cloud keeps no console output", "Sign in to the machine.")));
    }

    /** Forgets what was wanted, which another dispatcher may change from here on. */
    void release() {
        if (instances != null) instances.close();
        instances = null;
        yard = new Yard(settings.clouds().settle());
    }

    void close() {
        release();
        session.close();
    }

    /** What the machines reserve is taken off the stock's use, so they are listed with it. The keeper's listing is of another moment. */
    private Future<Room> measure() {
        String owner = profile.cluster().uid();
        return session.cloud()
                .compose(cloud -> {
                    Future<Stock> stock = cloud.stock();
                    return stock.compose(known -> cloud.holdings())
                            .map(all -> CloudRoom.of(
                                    stock.result(),
                                    all.only(mark -> mark.owner().equals(owner))));
                })
                .onSuccess(found -> {
                    lastRoom = found;
                    measuredAt = Instant.now();
                });
    }

    private static Outcome<String> noLogs(Berth berth, String reason, String remedy) {
        return new Outcome.Refused<>(new Problem(
                ErrorCode.NOT_FOUND,
                "There are no logs of %s: %s.".formatted(berth.instance().name(), reason),
                remedy));
    }
}
