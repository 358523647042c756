package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.CredentialsBus;
import dev.muster.bus.Empty;
import dev.muster.bus.MetadataBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.Observation;
import dev.muster.core.Snapshot;
import dev.muster.core.cluster.ProviderConfigs;
import dev.muster.core.control.Controller;
import dev.muster.core.fleet.Policy;
import dev.muster.model.Cluster;
import dev.muster.model.Delivery;
import dev.muster.model.Outcome;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.service.controller.delivery.ProfileCourier;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes over the database, serves while its commits succeed, and takes over again when one does not. */
public final class ControllerVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(ControllerVerticle.class);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final long RETRY_MILLIS = 500;

    private final Settings settings;
    private final Policy policy;
    private final Peer collector;
    private @Nullable ProfileCourier courier;
    private @Nullable Term term;
    private String obstacle = "The controller is loading the fleet.";
    private boolean stopped;

    /** Instances are given the server's own URL, unless {@code metadata.url} is set. */
    public ControllerVerticle(Settings settings, Providers providers, Peer collector, String ownUrl) {
        this.settings = settings;
        this.collector = collector;
        policy = new Policy(
                settings.failover(),
                settings.providers(),
                providers.all().stream().map(Provider::name).collect(Collectors.toSet()),
                providers.all().stream()
                        .filter(Provider::selfReporting)
                        .map(Provider::name)
                        .collect(Collectors.toSet()),
                settings.dispatchers().names(),
                settings.instances().keepFinished(),
                new Policy.Applications(
                        settings.autoscale().interval(),
                        Objects.requireNonNullElse(settings.metadata().url(), ownUrl)
                                        .replaceFirst("/+$", "") + "/metadata/v1",
                        ControllerVerticle::newKey));
    }

    @Override
    public Future<?> start() {
        var profiles = new ProfileCourier(vertx, settings, collector, this::noteDelivery);
        courier = profiles;
        EventBus bus = vertx.eventBus();
        return Future.all(List.<Future<?>>of(
                        profiles.start(),
                        ControllerBus.WRITE.serve(
                                bus, write -> during(current -> current.writer().write(write))),
                        ControllerBus.PATCH.serve(
                                bus, patch -> during(current -> current.writer().patch(patch))),
                        ControllerBus.APPLY.serve(
                                bus, apply -> during(current -> new Applier(vertx, current, apply).run())),
                        ControllerBus.PLAN.serve(
                                bus, apply -> during(current -> new Applier(vertx, current, apply).plan())),
                        ControllerBus.EXPLAIN.serve(
                                bus,
                                question -> during(current -> current.studio().explain(question))),
                        ControllerBus.SWEEP.serve(
                                bus, request -> during(current -> new Sweep(bus, current, request).run())),
                        ControllerBus.OBSERVE.serve(
                                bus,
                                news -> term == null
                                        ? Future.failedFuture(obstacle)
                                        : term.observe(news.observations()).map(ControllerBus.Acknowledgement::new)),
                        CredentialsBus.OF.serve(
                                bus,
                                key -> term == null
                                        ? Future.failedFuture(obstacle)
                                        : Future.succeededFuture(ProviderConfigs.credentials(
                                                term.controller().situation().fleet(), key))),
                        MetadataBus.ADMIT.serve(
                                bus,
                                caller -> during(current -> current.metadata().check(caller))),
                        MetadataBus.LEAVE.serve(
                                bus,
                                ticket -> during(current -> current.metadata().leave(ticket))),
                        MetadataBus.READ.serve(
                                bus,
                                read -> during(current -> current.metadata().read(read))),
                        MetadataBus.PUBLISH.serve(
                                bus,
                                publish -> during(current -> current.metadata().publish(publish))),
                        MetadataBus.PUSH.serve(
                                bus,
                                push -> during(current -> current.metadata().push(push))),
                        ControllerBus.READY.serve(bus, empty -> Future.succeededFuture(term != null))))
                .onSuccess(serving -> takeOver(profiles));
    }

    @Override
    public Future<?> stop() {
        stopped = true;
        if (term != null) term.end("The server is stopping.");
        return courier == null ? Future.succeededFuture() : courier.close();
    }

    private <T> Future<Outcome<T>> during(Function<Term, Future<Outcome<T>>> work) {
        return term == null
                ? Future.succeededFuture(new Outcome.Refused<>(Troubles.unavailable(obstacle)))
                : work.apply(term);
    }

    /** One that comes between terms is not missed: the next term delivers every profile again. */
    private void noteDelivery(Observation outcome) {
        if (term != null) term.note(outcome);
    }

    private void takeOver(ProfileCourier profiles) {
        if (stopped) return;
        StoreBus.TAKE_OVER
                .ask(vertx.eventBus(), Empty.VALUE)
                .map(tenure -> begin(tenure, profiles))
                .onFailure(cause -> {
                    String now = "The controller cannot load the fleet: " + cause.getMessage();
                    if (!now.equals(obstacle) && !stopped) LOG.warn("{} It keeps trying.", now);
                    retry(now, profiles);
                });
    }

    private Empty begin(StoreBus.Tenure tenure, ProfileCourier profiles) {
        if (stopped) return Empty.VALUE;
        var controller = new Controller(tenure.snapshot(), policy, RANDOM.nextLong(), Term.now());
        term = new Term(vertx, controller, tenure.installation(), tenure.epoch(), profiles, why -> {
            term = null;
            if (!stopped) LOG.warn("{} The controller drops its memory and loads again.", why);
            retry(why, profiles);
        });
        term.start();
        resetCourier(tenure.snapshot(), profiles);
        return Empty.VALUE;
    }

    private void retry(String why, ProfileCourier profiles) {
        obstacle = why;
        if (!stopped) vertx.setTimer(RETRY_MILLIS, timer -> takeOver(profiles));
    }

    private static String newKey() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return HexFormat.of().formatHex(key);
    }

    private static void resetCourier(Snapshot snapshot, ProfileCourier profiles) {
        var undelivered = new ArrayList<>(snapshot.unregistrations());
        var delivered = new ArrayList<Profile>();
        for (Resource resource : snapshot.resources()) {
            if (resource instanceof Cluster cluster) {
                (cluster.status().delivery().state() == Delivery.State.ACCEPTED ? delivered : undelivered)
                        .add(cluster.profile());
            }
        }
        profiles.reset(undelivered, delivered);
    }
}
