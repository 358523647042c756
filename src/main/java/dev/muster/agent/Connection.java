package dev.muster.agent;

import dev.muster.model.Spelling;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.AgentPace;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.grpc.client.GrpcClientRequest;
import io.vertx.grpc.client.GrpcClientResponse;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLException;

/** One stream to Muster, from dialling to its end. It has a socket of its own, since a dead link may look open. */
final class Connection {
    private static final Duration FIRST_WORD_LIMIT = Duration.ofSeconds(15);

    /** Why a stream ended. The status is {@code UNAVAILABLE} unless Muster gave one. */
    record End(GrpcStatus status, String reason) {}

    /** What happens on the stream. */
    interface Listener {
        void connectedFrom(String localAddress);

        /** Empty when the agent has joined its cluster. */
        void standing(String refusal);

        /** Muster keeps a place for an attempt that much later. */
        void busy(Duration wait);

        /** Over how long the agents that lose their links together should spread their return. */
        void spread(Duration spread);

        Future<FromAgent.Answer> answer(ToAgent.Call call);
    }

    private final Vertx vertx;
    private final Caller caller;
    private final Listener listener;
    private final Promise<End> ended = Promise.promise();
    private Duration silenceLimit = FIRST_WORD_LIMIT;
    private long watchdog = -1;

    Connection(Vertx vertx, Peer server, Listener listener) {
        this.vertx = vertx;
        this.caller = new Caller(vertx, server);
        this.listener = listener;
    }

    /** Completes when the stream is over, and never fails. */
    Future<End> run(FromAgent.Hello hello) {
        expectWord();
        caller.open(AgentMessages.JOIN)
                .onComplete(
                        request -> begin(request, hello),
                        cause -> broke(cause instanceof SSLException ? caller.explain(cause) : cause));
        return ended.future();
    }

    Future<Void> close() {
        end(GrpcStatus.CANCELLED, "the agent is stopping");
        return caller.close();
    }

    private void begin(GrpcClientRequest<FromAgent, ToAgent> request, FromAgent.Hello hello) {
        listener.connectedFrom(request.connection().localAddress().hostAddress());
        request.exceptionHandler(this::broke);
        request.response().onComplete(response -> listen(request, response), this::broke);
        request.write(FromAgent.newBuilder().setHello(hello).build());
    }

    private void listen(
            GrpcClientRequest<FromAgent, ToAgent> request, GrpcClientResponse<FromAgent, ToAgent> response) {
        response.handler(message -> receive(request, message));
        response.exceptionHandler(this::broke);
        response.invalidMessageHandler(this::broke);
        response.end().onComplete(done -> {
            GrpcStatus status = response.status();
            if (status == null || status == GrpcStatus.OK) end(GrpcStatus.UNAVAILABLE, "the stream was closed");
            else end(status, Objects.requireNonNullElse(response.statusMessage(), status.name()));
        });
    }

    private void receive(GrpcClientRequest<FromAgent, ToAgent> request, ToAgent message) {
        if (ended.future().isComplete()) return;
        if (message.hasStanding()) {
            long heartbeatMillis = message.getStanding().getHeartbeatMillis();
            if (heartbeatMillis > 0)
                silenceLimit = Duration.ofMillis(heartbeatMillis * AgentMessages.SILENT_HEARTBEATS);
            listener.standing(message.getStanding().getRefusal());
        } else if (message.hasBusy()) {
            listener.busy(AgentPace.told(message.getBusy().getRetryAfterMillis()));
        } else if (message.hasHeartbeat()) {
            listener.spread(AgentPace.told(message.getHeartbeat().getSpreadMillis()));
            send(request, FromAgent.newBuilder().setHeartbeat(message.getHeartbeat()));
        } else if (message.hasCall()) {
            listener.answer(message.getCall())
                    .onSuccess(answer -> send(request, FromAgent.newBuilder().setAnswer(answer)));
        }
        expectWord();
    }

    private void send(GrpcClientRequest<FromAgent, ToAgent> request, FromAgent.Builder message) {
        if (!ended.future().isComplete() && !request.isCancelled()) request.write(message.build());
    }

    private void expectWord() {
        vertx.cancelTimer(watchdog);
        watchdog = vertx.setTimer(
                silenceLimit.toMillis(),
                timer -> end(GrpcStatus.UNAVAILABLE, "it was silent for " + Spelling.of(silenceLimit)));
    }

    private void broke(Throwable cause) {
        end(GrpcStatus.UNAVAILABLE, Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    }

    private void end(GrpcStatus status, String reason) {
        vertx.cancelTimer(watchdog);
        ended.tryComplete(new End(status, reason));
    }
}
