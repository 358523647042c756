package dev.muster.service.controller.delivery;

import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ProfileMessages;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls to the collector: a bounded number at once, one at a time for a name, and the most urgent first. A
 * call's deadline begins when it leaves the queue.
 */
final class CallQueue {
    private static final Duration DEADLINE = Duration.ofSeconds(3);
    private static final int MOST_CALLS_BUILT_IN = 256;
    /** Below the 100 streams that HTTP/2 servers should allow, so that no call waits inside the client. */
    private static final int MOST_CALLS_FOREIGN = 64;

    private static final long BUILT_IN_PAUSE_MILLIS = 50;
    private static final long RESEND_PAUSE_MILLIS = 500;

    /** In order of urgency. */
    enum Lane {
        FIRST_ATTEMPT,
        RETRY,
        RESEND
    }

    private record Call(Key name, Lane lane, Supplier<Optional<Profile>> latest, Promise<Optional<Profile>> accepted) {}

    private final Vertx vertx;
    private final Caller collector;
    private final boolean builtIn;
    private final Consumer<String> incarnations;
    private final Map<Lane, Deque<Call>> lanes = new EnumMap<>(Lane.class);
    /** The names with a call in flight, and the calls that wait for it. */
    private final Map<Key, List<Call>> busy = new HashMap<>();

    private final Set<Lane> paused = EnumSet.noneOf(Lane.class);
    private boolean pumping;
    private boolean closed;

    /** The listener gets the incarnation that comes with each acceptance, which is empty for a foreign collector. */
    CallQueue(Vertx vertx, Caller collector, boolean builtIn, Consumer<String> incarnations) {
        this.vertx = vertx;
        this.collector = collector;
        this.builtIn = builtIn;
        this.incarnations = incarnations;
    }

    /**
     * When its turn comes, sends the profile that the supplier then gives, if any. Completes with what was accepted, or
     * fails with the reason. Trouble that is our own is waited out, and so is an absent collector for a resend.
     */
    Future<Optional<Profile>> send(Key name, Lane lane, Supplier<Optional<Profile>> latest) {
        var call = new Call(name, lane, latest, Promise.promise());
        lane(lane).addLast(call);
        pump();
        return call.accepted().future();
    }

    /** Drops the calls that wait. Their futures never complete. */
    void clear() {
        lanes.clear();
        busy.values().forEach(List::clear);
    }

    void close() {
        closed = true;
        clear();
    }

    private void pump() {
        if (pumping || closed) return;
        pumping = true;
        try {
            for (Call call = next(); call != null; call = next()) begin(call);
        } finally {
            pumping = false;
        }
    }

    private @Nullable Call next() {
        int most = builtIn ? MOST_CALLS_BUILT_IN : MOST_CALLS_FOREIGN;
        for (Lane lane : Lane.values()) {
            // Calls that hang in the later lanes must leave room for new profiles.
            int limit = lane == Lane.FIRST_ATTEMPT ? most : most * 3 / 4;
            if (busy.size() < limit && !paused.contains(lane) && !lane(lane).isEmpty())
                return lane(lane).poll();
        }
        return null;
    }

    private void begin(Call call) {
        List<Call> behind = busy.get(call.name());
        if (behind != null) {
            behind.add(call);
            return;
        }
        Optional<Profile> profile = call.latest().get();
        if (profile.isEmpty()) {
            call.accepted().complete(profile);
            return;
        }
        var message = ProfileMessages.write(profile.get());
        var waiting = new ArrayList<Call>();
        busy.put(call.name(), waiting);
        collector.call(CollectorProtocols.SEND_PROFILE, message, DEADLINE).onComplete(result -> {
            if (closed) return;
            busy.remove(call.name());
            waiting.forEach(next -> lane(next.lane()).addFirst(next));
            if (result.succeeded()) answered(call, profile.get(), result.result());
            else failed(call, result.cause());
            pump();
        });
    }

    private void answered(Call call, Profile profile, ReturnMessageClusterProfile reply) {
        if (reply.getReturnCode() == ReturnMessageClusterProfile.CodeType.OK) {
            incarnations.accept(reply.getIncarnation());
            call.accepted().complete(Optional.of(profile));
        } else {
            call.accepted()
                    .fail("The collector refused its profile"
                            + (reply.getMessage().isBlank() ? ", and gave no reason." : ": " + reply.getMessage()));
        }
    }

    private void failed(Call call, Throwable cause) {
        boolean absent = cause instanceof CallFailed failed
                && (failed.status() == GrpcStatus.UNAVAILABLE || failed.status() == GrpcStatus.DEADLINE_EXCEEDED);
        if (absent && (builtIn || call.lane() == Lane.RESEND)) {
            lane(call.lane()).addLast(call);
            pause(call.lane(), builtIn ? BUILT_IN_PAUSE_MILLIS : RESEND_PAUSE_MILLIS);
        } else {
            call.accepted().fail("Its profile did not reach the collector: " + cause.getMessage());
        }
    }

    private void pause(Lane lane, long millis) {
        if (!paused.add(lane)) return;
        vertx.setTimer(millis, id -> {
            paused.remove(lane);
            pump();
        });
    }

    private Deque<Call> lane(Lane lane) {
        return lanes.computeIfAbsent(lane, unused -> new ArrayDeque<>());
    }
}
