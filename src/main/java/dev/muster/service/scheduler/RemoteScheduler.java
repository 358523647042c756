package dev.muster.service.scheduler;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.SchedulerBus;
import dev.muster.core.Observation;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.proto.scheduler.ProbeRequest;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Methods;
import dev.muster.rpc.Peer;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.dial.Dialer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.scheduling.Feed;
import dev.muster.rpc.scheduling.SchedulingProtocol;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scheduler in another process: puts inquiries to it, probes it, and tells the controller whether it answers. */
final class RemoteScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteScheduler.class);
    private static final long PROBE_MILLIS = 1000;

    /** For all the calls of one inquiry. It ends before the controller stops waiting. */
    private static final Duration LONGEST_INQUIRY = SchedulerBus.PLACE.timeout().minusSeconds(10);

    private final Vertx vertx;
    private final String name;
    private final HostPort address;
    private final Duration timeout;
    private final Caller caller;
    private final Standing standing = new Standing();
    private Feed feed = new Feed();
    private boolean telling;
    private boolean closed;

    RemoteScheduler(
            Vertx vertx,
            String name,
            HostPort address,
            Settings.Schedulers settings,
            Settings.Dial dial,
            @Nullable ClientTls tls) {
        this.vertx = vertx;
        this.name = name;
        this.address = address;
        this.timeout = settings.timeout();
        this.caller = Caller.guarded(vertx, new Peer(address, settings.token(), tls), new Dialer(vertx, dial));
    }

    HostPort address() {
        return address;
    }

    Future<Answer> answer(Inquiry inquiry) {
        Optional<String> barred = standing.barred(now());
        if (barred.isPresent()) return Future.succeededFuture(new Answer.Unreachable(barred.get()));
        // An earlier controller's inquiry may still be using the old feed.
        if (inquiry.sequence() == 0) feed = new Feed();
        Optional<Feed.Exchange> exchange = feed.begin(inquiry);
        if (exchange.isEmpty()) return Future.succeededFuture(new Answer.OutOfStep());
        return converse(exchange.get(), now().plus(LONGEST_INQUIRY)).otherwise(this::explain);
    }

    /** Now, and from then on until it is closed. */
    void probe() {
        if (closed) return;
        send(
                        SchedulingProtocol.PROBE,
                        ProbeRequest.newBuilder().setScheduler(name).build())
                .onComplete(result -> {
                    if (closed) return;
                    standing.probed(result.succeeded() ? null : describe(result.cause()), now())
                            .ifPresent(this::tell);
                    vertx.setTimer(PROBE_MILLIS, id -> probe());
                });
    }

    Future<Void> close() {
        closed = true;
        return caller.close();
    }

    /** Messages are made and read off the event loop, because they can be large. */
    private Future<Answer> converse(Feed.Exchange exchange, Instant end) {
        return vertx.executeBlocking(exchange::next, false)
                .compose(request -> call(request, end))
                .compose(reply -> vertx.executeBlocking(() -> exchange.take(reply), false))
                .compose(answer -> answer.isPresent() ? Future.succeededFuture(answer.get()) : converse(exchange, end));
    }

    private Future<PlaceReply> call(PlaceRequest request, Instant end) {
        return now().plus(timeout).isBefore(end)
                ? send(SchedulingProtocol.PLACE, request)
                : Future.failedFuture(new CallFailed(
                        GrpcStatus.DEADLINE_EXCEEDED,
                        "%s is too slow to answer one round within %s"
                                .formatted(address, Spelling.of(LONGEST_INQUIRY))));
    }

    private <Q, A> Future<A> send(Methods<Q, A> method, Q request) {
        return caller.call(method, request, timeout);
    }

    private Answer explain(Throwable cause) {
        if (!(cause instanceof CallFailed failed)) {
            LOG.error("The call to scheduler {} could not be made", name, cause);
            return new Answer.Failed("Muster could not call it. The server's log has the cause.");
        }
        String error = describe(failed);
        if (failed.answered()) return new Answer.Failed(error);
        return new Answer.Unreachable(
                failed.status() == GrpcStatus.DEADLINE_EXCEEDED ? standing.hung(error, now()) : error);
    }

    /** What is skipped or lost here is said again after the next probe. */
    private void tell(Standing.Verdict verdict) {
        if (telling) return;
        telling = true;
        ControllerBus.tell(vertx.eventBus(), new Observation.SchedulerProbed(name, address, verdict.error()))
                .onComplete(told -> telling = false);
    }

    private static String describe(Throwable cause) {
        return PeerText.tidy(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    }

    /** Only differences matter here, and the wall clock can jump. */
    private static Instant now() {
        return Instant.EPOCH.plusNanos(System.nanoTime());
    }
}
