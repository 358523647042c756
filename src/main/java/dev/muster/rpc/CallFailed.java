package dev.muster.rpc;

import io.vertx.grpc.common.GrpcStatus;

/** A gRPC call that ended with another status than OK. A peer that cannot be reached is {@code UNAVAILABLE}. */
public final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final GrpcStatus status;

    public CallFailed(GrpcStatus status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public GrpcStatus status() {
        return status;
    }
}
