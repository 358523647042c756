package dev.muster.service.controller;

import dev.muster.bus.Address;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.CredentialsBus;
import dev.muster.bus.KeyBus;
import dev.muster.bus.MemberBus;
import dev.muster.bus.MetadataBus;
import dev.muster.bus.StoreBus;
import dev.muster.bus.Unheard;
import dev.muster.bus.meter.MeterBus;
import dev.muster.core.Snapshot;
import dev.muster.core.cluster.ProviderConfigs;
import dev.muster.core.control.Controller;
import dev.muster.core.fleet.Policy;
import dev.muster.model.Cluster;
import dev.muster.model.Outcome;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.Peer;
import dev.muster.service.controller.delivery.Couriers;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Serves {@link ControllerBus} and {@link MetadataBus} while it has a term. */
public final class ControllerVerticle extends VerticleBase {
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * Where the controller runs.
     *
     * @param collector the only one; without it, those of the members
     * @param url instances are given it, unless {@code metadata.url} is set
     * @param authority in PEM, if it vouches for the HTTP port
     */
    public record Seat(
            boolean clustered,
            @Nullable Peer collector,
            String url,
            @Nullable String authority) {}

    private final Settings settings;
    private final Providers providers;
    private final Seat seat;
    private final ControlMeters meters = new ControlMeters();
    private Supplier<Future<?>> shutdown = Future::succeededFuture;

    public ControllerVerticle(Settings settings, Providers providers, Seat seat) {
        this.settings = settings;
        this.providers = providers;
        this.seat = seat;
    }

    @Override
    public Future<?> start() {
        var desk = new Desk();
        shutdown = () -> desk.succession.stop().eventually(desk.couriers::close);
        return Future.all(
                        desk.couriers.start(),
                        desk.serve(),
                        MeterBus.serve(vertx.eventBus(), MeterBus.CONTROLLER, samples -> {
                            meters.sample(desk.succession.term().orElse(null), samples);
                            desk.couriers.sample(samples);
                        }),
                        MemberBus.OUTLOOK.listen(vertx.eventBus(), desk.succession::follow))
                .onSuccess(serving -> desk.succession.start());
    }

    @Override
    public Future<?> stop() {
        return shutdown.get();
    }

    private Policy policy(List<String> dispatchers) {
        return new Policy(
                settings.failover(),
                settings.providers(),
                providers.all().stream().map(Provider::name).collect(Collectors.toSet()),
                providers.all().stream()
                        .filter(Provider::selfReporting)
                        .map(Provider::name)
                        .collect(Collectors.toSet()),
                dispatchers,
                settings.instances().keepFinished(),
                new Policy.Applications(
                        settings.autoscale().interval(),
                        Objects.requireNonNullElse(settings.metadata().url(), seat.url())
                                        .replaceFirst("/+$", "") + "/metadata/v1",
                        seat.authority(),
                        InstanceKeys::fresh,
                        InstanceKeys::derived));
    }

    /** A member's term begins with those that the clusters have, and shares them out again once it is under way. */
    private List<String> firstDispatchers(Snapshot snapshot) {
        if (!seat.clustered()) return settings.dispatchers().names();
        var stored = new TreeSet<String>();
        for (Resource resource : snapshot.resources()) {
            if (resource instanceof Cluster cluster && cluster.status().homeDispatcher() != null)
                stored.add(cluster.status().homeDispatcher());
        }
        return stored.isEmpty() ? settings.dispatchers().names() : List.copyOf(stored);
    }

    /** Hands each request to the current term. */
    private final class Desk {
        final Succession succession =
                new Succession(vertx, seat.clustered() ? null : Crew.alone(settings), this::begin);

        final Couriers couriers = new Couriers(vertx, settings, seat.collector(), succession::note);

        Future<?> serve() {
            EventBus bus = vertx.eventBus();
            var rekeying = new Rekeying(
                    bus, seat.clustered() ? List.copyOf(settings.members().all().keySet()) : List.of());
            return Future.all(List.of(
                    refusing(ControllerBus.WRITE, (term, write) -> term.writer().write(write)),
                    refusing(ControllerBus.PATCH, (term, patch) -> term.writer().patch(patch)),
                    refusing(
                            ControllerBus.SPEND, (term, bearer) -> term.writer().spend(bearer)),
                    refusing(ControllerBus.APPLY, (term, apply) -> new Applier(vertx, term, apply).run()),
                    refusing(ControllerBus.PLAN, (term, apply) -> new Applier(vertx, term, apply).plan()),
                    refusing(
                            ControllerBus.EXPLAIN,
                            (term, question) -> term.studio().explain(question)),
                    refusing(
                            ControllerBus.WHAT_IF,
                            (term, question) -> term.whatIf().one(question)),
                    refusing(
                            ControllerBus.WHAT_IF_EACH,
                            (term, question) -> term.whatIf().each(question)),
                    refusing(
                            ControllerBus.LEAVE_RANKING,
                            (term, ticket) -> term.whatIf().leave(ticket)),
                    refusing(ControllerBus.SWEEP, (term, request) -> new Sweep(bus, term, request).run()),
                    refusing(KeyBus.ROTATE, rekeying::run),
                    refusing(
                            MetadataBus.ADMIT, (term, caller) -> term.metadata().check(caller)),
                    refusing(
                            MetadataBus.LEAVE, (term, ticket) -> term.metadata().leave(ticket)),
                    refusing(MetadataBus.READ, (term, read) -> term.metadata().read(read)),
                    refusing(
                            MetadataBus.PUBLISH,
                            (term, publish) -> term.metadata().publish(publish)),
                    refusing(MetadataBus.PUSH, (term, push) -> term.metadata().push(push)),
                    refusing(
                            MetadataBus.ADMIT_INSTANCE,
                            (term, caller) -> term.metadata().checkInstance(caller)),
                    refusing(
                            MetadataBus.PUSH_OWN,
                            (term, push) -> term.metadata().pushOwn(push)),
                    serve(
                            ControllerBus.OBSERVE,
                            (term, news) -> term.observe(news.observations()).map(ControllerBus.Acknowledgement::new),
                            Future::failedFuture),
                    serve(
                            CredentialsBus.OF,
                            (term, key) -> Future.succeededFuture(ProviderConfigs.credentials(
                                    term.controller().situation().fleet(), key)),
                            Future::failedFuture),
                    serve(
                            ControllerBus.READY,
                            (term, empty) -> Future.succeededFuture(succession.isSound(term)),
                            why -> Future.succeededFuture(false))));
        }

        private <Q, A> Future<Void> refusing(
                Address<Q, Outcome<A>> address, BiFunction<Term, Q, Future<Outcome<A>>> work) {
            return serve(address, work, why -> Troubles.refuse(Troubles.unavailable(why)));
        }

        /** A member without a term lets the request go on to the one that has it. */
        private <Q, A> Future<Void> serve(
                Address<Q, A> address, BiFunction<Term, Q, Future<A>> work, Function<String, Future<A>> without) {
            return address.serve(
                    vertx.eventBus(),
                    request -> succession
                            .term()
                            .map(term -> work.apply(term, request))
                            .orElseGet(() -> seat.clustered()
                                    ? Future.failedFuture(new Unheard("the controller is changing hands"))
                                    : without.apply(succession.obstacle())));
        }

        private Term begin(StoreBus.Tenure tenure, Crew crew, Consumer<String> onEnd) {
            var controller = new Controller(
                    tenure.snapshot(), policy(firstDispatchers(tenure.snapshot())), RANDOM.nextLong(), Term.now());
            couriers.reset(tenure.snapshot());
            meters.loaded();
            return new Term(vertx, controller, tenure.installation(), tenure.epoch(), couriers, crew, meters, why -> {
                if (seat.clustered()) couriers.reset(Snapshot.EMPTY);
                onEnd.accept(why);
            });
        }
    }
}
