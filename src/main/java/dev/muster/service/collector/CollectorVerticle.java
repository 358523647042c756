package dev.muster.service.collector;

import dev.muster.bus.CollectorBus;
import dev.muster.bus.Licence;
import dev.muster.bus.MemberBus;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.MeterBus;
import dev.muster.core.member.Share;
import dev.muster.model.Member;
import dev.muster.model.Settings;
import dev.muster.provider.Providers;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;

/** One incarnation of the collector. It starts empty, and the controller then sends it every profile. */
public final class CollectorVerticle extends VerticleBase {
    private final Settings settings;
    private final Providers providers;
    private final Peer controller;
    private final boolean apart;

    private Supplier<Future<?>> shutdown = Future::succeededFuture;

    public CollectorVerticle(Settings settings, Providers providers, Peer controller) {
        this(settings, providers, controller, false);
    }

    private CollectorVerticle(Settings settings, Providers providers, Peer controller, boolean apart) {
        this.apart = apart;
        this.settings = settings;
        this.providers = providers;
        this.controller = controller;
    }

    /** For another process than the server's. */
    public static CollectorVerticle apart(Settings settings, Providers providers, Peer controller) {
        return new CollectorVerticle(settings, providers, controller, true);
    }

    @Override
    public Future<?> start() {
        String incarnation = UUID.randomUUID().toString();
        var caller = new Caller(vertx, controller);
        // On a connection of their own, polls that hang cannot hold up the reports.
        var relay = new Caller(vertx, controller);
        var outbox = new Outbox(vertx, caller, incarnation);
        var clock = new RunningClock(() -> System.nanoTime() / 1_000_000, settings.collector());
        var poller = new Poller(settings.collector(), clock, new SplittableRandom(), outbox);
        var profiles = new ProfileCache(
                incarnation,
                providers,
                (provider, profile) -> apart && provider.livesInServer(settings)
                        ? new RelayedLink(relay, profile, settings.collector())
                        : provider.link(vertx, settings, profile),
                poller,
                outbox);
        var session = new Session(vertx, caller, incarnation, profiles);
        shutdown = () -> {
            session.close();
            outbox.close();
            return Future.join(caller.close(), relay.close());
        };
        keepTicking(poller, clock.tickMillis());
        MeterBus.serve(vertx.eventBus(), MeterBus.COLLECTOR, samples -> {
            poller.sample(samples);
            samples.add(Meter.QUEUE_DEPTH.at(outbox.size(), "reports"));
        });
        // A member that has lapsed may have missed removals. The controller sends it every profile again.
        new Licence().follow(vertx.eventBus(), profiles::clear);
        MemberBus.OUTLOOK.listen(
                vertx.eventBus(), outlook -> profiles.keepTo(Share.of(outlook, Member.Part.COLLECTOR)));
        return CollectorBus.PROFILES
                .serve(
                        vertx.eventBus(),
                        batch -> Future.succeededFuture(
                                batch.stream().map(profiles::take).toList()))
                .onSuccess(serving -> session.open());
    }

    @Override
    public Future<?> stop() {
        return shutdown.get();
    }

    /** A periodic timer would make up for a stall with a burst of ticks, ahead of the answers that are waiting. */
    private void keepTicking(Poller poller, long tickMillis) {
        vertx.setTimer(tickMillis, id -> {
            keepTicking(poller, tickMillis);
            poller.tick();
        });
    }
}
