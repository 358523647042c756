package dev.muster.service.collector;

import dev.muster.core.Observation.Stamp;
import dev.muster.core.cluster.HealthTracker.Change;
import dev.muster.model.Health;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.proto.collector.RoomReports;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends findings to the controller until they are acknowledged. Only the latest room and health of a cluster are kept.
 *
 * <p>A cluster has one report in flight, stamped as it leaves, so the controller sees its sequence grow. {@code Ready}
 * waits until the room before it is acknowledged; bad news goes ahead of room.
 */
final class Outbox implements Findings {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final Duration DEADLINE = Duration.ofSeconds(15);
    private static final int MOST_HEALTH_CALLS = 512;
    /** Clusters and their nodes in one message. */
    private static final int MOST_ROOMS_A_BATCH = 2000;

    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final Vertx vertx;
    private final Caller controller;
    private final String incarnation;
    private final Map<Ref, Unsent> unsent = new HashMap<>();
    private final Set<Unsent> healthQueue = new LinkedHashSet<>();
    private final Set<Unsent> roomQueue = new LinkedHashSet<>();
    private long sequence;
    private int healthCalls;
    private boolean roomCall;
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
        healthQueue.remove(news);
        roomQueue.remove(news);
    }

    void close() {
        closed = true;
    }

    private void queue(Unsent news) {
        if (news.inFlight || unsent.get(news.cluster) != news) return;
        if (news.health != null && !news.roomFirst) {
            roomQueue.remove(news);
            healthQueue.add(news);
        } else if (news.room != null) {
            healthQueue.remove(news);
            roomQueue.add(news);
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
        if (paused || closed) return;
        while (healthCalls < MOST_HEALTH_CALLS && !healthQueue.isEmpty()) sendHealth(take(healthQueue));
        if (!roomCall && !roomQueue.isEmpty()) sendRooms();
    }

    private static Unsent take(Set<Unsent> queue) {
        Unsent news = queue.iterator().next();
        queue.remove(news);
        news.inFlight = true;
        return news;
    }

    private void sendHealth(Unsent news) {
        Change change = Objects.requireNonNull(news.health);
        news.health = null;
        var stamp = new Stamp(news.cluster.uid(), incarnation, ++sequence);
        healthCalls++;
        // ReturnCode 0 is an answer too: the controller does not know the cluster, and repeating will not change that.
        controller
                .call(
                        CollectorProtocols.UPDATE_STATUS,
                        ReportMessages.write(news.cluster.key(), stamp, change.state(), change.reason()),
                        DEADLINE)
                .onComplete(result -> {
                    healthCalls--;
                    news.inFlight = false;
                    if (result.failed() && news.health == null) news.health = change;
                    queue(news);
                    ended(result.cause());
                });
    }

    private void sendRooms() {
        var message = RoomReports.newBuilder().setIncarnation(incarnation);
        var batch = new LinkedHashMap<Unsent, Room>();
        for (int size = 0; size < MOST_ROOMS_A_BATCH && !roomQueue.isEmpty(); ) {
            Unsent news = take(roomQueue);
            Room room = Objects.requireNonNull(news.room);
            news.room = null;
            news.roomFirst = false;
            batch.put(news, room);
            message.addReports(ReportMessages.write(news.cluster, ++sequence, room));
            size += 1 + room.nodes().size();
        }
        roomCall = true;
        controller
                .call(CollectorProtocols.REPORT_ROOM, message.build(), DEADLINE)
                .onComplete(result -> {
                    roomCall = false;
                    if (result.succeeded())
                        result.result().getRefusalsList().forEach(refusal -> LOG.warn("{}", PeerText.tidy(refusal)));
                    // A foreign controller takes no room, and must get health all the same.
                    boolean settled = result.succeeded()
                            || (result.cause() instanceof CallFailed failed
                                    && failed.status() == GrpcStatus.UNIMPLEMENTED);
                    batch.forEach((news, room) -> {
                        news.inFlight = false;
                        if (!settled) {
                            if (news.room == null) news.room = room;
                            news.putRoomFirstIfReady();
                        }
                        queue(news);
                    });
                    ended(settled ? null : result.cause());
                });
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
