package dev.muster.service.collector;

import dev.muster.core.Observation.Stamp;
import dev.muster.core.cluster.HealthTracker.Change;
import dev.muster.model.Health;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.collector.ReportBatch;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends findings to the controller until they are acknowledged. Only the latest room and health of a cluster are kept.
 *
 * <p>One call is in flight, and what is found meanwhile shares the next. Reports are stamped as they leave, so the
 * controller sees a cluster's sequence grow. {@code Ready} never overtakes the room before it; bad news goes first.
 */
final class Outbox implements Findings {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final Duration DEADLINE = Duration.ofSeconds(15);
    /** Of all the rooms in one message. */
    private static final int MOST_NODES_A_BATCH = 4000;

    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final Vertx vertx;
    private final Caller controller;
    private final String incarnation;
    private final Map<Ref, Unsent> unsent = new HashMap<>();
    private final Set<Unsent> badNews = new LinkedHashSet<>();
    private final Set<Unsent> otherNews = new LinkedHashSet<>();
    private long sequence;
    private boolean calling;
    private boolean sendScheduled;
    private boolean paused;
    private boolean closed;
    private long pauseMillis = FIRST_PAUSE_MILLIS;

    private static final class Unsent {
        final Ref cluster;

        @Nullable
        Room room;

        @Nullable
        Change health;

        boolean roomFirst;
        boolean inFlight;

        Unsent(Ref cluster) {
            this.cluster = cluster;
        }

        /** Call when the room that waits is one that the waiting health must not overtake. */
        void putRoomFirstIfReady() {
            roomFirst = room != null && health != null && health.state() == Health.State.READY;
        }
    }

    /** What one call carries of a cluster. */
    private record Parcel(
            Unsent news, @Nullable Room room, @Nullable Change health) {}

    Outbox(Vertx vertx, Caller controller, String incarnation) {
        this.vertx = vertx;
        this.controller = controller;
        this.incarnation = incarnation;
    }

    @Override
    public void room(Ref cluster, Room room) {
        Unsent news = unsent.computeIfAbsent(cluster, Unsent::new);
        news.room = room;
        queue(news);
    }

    @Override
    public void health(Ref cluster, Change change) {
        Unsent news = unsent.computeIfAbsent(cluster, Unsent::new);
        news.health = change;
        news.putRoomFirstIfReady();
        queue(news);
    }

    @Override
    public void withdraw(Ref cluster) {
        Unsent news = unsent.remove(cluster);
        badNews.remove(news);
        otherNews.remove(news);
    }

    /** The clusters with news that the controller has not acknowledged. */
    int size() {
        return unsent.size();
    }

    void close() {
        closed = true;
    }

    private void queue(Unsent news) {
        if (news.inFlight || unsent.get(news.cluster) != news) return;
        if (news.health != null && news.health.state() != Health.State.READY) {
            otherNews.remove(news);
            badNews.add(news);
        } else if (news.health != null || news.room != null) {
            badNews.remove(news);
            otherNews.add(news);
        } else {
            unsent.remove(news.cluster);
        }
        sendSoon();
    }

    private void sendSoon() {
        if (sendScheduled || closed) return;
        sendScheduled = true;
        vertx.runOnContext(soon -> {
            sendScheduled = false;
            send();
        });
    }

    private void send() {
        int waiting = badNews.size() + otherNews.size();
        if (calling || paused || closed || waiting == 0) return;
        calling = true;
        (waiting == 1 ? sendAlone(take()) : sendBatch(takeBatch())).onComplete(result -> {
            calling = false;
            ended(result.cause());
        });
    }

    private Unsent take() {
        Iterator<Unsent> queue = (badNews.isEmpty() ? otherNews : badNews).iterator();
        Unsent news = queue.next();
        queue.remove();
        news.inFlight = true;
        return news;
    }

    private List<Parcel> takeBatch() {
        var batch = new ArrayList<Parcel>();
        int most = Math.min(badNews.size() + otherNews.size(), CollectorProtocols.MOST_A_BATCH);
        for (int nodes = 0; batch.size() < most && nodes < MOST_NODES_A_BATCH; ) {
            Unsent news = take();
            if (news.room != null) nodes += news.room.nodes().size();
            batch.add(pack(news, news.room, news.health));
        }
        return batch;
    }

    private static Parcel pack(Unsent news, @Nullable Room room, @Nullable Change health) {
        if (room != null) news.room = null;
        if (health != null) news.health = null;
        news.roomFirst = false;
        return new Parcel(news, room, health);
    }

    /** A lone state goes by the Centaurus method, so that the path which other programs take is in daily use. */
    private Future<?> sendAlone(Unsent news) {
        return news.health == null || news.roomFirst
                ? sendBatch(List.of(pack(news, news.room, null)))
                : sendState(pack(news, null, news.health));
    }

    /** ReturnCode 0 is an answer too: the controller does not know the cluster, and repeating will not change that. */
    private Future<?> sendState(Parcel parcel) {
        Future<?> call = parcel.health() == null
                ? Future.succeededFuture()
                : controller.call(
                        CollectorProtocols.UPDATE_STATUS, state(parcel.news().cluster, parcel.health()), DEADLINE);
        return call.andThen(result -> settle(parcel, result.succeeded()));
    }

    private Future<?> sendBatch(List<Parcel> batch) {
        var message = ReportBatch.newBuilder().setIncarnation(incarnation);
        for (Parcel parcel : batch) {
            Ref cluster = parcel.news().cluster;
            if (parcel.room() != null) message.addRooms(ReportMessages.write(cluster, ++sequence, parcel.room()));
            if (parcel.health() != null) message.addStates(state(cluster, parcel.health()));
        }
        return controller
                .call(CollectorProtocols.REPORT, message.build(), DEADLINE)
                .transform(result -> {
                    // A foreign controller takes neither batches nor room, and must get health all the same.
                    if (result.cause() instanceof CallFailed failed && failed.status() == GrpcStatus.UNIMPLEMENTED) {
                        return Future.join(batch.stream().map(this::sendState).toList())
                                .mapEmpty();
                    }
                    batch.forEach(parcel -> settle(parcel, result.succeeded()));
                    if (result.failed()) return Future.failedFuture(result.cause());
                    result.result().getRefusalsList().forEach(refusal -> LOG.warn("{}", PeerText.tidy(refusal)));
                    return Future.succeededFuture();
                });
    }

    private ClusterState state(Ref cluster, Change change) {
        var stamp = new Stamp(cluster.uid(), incarnation, ++sequence);
        return ReportMessages.write(cluster.key(), stamp, change.state(), change.reason());
    }

    /** What was not acknowledged waits again, unless something newer has taken its place. */
    private void settle(Parcel parcel, boolean acknowledged) {
        Unsent news = parcel.news();
        news.inFlight = false;
        if (!acknowledged) {
            if (news.room == null) news.room = parcel.room();
            if (news.health == null) news.health = parcel.health();
            if (parcel.room() != null) news.putRoomFirstIfReady();
        }
        queue(news);
    }

    /** A failure is the controller's and not one cluster's, so all reports pause. */
    private void ended(@Nullable Throwable failure) {
        if (failure == null) {
            pauseMillis = FIRST_PAUSE_MILLIS;
            sendSoon();
        } else if (!paused && !closed) {
            paused = true;
            vertx.setTimer(pauseMillis, id -> {
                paused = false;
                send();
            });
            if (pauseMillis < LONGEST_PAUSE_MILLIS && pauseMillis * 2 >= LONGEST_PAUSE_MILLIS) {
                LOG.warn(
                        "The controller takes no reports. They are kept, and sent again: {}",
                        PeerText.tidy(String.valueOf(failure.getMessage())));
            }
            pauseMillis = Math.min(pauseMillis * 2, LONGEST_PAUSE_MILLIS);
        }
    }
}
