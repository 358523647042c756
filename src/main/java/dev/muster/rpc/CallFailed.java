package dev.muster.rpc;

import io.vertx.grpc.common.GrpcStatus;

/** A gRPC call that ended with another status than OK. A peer that cannot be reached is {@code UNAVAILABLE}. */
public final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final GrpcStatus status;

    private final boolean answered;

    public CallFailed(GrpcStatus status, String message) {
        this(status, message, false);
    }

    private CallFailed(GrpcStatus status, String message, boolean answered) {
        super(message, null, false, false);
        this.answered = answered;
        this.status = status;
    }

    /** A peer's own word for a deadline or a cancellation only says that it gave no answer. */
    static CallFailed byPeer(GrpcStatus status, String message) {
        return new CallFailed(
                status, message, status != GrpcStatus.DEADLINE_EXCEEDED && status != GrpcStatus.CANCELLED);
    }

    /** Whether the peer was reached, and answered with this error. */
    public boolean answered() {
        return answered;
    }

    public GrpcStatus status() {
        return status;
    }
}
