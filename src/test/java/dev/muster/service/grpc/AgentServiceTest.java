package dev.muster.service.grpc;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.LinkState;
import dev.muster.bus.AgentBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.Gate;
import dev.muster.bus.StoreBus;
import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Assignment;
import dev.muster.model.Cluster;
import dev.muster.model.HostPort;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.provider.Draft;
import dev.muster.provider.Samples;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the server makes of a crowd of agents, and of an old one. */
@Tag("backends")
class AgentServiceTest {
    private static final Key RACK = new Key("default", "rack");

    @TempDir
    Path data;

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final AtomicLong nanos = new AtomicLong();
    private final List<ToAgent.Call> calls = new CopyOnWriteArrayList<>();
    private final Peer server;
    private final Caller caller;

    AgentServiceTest() {
        String rack = """
            {"metadata": {"name": "rack", "uid": "1"}, "spec": {"provider": "nodes"},
             "status": {"provider": "nodes", "room": {"nodes": [{"name": "one", "ready": true}, {"name": "two", "ready": true}]}}}""";
        await(StoreBus.GET.serve(
                vertx.eventBus(), lookup -> Future.succeededFuture(new Outcome.Ok<>(Json.read(rack, Cluster.class)))));
        var grpc = new GrpcVerticle(
                SettingsReader.with("grpc.address=127.0.0.1:0"),
                new Gate("token"),
                List.of(owner -> new AgentService(owner, Duration.ofHours(1), nanos::get)));
        await(vertx.deployVerticle(grpc));
        server = new Peer(new HostPort("127.0.0.1", grpc.port()), "token");
        caller = new Caller(vertx, server);
    }

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void anAgentInACrowdIsToldToWaitAndJoinsInItsTurn() {
        for (int i = 0; i < Admission.BURST; i++) joinAsOldAgent("crowd", "node-" + i);
        var states = new CopyOnWriteArrayList<LinkState>();
        await(vertx.deployVerticle(
                new AgentVerticle(AgentOptions.of(server, RACK, "one", data), System.getenv(), states::add)));
        eventually(() -> assertThat(states.get(0).message()).contains("must wait its turn"));

        nanos.set(Duration.ofMillis(2).toNanos());
        eventually(() -> assertThat(states).last().matches(state -> state.kind() == LinkState.Kind.JOINED));
    }

    @Test
    void aNewServerAwaitsEveryNodeThatAClusterHad() {
        joinAsOldAgent("rack", "one");
        assertThat(await(AgentBus.AWAITED.ask(vertx.eventBus(), RACK))).isTrue();

        joinAsOldAgent("rack", "two");
        assertThat(await(AgentBus.AWAITED.ask(vertx.eventBus(), RACK))).isFalse();
    }

    @Test
    void anAgentThatDeclaresNothingIsSentNeitherNewFieldsNorTheMap() {
        joinAsOldAgent("rack", "one");
        var us = new AgentBus.Caller(new AgentBus.Node(RACK, "one"), "us", 1);
        Assignment job = new Draft(Samples.berth("job", "one"), Run.ofProcess("work"))
                .job(Run.Restart.NEVER, 0)
                .build();

        List<Sighting> shown = await(AgentBus.START.ask(
                vertx.eventBus(), new AgentBus.Start(us, List.of(job, Samples.assignment("plain", "one")))));
        await(AgentBus.PUBLISH.ask(vertx.eventBus(), new AgentBus.Publish(us, Samples.map(1, "default", "web"))));

        assertThat(shown).singleElement().satisfies(one -> {
            assertThat(one.phase()).isEqualTo(InstancePhase.FAILED);
            assertThat(one.hasRun()).isFalse();
            assertThat(one.message()).contains("The agent of node one does not support run.restart=NEVER");
        });
        assertThat(calls)
                .noneMatch(ToAgent.Call::hasPublish)
                .flatExtracting(call -> call.getStart().getAssignmentsList())
                .extracting(sent -> sent.getInstance().getUid())
                .containsExactly("plain");
    }

    /** It runs processes, declares nothing, and shows nothing. */
    private void joinAsOldAgent(String cluster, String node) {
        Promise<Void> told = Promise.promise();
        caller.open(AgentMessages.JOIN).onSuccess(request -> {
            request.exceptionHandler(told::tryFail);
            request.response()
                    .onSuccess(response -> response.exceptionHandler(told::tryFail)
                            .handler(message -> {
                                told.tryComplete();
                                if (message.hasCall()) request.write(answer(message.getCall()));
                            }));
            var hello = FromAgent.Hello.newBuilder()
                    .setNamespace("default")
                    .setCluster(cluster)
                    .setNode(node)
                    .setIncarnation("1");
            request.write(FromAgent.newBuilder().setHello(hello).build());
        });
        await(told.future());
    }

    private FromAgent answer(ToAgent.Call call) {
        calls.add(call);
        var answer = FromAgent.Answer.newBuilder().setCall(call.getId());
        if (call.hasInventory())
            answer.setInventory(FromAgent.Inventory.newBuilder().addRuns("process"));
        else answer.setSightings(FromAgent.Sightings.getDefaultInstance());
        return FromAgent.newBuilder().setAnswer(answer).build();
    }
}
