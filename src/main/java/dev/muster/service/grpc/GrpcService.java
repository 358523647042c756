package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import io.vertx.core.Future;
import io.vertx.grpc.server.GrpcServer;

/** One service on Muster's gRPC port. Callers are authenticated before they reach it. */
public interface GrpcService {
    /** What reflection shows of it. */
    ServiceDescriptor descriptor();

    /** Sets a call handler for each method. The port opens when the future completes. */
    Future<?> bind(GrpcServer server);
}
