package dev.muster.service.scheduler;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.SchedulerBus;
import dev.muster.core.Observation;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.format.SettingsReader;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Scheduler;
import dev.muster.model.Settings;
import dev.muster.testing.ForeignScheduler;
import dev.muster.testing.Loopback;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulerVerticleTest {
    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Queue<Observation> news = new ConcurrentLinkedQueue<>();

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void oneThatAnswersProbesButHangsOnRequestsIsKeptOut() {
        HostPort address = new ForeignScheduler(vertx).address();
        start(address, Duration.ofMillis(500));
        eventually(() -> assertThat(news).contains(new Observation.SchedulerProbed("west", address, null)));
        String error = ((Answer.Unreachable) ask(address)).error();
        assertThat(error).endsWith("kept out for 10s.");
        assertThat(ask(address)).isEqualTo(new Answer.Unreachable(error));
        eventually(() -> assertThat(news).contains(new Observation.SchedulerProbed("west", address, error)));
    }

    @Test
    void anErrorIsAFailureAndALostConnectionIsNot() {
        var foreign = new ForeignScheduler(vertx);
        HostPort address = foreign.address();
        start(address, Duration.ofSeconds(30));
        foreign.onPlace((request, response) -> response.status(GrpcStatus.INTERNAL)
                .statusMessage("out of\norder")
                .end());
        assertThat(ask(address)).isEqualTo(new Answer.Failed(address + " answered INTERNAL: out of order"));
        foreign.onPlace((request, response) -> new Thread(foreign::close).start());
        assertThat(ask(address)).isInstanceOf(Answer.Unreachable.class);
        assertThat(foreign.authorizations()).containsExactly("null");
    }

    @Test
    void oneThatMayNotBeDialledIsUnreachableAndSaysWhy() {
        var foreign = new ForeignScheduler(vertx);
        HostPort address = Loopback.inDisguise(foreign.address().port());
        start(address, Duration.ofSeconds(30));

        assertThat(ask(address)).isEqualTo(new Answer.Unreachable(Loopback.REFUSAL));
        eventually(() -> assertThat(news).contains(new Observation.SchedulerProbed("west", address, Loopback.REFUSAL)));
        assertThat(foreign.authorizations()).isEmpty();
    }

    @Test
    void withoutTheSettingTheSameAddressIsDialled() {
        HostPort address =
                Loopback.inDisguise(new ForeignScheduler(vertx).address().port());
        start(address, Duration.ofSeconds(30), false);

        eventually(() -> assertThat(news).isNotEmpty());
        assertThat(news).contains(new Observation.SchedulerProbed("west", address, null));
    }

    private void start(HostPort address, Duration timeout) {
        start(address, timeout, true);
    }

    private void start(HostPort address, Duration timeout, boolean loopbackOnly) {
        await(ControllerBus.OBSERVE.serve(vertx.eventBus(), told -> {
            news.addAll(told.observations());
            return Future.succeededFuture(new ControllerBus.Acknowledgement(List.of(true)));
        }));
        await(vertx.deployVerticle(new SchedulerVerticle(
                new Settings.Schedulers(null, timeout),
                SettingsReader.with("dial.loopbackOnly=" + loopbackOnly).dial(),
                null)));
        var west = new Scheduler(
                Metadata.of(Key.global("west"), Map.of()),
                new Scheduler.Spec(null, address),
                new Scheduler.Status(Scheduler.Phase.PENDING, "", 0));
        await(SchedulerBus.LINEUP.ask(vertx.eventBus(), new SchedulerBus.Lineup(List.of(west))));
    }

    private Answer ask(HostPort address) {
        return await(SchedulerBus.PLACE.ask(
                vertx.eventBus(), new Inquiry("west", address, 0, List.of(), List.of(), List.of())));
    }
}
