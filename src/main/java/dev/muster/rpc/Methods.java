package dev.muster.rpc;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.Message;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;

/** One gRPC method as each side of Vert.x needs it. It stands in for generated stubs. */
public record Methods<Q, A>(ServiceMethod<Q, A> server, ServiceMethod<A, Q> client) {
    /** The messages are default instances, and must be of the types that the descriptor names. */
    public static <Q extends Message, A extends Message> Methods<Q, A> of(
            ServiceDescriptor service, String name, Q request, A answer) {
        MethodDescriptor method = service.findMethodByName(name);
        if (method == null
                || !method.getInputType().equals(request.getDescriptorForType())
                || !method.getOutputType().equals(answer.getDescriptorForType())) {
            throw new IllegalArgumentException(
                    "%s has no method %s with these messages".formatted(service.getFullName(), name));
        }
        var serviceName = ServiceName.create(service.getFullName());
        return new Methods<>(
                ServiceMethod.server(
                        serviceName, name, GrpcMessageEncoder.encoder(), GrpcMessageDecoder.decoder(request)),
                ServiceMethod.client(
                        serviceName, name, GrpcMessageEncoder.encoder(), GrpcMessageDecoder.decoder(answer)));
    }
}
