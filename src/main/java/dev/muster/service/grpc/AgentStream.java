package dev.muster.service.grpc;

import dev.muster.bus.AgentBus;
import dev.muster.bus.AgentBus.Node;
import dev.muster.model.Spelling;
import dev.muster.proto.AgentProto.AgentHeartbeat;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.FromAgent.Answer;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.site.Features;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open stream of one agent, and the calls that wait for its answers. */
final class AgentStream {
    static final int MOST_CALLS = 64;

    private static final Logger LOG = LoggerFactory.getLogger(AgentStream.class);
    private static final Duration CALL_LIMIT = Duration.ofSeconds(25);
    private static final long MOST_UNSENT_BYTES = 2L * Caller.MAX_MESSAGE_BYTES;

    private final GrpcServerRequest<FromAgent, ToAgent> request;
    private final Node node;
    private final String incarnation;
    private final Duration heartbeat;
    private final Map<Long, Promise<Answer>> calls = new HashMap<>();
    private final Instant since = Instant.now();
    private long lastCall;
    private long unsentBytes;
    private @Nullable Set<String> supports;
    private int silentHeartbeats;
    private boolean closed;

    /** What the agent was last told: empty once it has joined. */
    private @Nullable String refusal;

    AgentStream(GrpcServerRequest<FromAgent, ToAgent> request, Node node, String incarnation, Duration heartbeat) {
        this.request = request;
        this.node = node;
        this.incarnation = incarnation;
        this.heartbeat = heartbeat;
    }

    Node node() {
        return node;
    }

    String incarnation() {
        return incarnation;
    }

    AgentBus.Joined joined() {
        return new AgentBus.Joined(node, incarnation, since);
    }

    String origin() {
        return request.connection().remoteAddress().hostAddress();
    }

    boolean hasJoined() {
        return "".equals(refusal);
    }

    void admit() {
        if (!closed && !hasJoined())
            Reception.idOf(request)
                    .log(() -> LOG.info("Node {} joined cluster {} from {}", node.name(), node.cluster(), origin()));
        tell("");
    }

    /** Tells the agent why its cluster does not take it, unless it knows already. */
    void tell(String newRefusal) {
        if (newRefusal.equals(refusal)) return;
        refusal = newRefusal;
        send(ToAgent.newBuilder()
                .setStanding(
                        ToAgent.Standing.newBuilder().setRefusal(newRefusal).setHeartbeatMillis(heartbeat.toMillis()))
                .build());
    }

    Future<AgentBus.Offer> inventory() {
        var call = ToAgent.Call.newBuilder().setInventory(ToAgent.TakeInventory.getDefaultInstance());
        return call(call, Answer.ResultCase.INVENTORY).map(answer -> {
            AgentBus.Offer offer = AgentMessages.read(answer.getInventory());
            supports = supportOf(offer);
            return offer;
        });
    }

    /** The paths of what the agent honours. They do not change while it is on one stream. */
    Future<Set<String>> supports() {
        return supports != null ? Future.succeededFuture(supports) : inventory().map(AgentStream::supportOf);
    }

    /** The usual list is shared, since a server has thousands of streams. */
    private static Set<String> supportOf(AgentBus.Offer offer) {
        if (offer.paths().isEmpty()) return Features.BASIC;
        return offer.paths().equals(Features.OF_AGENT) ? Features.OF_AGENT : offer.paths();
    }

    /** Fails unless the answer is of the expected kind or, for logs, says that there are none. */
    Future<Answer> call(ToAgent.Call.Builder call, Answer.ResultCase... expected) {
        if (closed) return Future.failedFuture("The agent of node %s is gone.".formatted(node.name()));
        if (calls.size() >= MOST_CALLS || unsentBytes > MOST_UNSENT_BYTES) {
            return Future.failedFuture("The agent of node %s is not keeping up: %s wait for its answer."
                    .formatted(node.name(), Spelling.count(calls.size(), "call")));
        }
        long id = ++lastCall;
        Promise<Answer> answer = Promise.promise();
        calls.put(id, answer);
        send(ToAgent.newBuilder().setCall(call.setId(id)).build());
        return answer.future()
                .timeout(CALL_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                .onComplete(done -> calls.remove(id))
                .compose(result -> check(result, List.of(expected)));
    }

    private Future<Answer> check(Answer answer, List<Answer.ResultCase> expected) {
        if (answer.hasFailure()) return Future.failedFuture("Node %s: %s".formatted(node.name(), answer.getFailure()));
        return expected.contains(answer.getResultCase())
                ? Future.succeededFuture(answer)
                : Future.failedFuture("Node %s answered with %s, where %s was expected."
                        .formatted(node.name(), answer.getResultCase(), expected));
    }

    void receive(FromAgent message) {
        silentHeartbeats = 0;
        if (!message.hasAnswer()) return;
        Promise<Answer> waiting = calls.remove(message.getAnswer().getCall());
        if (waiting != null) waiting.complete(message.getAnswer());
    }

    /** Counted in heartbeats and not by the clock, so that a pause of our own does not count against the agent. */
    boolean hasFallenSilent() {
        return ++silentHeartbeats > AgentMessages.SILENT_HEARTBEATS;
    }

    void beat(Duration spread) {
        if (!closed && !request.response().writeQueueFull())
            send(ToAgent.newBuilder()
                    .setHeartbeat(AgentHeartbeat.newBuilder().setSpreadMillis(spread.toMillis()))
                    .build());
    }

    void close(String reason) {
        if (closed) return;
        closed = true;
        if (hasJoined())
            Reception.idOf(request)
                    .log(() -> LOG.info("Node {} left cluster {}: {}", node.name(), node.cluster(), reason));
        for (Promise<Answer> waiting : List.copyOf(calls.values())) {
            waiting.tryFail("The agent of node %s is gone: %s.".formatted(node.name(), reason));
        }
        calls.clear();
        if (!request.response().isCancelled()) {
            request.response()
                    .status(GrpcStatus.UNAVAILABLE)
                    .statusMessage(PeerText.forStatus(reason))
                    .end();
        }
        // A peer that is dead would hold its half of the stream open for ever.
        request.connection().shutdown(1, TimeUnit.SECONDS);
    }

    private void send(ToAgent message) {
        if (closed || request.response().isCancelled()) return;
        int size = message.getSerializedSize();
        unsentBytes += size;
        request.response().write(message).onComplete(written -> unsentBytes -= size);
    }
}
