package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.CollectorBus;
import dev.muster.core.Observation.RoomReported;
import dev.muster.model.InvalidField;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.proto.collector.CollectorHello;
import dev.muster.proto.collector.CollectorRequest;
import dev.muster.proto.collector.ReportBatch;
import dev.muster.proto.collector.ReportReplies;
import dev.muster.proto.collector.RoomReport;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The controller's side of the session that Muster's own collector opens. */
final class SessionService implements GrpcService {
    private static final int MOST_SESSIONS = 16;
    private static final long ANNOUNCE_MILLIS = 10_000;

    private final Vertx vertx;
    private final StatusService states;
    /** Oldest first. */
    private final Deque<Session> sessions = new ArrayDeque<>();

    private final Set<Ref> rechecks = new LinkedHashSet<>();

    private record Session(String incarnation, GrpcServerResponse<?, CollectorRequest> requests) {}

    SessionService(Vertx vertx, StatusService states) {
        this.vertx = vertx;
        this.states = states;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return CollectorProtocols.SESSION;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.single(server, CollectorProtocols.OPEN_SESSION, CollectorHello::parseFrom, this::open);
        Calls.unary(server, CollectorProtocols.REPORT, ReportBatch::parseFrom, (batch, call) -> report(batch));
        vertx.setPeriodic(ANNOUNCE_MILLIS, id -> announce());
        return CollectorBus.RECHECK.listen(vertx.eventBus(), this::recheck);
    }

    private void open(CollectorHello hello, GrpcServerRequest<?, CollectorRequest> call) {
        if (!Require.isName(hello.getIncarnation())) {
            Calls.fail(
                    call.response(),
                    GrpcStatus.INVALID_ARGUMENT,
                    "incarnation must be 1 to 128 letters, digits, '-', '_' or '.'.");
            return;
        }
        if (sessions.size() == MOST_SESSIONS)
            end(sessions.getFirst(), "Too many collectors have a session, and this was the oldest.");
        var session = new Session(hello.getIncarnation(), call.response());
        sessions.addLast(session);
        Calls.whenGone(call, () -> sessions.remove(session));
        session.requests().write(CollectorRequest.getDefaultInstance());
        announce();
    }

    private void announce() {
        if (!sessions.isEmpty())
            CollectorBus.INCARNATION.publish(
                    vertx.eventBus(), sessions.getLast().incarnation());
    }

    private void recheck(Ref cluster) {
        if (rechecks.isEmpty()) vertx.runOnContext(soon -> sendRechecks());
        rechecks.add(cluster);
    }

    private void sendRechecks() {
        var request = CollectorRequest.newBuilder()
                .addAllRecheck(rechecks.stream().map(ReportMessages::write).toList())
                .build();
        rechecks.clear();
        for (Session session : List.copyOf(sessions)) {
            // Nothing is lost by ending it: a collector rechecks everything when its session opens.
            if (session.requests().writeQueueFull()) end(session, "The collector does not keep up with its session.");
            else session.requests().write(request);
        }
    }

    private void end(Session session, String reason) {
        sessions.remove(session);
        Calls.fail(session.requests(), GrpcStatus.RESOURCE_EXHAUSTED, reason + " Open another.");
    }

    private Future<ReportReplies> report(ReportBatch batch) {
        if (Math.max(batch.getRoomsCount(), batch.getStatesCount()) > CollectorProtocols.MOST_A_BATCH) {
            return Future.failedFuture(new CallFailed(
                    GrpcStatus.RESOURCE_EXHAUSTED,
                    "A call may have %d rooms and as many states at most, and this has %d and %d. Split it."
                            .formatted(
                                    CollectorProtocols.MOST_A_BATCH, batch.getRoomsCount(), batch.getStatesCount())));
        }
        var receipt = ReportReplies.newBuilder();
        var valid = new ArrayList<RoomReported>();
        for (RoomReport report : batch.getRoomsList()) {
            try {
                valid.add(ReportMessages.read(batch.getIncarnation(), report));
            } catch (InvalidField invalid) {
                receipt.addRefusals(PeerText.tidy("The room of cluster %s is not valid: %s %s."
                        .formatted(
                                ReportMessages.read(report.getCluster()).key(),
                                invalid.field(),
                                invalid.getMessage())));
            }
        }
        return states.update(valid, batch.getStatesList())
                .map(replies -> receipt.addAllReplies(replies).build());
    }
}
