package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.core.Observation;
import dev.muster.core.Observation.HealthReported;
import dev.muster.core.Observation.RoomReported;
import dev.muster.model.InvalidField;
import dev.muster.model.Problem;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.centaurus.ReturnMessageClusterState;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The controller's side of the Centaurus protocols: takes reports of health. */
final class StatusService implements GrpcService {
    private final NewsQueue news;

    StatusService(NewsQueue news) {
        this.news = news;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return CollectorProtocols.STATES;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(server, CollectorProtocols.UPDATE_STATUS, ClusterState::parseFrom, this::take);
        return Future.succeededFuture();
    }

    private Future<ReturnMessageClusterState> take(ClusterState state, GrpcServerRequest<?, ?> call) {
        try {
            Optional<Problem> refusal =
                    Reception.refusal(call, ReportMessages.read(state).cluster());
            if (refusal.isPresent()) return Future.failedFuture(Calls.failure(refusal.get()));
        } catch (InvalidField invalid) {
            return Future.succeededFuture(wrong(state, invalid));
        }
        return update(List.of(), List.of(state)).map(replies -> replies.get(0));
    }

    /** Stores the rooms and then the valid states in one commit, and gives a reply for each state in order. */
    Future<List<ReturnMessageClusterState>> update(List<RoomReported> rooms, List<ClusterState> states) {
        var reports = new ArrayList<Observation>(rooms);
        var replies = new ArrayList<Function<List<Boolean>, ReturnMessageClusterState>>();
        for (ClusterState state : states) {
            try {
                HealthReported report = ReportMessages.read(state);
                int place = reports.size();
                reports.add(report);
                replies.add(known ->
                        known.get(place) ? replyTo(state).setReturnCode(1).build() : unknown(state, report));
            } catch (InvalidField invalid) {
                replies.add(known -> wrong(state, invalid));
            }
        }
        return news.tell(reports)
                .map(known -> replies.stream().map(reply -> reply.apply(known)).toList());
    }

    private static ReturnMessageClusterState wrong(ClusterState state, InvalidField invalid) {
        return replyTo(state)
                .setMessage(invalid.field() + " " + invalid.getMessage() + ".")
                .build();
    }

    private static ReturnMessageClusterState unknown(ClusterState state, HealthReported report) {
        return replyTo(state)
                .setMessage("Cluster %s is not registered%s. A report registers nothing: use the REST API."
                        .formatted(report.cluster(), report.stamp() == null ? "" : " with uid " + state.getUid()))
                .build();
    }

    private static ReturnMessageClusterState.Builder replyTo(ClusterState state) {
        return ReturnMessageClusterState.newBuilder()
                .setNameSpace(state.getNameSpace())
                .setName(state.getName());
    }
}
