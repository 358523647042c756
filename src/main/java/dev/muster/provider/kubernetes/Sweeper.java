package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Ref;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the ReplicaSets of stopped instances, once no start can be on its way any more, and those whose start was never taken
 * up again. Kubernetes deletes what they still own.
 */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final Duration KEPT = Duration.ofHours(1);
    private static final int MOST_IN_A_SWEEP = 500;

    private final ApiServer api;
    private final Paths paths;
    private final Ref cluster;
    private Future<?> sweeping = Future.succeededFuture();

    Sweeper(ApiServer api, Paths paths, Ref cluster) {
        this.api = api;
        this.paths = paths;
        this.cluster = cluster;
    }

    /** Returns at once. What it does not get done is left for the next sweep. */
    void sweep(Snapshot snapshot, Instant now) {
        if (!sweeping.isComplete()) return;
        String label = Mark.label(cluster.uid());
        sweeping = Future.succeededFuture();
        snapshot.sets(mark -> mark.cluster().equals(label)).stream()
                .filter(set -> set.preparing()
                        ? set.createdAt().isBefore(now.minus(KEPT))
                        : snapshot.isOver(set)
                                && Objects.requireNonNull(set.stoppedAt()).isBefore(now.minus(KEPT)))
                .limit(MOST_IN_A_SWEEP)
                .forEach(set -> sweeping = sweeping.compose(earlier -> delete(set)));
        sweeping.onFailure(cause -> LOG.debug("Cannot sweep cluster {}: {}", cluster.key(), cause.getMessage()));
    }

    /** Not if it has changed, as by a launch at this very moment. */
    private Future<JsonNode> delete(ReplicaSet set) {
        return api.delete(
                paths.set(set.name()),
                JsonObject.of("preconditions", JsonObject.of("uid", set.uid(), "resourceVersion", set.version())));
    }
}
