package dev.muster.agent;

import static dev.muster.agent.Duties.assignment;
import static dev.muster.agent.Duties.berth;
import static dev.muster.agent.Duties.shell;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.agent.LinkState.Kind;
import dev.muster.bus.AgentBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.Gate;
import dev.muster.bus.StoreBus;
import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Bytes;
import dev.muster.model.Cluster;
import dev.muster.model.Endpoint;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import dev.muster.service.grpc.AgentService;
import dev.muster.service.grpc.GrpcVerticle;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent and the server's end of its stream, over real gRPC. */
class UplinkTest {
    private static final String TOKEN = "token";
    private static final Key RACK = new Key("default", "rack");
    private static final AgentBus.Node NODE = new AgentBus.Node(RACK, "node-1");
    private static final AgentBus.Caller CALLER = new AgentBus.Caller(NODE, "installation", 1);
    private static final Duration QUICK = Duration.ofMillis(200);
    private static final Duration NEVER = Duration.ofHours(1);

    @TempDir
    Path data;

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final EventBus bus = vertx.eventBus();
    private final Map<Key, String> providers = new ConcurrentHashMap<>(Map.of(RACK, "nodes"));
    private String server;

    private record Agent(String deployment, List<LinkState> states) {
        void says(Kind kind, String... words) {
            eventually(() -> {
                LinkState last = states.get(states.size() - 1);
                assertThat(last.message()).contains(words);
                assertThat(last.kind()).isEqualTo(kind);
            });
        }
    }

    UplinkTest() {
        await(StoreBus.GET.serve(bus, lookup -> Future.succeededFuture(lookUp(lookup))));
    }

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void anAgentJoinsAndOffersWhatItWasToldTo() {
        AgentOptions options = options(serve(0, NEVER), "one")
                .limitedTo(Resources.of(500, 64 * Bytes.MIB), 10)
                .advertising("edge.example");
        start(options).says(Kind.JOINED, "Joined cluster rack", "as node node-1");

        AgentBus.Offer offer = await(AgentBus.INVENTORY.ask(bus, NODE));
        run(Duties.with(shell(Processes.SLEEPER), List.of(), List.of(new Run.Port("http", null)), null));

        assertThat(offer.total().asMap())
                .containsEntry("cpu", 500L)
                .containsEntry("memory", 64 * Bytes.MIB)
                .containsKey("storage/disk");
        assertThat(offer.runs()).containsExactly(RunKind.PROCESS);
        assertThat(await(AgentBus.LIST.ask(bus, CALLER)).get(0).endpoints())
                .extracting(Endpoint::host)
                .containsExactly("edge.example");
    }

    @Test
    void aBadTokenIsHopelessOnlyForAnAgentWithoutInstances() {
        int port = serve(0, NEVER);
        AgentOptions wrong = AgentOptions.of(
                        new Peer(new HostPort("127.0.0.1", port), "wrong"), RACK, "node-1", data.resolve("one"))
                .stoppingInstances();
        Agent empty = start(wrong);
        empty.says(Kind.HOPELESS, "refused the token");
        await(vertx.undeploy(empty.deployment()));

        Agent working = start(options(port, "one"));
        working.says(Kind.JOINED, "Joined");
        run(shell(Processes.SLEEPER));
        await(vertx.undeploy(working.deployment()));

        start(wrong).says(Kind.REFUSED, "refused the token", "Instances keep running");
    }

    @Test
    void anAgentWaitsForItsClusterAndHearsWhenItGoes() {
        providers.clear();
        Agent agent = start(options(serve(0, QUICK), "one"));
        agent.says(Kind.REFUSED, "Cluster rack is not registered in namespace default");

        providers.put(RACK, "external");
        agent.says(Kind.REFUSED, "has provider external");

        providers.put(RACK, "nodes");
        agent.says(Kind.JOINED, "Joined");

        providers.clear();
        AgentBus.FORGOTTEN.publish(bus, RACK);
        agent.says(Kind.REFUSED, "is not registered");
    }

    @Test
    void aSecondAgentOfTheSameNameWaitsUntilTheFirstIsGone() {
        int port = serve(0, NEVER);
        Agent first = start(options(port, "one"));
        first.says(Kind.JOINED, "Joined");

        Agent second = start(options(port, "two"));
        second.says(Kind.REFUSED, "Another agent, at 127.0.0.1, is connected as node node-1", "another --name");
        assertThat(first.states()).hasSize(1);

        await(vertx.undeploy(first.deployment()));
        second.says(Kind.JOINED, "Joined");
    }

    @Test
    void bothSidesNoticeALinkThatHasFallenSilent() {
        var relay = new Relay(vertx, serve(0, QUICK));
        Agent agent = start(options(relay.port(), "one"));
        agent.says(Kind.JOINED, "Joined");

        relay.refuseConnections(true);
        relay.loseConnections();

        eventually(() ->
                assertThat(agent.states()).anyMatch(state -> state.message().contains("silent for 600ms")));
        eventually(() -> assertThatThrownBy(() -> await(AgentBus.ROSTER.ask(bus, RACK)))
                .hasMessageContaining("No agent is connected"));
        relay.refuseConnections(false);
        agent.says(Kind.JOINED, "Joined");
    }

    @Test
    void callsToASilentAgentAreBounded() {
        var relay = new Relay(vertx, serve(0, NEVER));
        start(options(relay.port(), "one")).says(Kind.JOINED, "Joined");
        relay.loseConnections();

        var waiting = IntStream.range(0, 64)
                .mapToObj(call -> AgentBus.INVENTORY.ask(bus, NODE))
                .toList();

        assertThatThrownBy(() -> await(AgentBus.INVENTORY.ask(bus, NODE))).hasMessageContaining("64 calls wait");
        assertThat(waiting).noneMatch(Future::succeeded);
    }

    @Test
    void instancesRunOnWhileTheServerIsAwayAndItsFirstPollWaitsForThem() {
        int port = serve(0, NEVER);
        Agent agent = start(options(port, "one"));
        agent.says(Kind.JOINED, "Joined");
        run(shell(Processes.SLEEPER));

        await(vertx.undeploy(server));
        agent.says(Kind.UNREACHABLE, "No link to Muster at 127.0.0.1:" + port);
        serve(port, NEVER);

        assertThat(await(AgentBus.ROSTER.ask(bus, RACK))).containsExactly("node-1");
        assertThat(await(AgentBus.LIST.ask(bus, CALLER)))
                .singleElement()
                .matches(one -> one.ready() && one.restarts() == 0);
    }

    @Test
    void aLongLogArrivesCutToItsLastMegabyte() {
        start(options(serve(0, NEVER), "one")).says(Kind.JOINED, "Joined");
        run(shell("printf %05000000d 0; echo; echo end; exec sleep 600"));

        eventually(() -> {
            String text = await(AgentBus.LOGS.ask(bus, new AgentBus.LogQuery(NODE, berth("a"), 5)))
                    .fold(all -> all, Problem::detail);
            assertThat(text.length()).isEqualTo(1 << 20);
            assertThat(text.substring(text.length() - 7)).isEqualTo("00\nend\n");
            assertThat(data.resolve("one/instances/a/output.log.1")).exists();
        });
    }

    @Test
    void aHelloWithABadNameIsRefusedByField() {
        var caller = new Caller(vertx, new Peer(new HostPort("127.0.0.1", serve(0, NEVER)), TOKEN));
        var hello = FromAgent.Hello.newBuilder()
                .setNamespace("default")
                .setCluster("rack")
                .setNode("a b\n")
                .setIncarnation("1");

        assertThatThrownBy(() -> await(caller.call(
                        AgentMessages.JOIN,
                        FromAgent.newBuilder().setHello(hello).build(),
                        NEVER)))
                .hasMessageContainingAll(GrpcStatus.INVALID_ARGUMENT.name(), "node must be");
    }

    private int serve(int port, Duration heartbeat) {
        Settings settings = SettingsReader.with("grpc.address=127.0.0.1:" + port);
        var grpc = new GrpcVerticle(settings, new Gate(TOKEN), List.of(owner -> new AgentService(owner, heartbeat)));
        server = await(vertx.deployVerticle(grpc));
        return grpc.port();
    }

    private AgentOptions options(int port, String folder) {
        return AgentOptions.of(new Peer(new HostPort("127.0.0.1", port), TOKEN), RACK, "node-1", data.resolve(folder))
                .stoppingInstances();
    }

    private Agent start(AgentOptions options) {
        var states = new CopyOnWriteArrayList<LinkState>();
        return new Agent(await(vertx.deployVerticle(new AgentVerticle(options, System.getenv(), states::add))), states);
    }

    private void run(Run run) {
        await(AgentBus.START.ask(bus, new AgentBus.Start(CALLER, List.of(assignment("a", run)))));
        eventually(() -> assertThat(await(AgentBus.LIST.ask(bus, CALLER)))
                .singleElement()
                .matches(Sighting::ready));
    }

    private Outcome<Resource> lookUp(StoreBus.Lookup lookup) {
        String provider = providers.get(lookup.key());
        if (provider == null) return new Outcome.Refused<>(Problem.notFound(lookup.kind(), lookup.key()));
        String json = """
                {"metadata": {"name": "rack", "uid": "1"}, "spec": {"provider": "%s"}, "status": {"provider": "%s"}}""";
        return new Outcome.Ok<>(Json.read(json.formatted(provider, provider), Cluster.class));
    }
}
