package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.core.Observation.HealthReported;
import dev.muster.model.InvalidField;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.centaurus.ReturnMessageClusterState;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import io.vertx.grpc.server.GrpcServer;
import java.util.List;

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
        Calls.unary(server, CollectorProtocols.UPDATE_STATUS, ClusterState::parseFrom, (state, call) -> update(state));
        return Future.succeededFuture();
    }

    private Future<ReturnMessageClusterState> update(ClusterState message) {
        var reply = ReturnMessageClusterState.newBuilder()
                .setNameSpace(message.getNameSpace())
                .setName(message.getName());
        HealthReported report;
        try {
            report = ReportMessages.read(message);
        } catch (InvalidField invalid) {
            return Future.succeededFuture(reply.setMessage(invalid.field() + " " + invalid.getMessage() + ".")
                    .build());
        }
        return news.tell(List.of(report))
                .map(known -> known.get(0)
                        ? reply.setReturnCode(1).build()
                        : reply.setMessage(
                                        "Cluster %s is not registered%s. A report registers nothing: use the REST API."
                                                .formatted(
                                                        report.cluster(),
                                                        report.stamp() == null ? "" : " with uid " + message.getUid()))
                                .build());
    }
}
