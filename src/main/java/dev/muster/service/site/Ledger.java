package dev.muster.service.site;

import dev.muster.provider.Authority;
import dev.muster.provider.IssuedMap;
import dev.muster.rpc.CallFailed;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The site's {@link Memory} as it is now, which it keeps on the disk. Use it from one event loop. */
final class Ledger {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final Vertx vertx;
    private final Memory.Keeper keeper;
    private Memory memory;
    private Future<?> written = Future.succeededFuture();
    private boolean unwritten;

    Ledger(Vertx vertx, Memory memory, Memory.Keeper keeper) {
        this.vertx = vertx;
        this.memory = memory;
        this.keeper = keeper;
    }

    /** Makes the call once its epoch is stored, unless a higher one has been seen by then. */
    <T> Future<T> fenced(Authority authority, Supplier<Future<T>> call) {
        return store(memory.raisedTo(authority)).compose(stored -> {
            long highest = memory.highestEpoch(authority.installation());
            return authority.epoch() >= highest
                    ? call.get()
                    : Future.failedFuture(new CallFailed(
                            GrpcStatus.FAILED_PRECONDITION,
                            "Epoch %d is over: this site has seen epoch %d of the same installation."
                                    .formatted(authority.epoch(), highest)));
        });
    }

    /** Completes when they are stored. */
    Future<?> noteNodes(List<String> nodes) {
        return store(memory.withNodes(nodes));
    }

    /** Completes when it is stored. */
    Future<?> noteMap(IssuedMap map) {
        return store(memory.withMap(map));
    }

    /**
     * Never fails: to refuse calls would also refuse the stop of what has filled the disk, and the agents have fences of
     * their own. The next call tries again.
     */
    private Future<?> store(Memory next) {
        if (next.equals(memory) && !(unwritten && written.isComplete())) return written;
        memory = next;
        written = vertx.executeBlocking(() -> {
                    keeper.keep(next);
                    return next;
                })
                .andThen(done -> {
                    if (done.failed() && !unwritten)
                        LOG.warn(
                                "The site cannot store its epochs, nodes and network maps: {}",
                                String.valueOf(done.cause()));
                    unwritten = done.failed();
                })
                .otherwise(next);
        return written;
    }
}
