package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.site.SiteDescribeRequest;
import dev.muster.proto.site.SiteEraseRequest;
import dev.muster.proto.site.SiteListRequest;
import dev.muster.proto.site.SiteLogsRequest;
import dev.muster.proto.site.SiteMetricsRequest;
import dev.muster.proto.site.SiteRunRequest;
import dev.muster.proto.site.SiteStopRequest;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.site.Reply;
import dev.muster.rpc.site.SiteProtocol;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLSession;

/** Hands the calls of {@code site.proto} to the verticle that answers them. */
final class SiteService implements GrpcService {
    private final EventBus bus;
    private final Function<SSLSession, Optional<String>> refusal;

    SiteService(EventBus bus, Function<SSLSession, Optional<String>> refusal) {
        this.refusal = refusal;
        this.bus = bus;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return SiteProtocol.SERVICE;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        forward(server, SiteProtocol.DESCRIBE, SiteDescribeRequest::parseFrom);
        forward(server, SiteProtocol.LIST, SiteListRequest::parseFrom);
        forward(server, SiteProtocol.RUN, SiteRunRequest::parseFrom);
        forward(server, SiteProtocol.STOP, SiteStopRequest::parseFrom);
        forward(server, SiteProtocol.LOGS, SiteLogsRequest::parseFrom);
        forward(server, SiteProtocol.METRICS, SiteMetricsRequest::parseFrom);
        forward(server, SiteProtocol.ERASE, SiteEraseRequest::parseFrom);
        forward(server, SiteProtocol.PUBLISH, ToAgent.Publish::parseFrom);
        return Future.succeededFuture();
    }

    private <Q, A> void forward(GrpcServer server, SiteProtocol.Call<Q, A> call, Calls.Reader<Q> reader) {
        Calls.unary(
                server,
                call.method(),
                reader,
                (request, stream) -> refusal.apply(stream.connection().sslSession())
                        .map(why -> Future.<A>failedFuture(new CallFailed(GrpcStatus.PERMISSION_DENIED, why)))
                        .orElseGet(() -> call.address().ask(bus, request).compose(Reply::open)));
    }
}
