package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.AgentBus;
import dev.muster.bus.AgentBus.Node;
import dev.muster.bus.MemberBus;
import dev.muster.bus.StoreBus;
import dev.muster.model.Cluster;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import dev.muster.model.Require;
import dev.muster.model.Spelling;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.AgentPace;
import dev.muster.rpc.PeerText;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;

/** Takes agents' streams and keeps them alive. Other parts reach the agents through {@link AgentBus}. */
public final class AgentService implements GrpcService {
    private static final String PROVIDER = "nodes";
    private static final String CUT_OFF = "this member is stopping, or is cut off from the active one";
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private final Vertx vertx;
    private final Duration heartbeat;
    private final AgentRoster roster = new AgentRoster();
    private final Set<Key> beingLookedUp = new HashSet<>();
    private final AgentReturns returns;
    private final AgentExchange exchange;
    private final BiFunction<Key, Problem, String> notFound;
    private Duration spread = Duration.ZERO;

    public AgentService(Vertx vertx) {
        this(vertx, HEARTBEAT);
    }

    public AgentService(Vertx vertx, Duration heartbeat) {
        this(vertx, heartbeat, System::nanoTime);
    }

    /** The clock paces the joins. */
    AgentService(Vertx vertx, Duration heartbeat, LongSupplier nanos) {
        this(vertx, heartbeat, nanos, (cluster, problem) -> missing(cluster));
    }

    private AgentService(
            Vertx vertx, Duration heartbeat, LongSupplier nanos, BiFunction<Key, Problem, String> notFound) {
        this.vertx = vertx;
        this.heartbeat = heartbeat;
        this.notFound = notFound;
        this.returns = new AgentReturns(vertx.eventBus(), nanos);
        this.exchange = new AgentExchange(vertx.eventBus(), roster, new AgentExchange.Listener() {
            @Override
            public void joinedElsewhere(AgentBus.Joined agent) {
                returns.joinedElsewhere(agent.node());
                roster.arrived(agent.node().cluster());
                AgentStream left = roster.find(agent.node());
                if (left != null && agent.since().isAfter(left.joined().since()))
                    drop(left, "it has joined another member");
            }

            @Override
            public void cutOff() {
                roster.all().forEach(stream -> drop(stream, CUT_OFF));
            }
        });
    }

    /** Nothing can be registered at a site, so an agent of another cluster is told the site's own remedy. */
    static AgentService ofSite(Vertx vertx) {
        return new AgentService(
                vertx, HEARTBEAT, System::nanoTime, (cluster, problem) -> problem.detail() + " " + problem.remedy());
    }

    @Override
    public ServiceDescriptor descriptor() {
        return AgentMessages.SERVICE;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        server.callHandler(AgentMessages.JOIN.server(), this::awaitHello);
        roster.open(vertx);
        vertx.setPeriodic(heartbeat.toMillis(), timer -> keepAllAlive());
        return Future.all(
                exchange.start(),
                new AgentCalls(roster, exchange).serve(vertx.eventBus()),
                AgentBus.AWAITED.serve(
                        vertx.eventBus(),
                        cluster -> exchange.elsewhere().awaits(cluster, MemberBus.now())
                                ? Future.succeededFuture(true)
                                : returns.awaits(cluster)),
                AgentBus.FORGOTTEN.listen(vertx.eventBus(), this::lookUp));
    }

    private void awaitHello(GrpcServerRequest<FromAgent, ToAgent> request) {
        long limit = vertx.setTimer(
                heartbeat.multipliedBy(AgentMessages.SILENT_HEARTBEATS).toMillis(),
                timer -> refuse(request, GrpcStatus.DEADLINE_EXCEEDED, "The stream did not begin with a Hello."));
        request.exceptionHandler(cause -> vertx.cancelTimer(limit));
        Runnable noHello = () -> {
            if (!vertx.cancelTimer(limit)) return;
            Intake.refusalOf(request)
                    .ifPresentOrElse(
                            problem -> refuse(request, Calls.statusOf(problem), problem.detail()),
                            () -> refuse(
                                    request,
                                    GrpcStatus.INVALID_ARGUMENT,
                                    "The stream did not begin with a Hello that can be read."));
        };
        request.invalidMessageHandler(invalid -> noHello.run()).endHandler(end -> noHello.run());
        request.handler(first -> {
            vertx.cancelTimer(limit);
            try {
                Require.that(first.hasHello(), "The first message", "must be a Hello");
                Node node = node(first.getHello());
                Reception.refusal(request, node.cluster())
                        .ifPresentOrElse(
                                problem -> refuse(request, Calls.statusOf(problem), problem.detail()),
                                () -> join(request, node, first.getHello().getIncarnation()));
            } catch (InvalidField invalid) {
                refuse(request, GrpcStatus.INVALID_ARGUMENT, invalid.field() + " " + invalid.getMessage() + ".");
            }
        });
    }

    private static Node node(FromAgent.Hello hello) {
        Require.name("namespace", hello.getNamespace());
        Require.name("cluster", hello.getCluster());
        Require.name("node", hello.getNode());
        Require.name("incarnation", hello.getIncarnation());
        return new Node(new Key(hello.getNamespace(), hello.getCluster()), hello.getNode());
    }

    private void join(GrpcServerRequest<FromAgent, ToAgent> request, Node node, String incarnation) {
        if (exchange.isCutOff()) {
            refuse(request, GrpcStatus.UNAVAILABLE, CUT_OFF);
            return;
        }
        AgentStream holder = roster.find(node);
        if (holder != null && !holder.incarnation().equals(incarnation)) {
            // If its host has rebooted, writing to it is the quickest way to find out.
            holder.beat(spread);
            refuseTwin(request, node, "at " + holder.origin());
            return;
        }
        AgentsElsewhere.Place place = exchange.elsewhere().find(node);
        if (place != null && !place.agent().incarnation().equals(incarnation)) {
            refuseTwin(request, node, "through member " + place.member());
            return;
        }
        if (holder != null) drop(holder, "it has connected again");
        Duration wait = returns.waitOf(node);
        if (!wait.isZero()) {
            request.response()
                    .write(ToAgent.newBuilder()
                            .setBusy(ToAgent.Busy.newBuilder().setRetryAfterMillis(wait.toMillis()))
                            .build());
            refuse(
                    request,
                    GrpcStatus.RESOURCE_EXHAUSTED,
                    "More than %d agents a second want to join, so this one must wait its turn."
                            .formatted(AgentPace.JOINS_A_SECOND));
            return;
        }
        var stream = new AgentStream(request, node, incarnation, heartbeat);
        request.handler(stream::receive);
        request.endHandler(end -> drop(stream, "it ended its stream"));
        request.errorHandler(error -> drop(stream, "it cancelled its stream"));
        request.exceptionHandler(cause -> drop(stream, "its connection was closed"));
        request.invalidMessageHandler(invalid -> drop(stream, "it sent a message that is too large or cannot be read"));
        roster.add(stream);
        exchange.elsewhere().arrived(node);
        lookUp(node.cluster());
    }

    private void keepAllAlive() {
        List<AgentStream> streams = roster.all();
        spread = AgentPace.spreadFor(streams.size());
        streams.forEach(this::keepAlive);
    }

    private void keepAlive(AgentStream stream) {
        if (stream.hasFallenSilent()) {
            drop(stream, "it was silent for " + Spelling.of(heartbeat.multipliedBy(AgentMessages.SILENT_HEARTBEATS)));
            return;
        }
        stream.beat(spread);
        if (!stream.hasJoined()) lookUp(stream.node().cluster());
    }

    /** Tells a cluster's agents where they stand. While the store is away they wait, and calls reach them all the same. */
    private void lookUp(Key cluster) {
        if (roster.of(cluster).isEmpty() || !beingLookedUp.add(cluster)) return;
        StoreBus.GET
                .ask(vertx.eventBus(), new StoreBus.Lookup(Kind.CLUSTER, cluster))
                .onComplete(done -> beingLookedUp.remove(cluster))
                .onSuccess(found -> {
                    Optional<String> refusal = found.fold(
                            resource -> wrongProvider((Cluster) resource),
                            problem -> Optional.of(notFound.apply(cluster, problem)));
                    for (AgentStream stream : roster.of(cluster)) refusal.ifPresentOrElse(stream::tell, stream::admit);
                });
    }

    private static Optional<String> wrongProvider(Cluster cluster) {
        String provider = cluster.profile().provider();
        return provider.equals(PROVIDER)
                ? Optional.empty()
                : Optional.of("Cluster %s has provider %s, and agents join only clusters with `provider: nodes`."
                        .formatted(cluster.ref().key(), provider));
    }

    private static String missing(Key cluster) {
        return "Cluster %s is not registered in namespace %s. Apply a Cluster of that name with `provider: nodes`."
                .formatted(cluster.name(), cluster.namespace());
    }

    private void drop(AgentStream stream, String reason) {
        roster.remove(stream);
        stream.close(reason);
    }

    private static void refuseTwin(GrpcServerRequest<FromAgent, ToAgent> request, Node node, String where) {
        refuse(
                request,
                GrpcStatus.ALREADY_EXISTS,
                "Another agent, %s, is connected as node %s of cluster %s. Stop it, or give this one another --name."
                        .formatted(where, node.name(), node.cluster()));
    }

    private static void refuse(GrpcServerRequest<FromAgent, ToAgent> request, GrpcStatus status, String reason) {
        request.handler(ignored -> {});
        if (!request.response().isCancelled())
            request.response()
                    .status(status)
                    .statusMessage(PeerText.forStatus(reason))
                    .end();
    }
}
