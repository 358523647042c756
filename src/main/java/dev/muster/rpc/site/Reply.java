package dev.muster.rpc.site;

import dev.muster.rpc.CallFailed;
import io.vertx.core.Future;
import io.vertx.grpc.common.GrpcStatus;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a call ended, as a value: a failure that crosses the event bus would lose its status. */
public record Reply<A>(@Nullable A answer, @Nullable CallFailed failure) {
    /** Never fails. A failure that has no status is {@code UNAVAILABLE}. */
    public static <A> Future<Reply<A>> of(Future<A> call) {
        return call.map(answer -> new Reply<>(answer, null))
                .otherwise(cause -> new Reply<>(
                        null,
                        cause instanceof CallFailed failed
                                ? failed
                                : new CallFailed(
                                        GrpcStatus.UNAVAILABLE,
                                        Objects.requireNonNullElse(cause.getMessage(), cause.toString()))));
    }

    public Future<A> open() {
        return failure == null ? Future.succeededFuture(answer) : Future.failedFuture(failure);
    }
}
