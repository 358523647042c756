package dev.muster.service.dispatcher;

import dev.muster.bus.DispatcherBus;
import dev.muster.bus.DispatcherBus.LogQuery;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Fetches logs for users. These calls go beside a cluster's starts and stops, and have a bound of their own. */
final class LogReader {
    static final int MOST_READS = 64;

    private final Duration timeout;
    private final Function<String, Optional<Lane>> lanes;
    private int reads;

    LogReader(Duration timeout, Function<String, Optional<Lane>> lanes) {
        // The asker must still be waiting when it is told that the cluster is silent.
        this.timeout =
                Collections.min(List.of(timeout, DispatcherBus.LOGS.timeout().minusSeconds(1)));
        this.lanes = lanes;
    }

    Future<Outcome<String>> read(LogQuery query) {
        String instance = query.berth().instance().name();
        Lane lane = lanes.apply(query.clusterUid()).orElse(null);
        if (lane == null) {
            return refuse(
                    ErrorCode.NOT_FOUND,
                    "Muster has no link to the cluster of %s, so it has no logs of it.".formatted(instance),
                    "If the cluster reports on itself, read the logs there. If Muster has just started, try again.");
        }
        if (!lane.answering()) return silent(lane, instance, "it is not answering");
        if (reads >= MOST_READS) {
            return refuse(
                    ErrorCode.OVERLOADED,
                    "The logs of %d instances are being read, which is the most at one time.".formatted(reads),
                    "Try again in a moment.");
        }
        reads++;
        return lane.call(link -> link.logs(query.berth(), query.lines()))
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .andThen(done -> reads--)
                .recover(cause -> silent(
                        lane,
                        instance,
                        cause instanceof TimeoutException
                                ? "no answer within " + Spelling.of(timeout)
                                : Objects.requireNonNullElse(cause.getMessage(), cause.toString())));
    }

    private static Future<Outcome<String>> silent(Lane lane, String instance, String reason) {
        return refuse(
                ErrorCode.CLUSTER_NOT_ANSWERING,
                "The logs of %s could not be read from cluster %s: %s."
                        .formatted(instance, lane.cluster().key(), reason),
                "See `muster describe cluster %s`, and try again when it is Ready."
                        .formatted(lane.cluster().key().arguments()));
    }

    private static Future<Outcome<String>> refuse(ErrorCode code, String detail, String remedy) {
        return Future.succeededFuture(new Outcome.Refused<>(new Problem(code, detail, remedy)));
    }
}
