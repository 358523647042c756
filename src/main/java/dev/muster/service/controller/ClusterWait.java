package dev.muster.service.controller;

import dev.muster.core.control.Controller;
import dev.muster.model.Applied;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Delivery;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gives the clusters that an apply wrote a bounded time to turn ready, before its workloads are placed. */
record ClusterWait(Vertx vertx, Controller controller) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long LOOK_EVERY_MILLIS = 10;

    /** The collector polls a changed cluster at once, and reports its room only if that differs. */
    private static final long POLL_MILLIS = 300;

    Future<Void> after(Collection<Applied.Item> items, Consumer<String> warnings) {
        List<Applied.Item> written = items.stream()
                .filter(item -> item.kind() == Kind.CLUSTER
                        && (item.result() == Applied.Result.CREATED || item.result() == Applied.Result.CHANGED))
                .toList();
        if (written.isEmpty()) return Future.succeededFuture();
        Deque<Key> pending = written.stream()
                .map(item -> new Key(item.namespace(), item.name()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Instant deadline = Term.now().plus(PATIENCE);
        Promise<Void> settled = Promise.promise();
        vertx.setPeriodic(LOOK_EVERY_MILLIS, timer -> {
            while (!pending.isEmpty() && !isPending(pending.element())) pending.remove();
            if (!pending.isEmpty() && Term.now().isBefore(deadline)) return;
            if (!pending.isEmpty())
                warnings.accept("Cluster %s was not Ready after %s, so workloads were placed without it."
                        .formatted(pending.element(), Spelling.of(PATIENCE)));
            vertx.cancelTimer(timer);
            settled.complete();
        });
        boolean changed = written.stream().anyMatch(item -> item.result() == Applied.Result.CHANGED);
        return changed ? settled.future().compose(delivered -> vertx.timer(POLL_MILLIS)) : settled.future();
    }

    private boolean isPending(Key key) {
        return controller
                .find(Kind.CLUSTER, key)
                .map(found -> ((Cluster) found).status())
                .filter(status -> status.phase() == ClusterPhase.PENDING
                        || status.delivery().state() == Delivery.State.SENDING)
                .isPresent();
    }
}
