package dev.muster.service.controller.delivery;

import dev.muster.bus.CollectorBus;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.ProfileMessages;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls to the collector: a bounded number at once, one at a time for a name, and the most urgent first. A
 * call's deadline begins when it leaves the queue.
 *
 * <p>Muster's own collector gets one call at a time, with all the profiles that waited for it. A lone profile goes by
 * the Centaurus method, as all do to a foreign collector.
 */
final class CallQueue {

    /** These two keep a batch well within the deadline, and its turn of an event loop short. */
    private static final int MOST_A_BATCH = 500;

    private static final int FULL_BATCH_BYTES = 1 << 20;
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

    private record Sending(Call call, Profile profile, ClusterProfile message) {}

    private final Vertx vertx;
    private final CollectorLine collector;
    private final boolean builtIn;
    private final Consumer<String> incarnations;
    private final Map<Lane, Deque<Call>> lanes = new EnumMap<>(Lane.class);
    /** The names with a call in flight, and the calls that wait for it. */
    private final Map<Key, List<Call>> busy = new HashMap<>();

    private final Set<Lane> paused = EnumSet.noneOf(Lane.class);
    /** Whether the collector has shown an incarnation, as only Muster's own does. */
    private boolean own;
    /** Another program may show an incarnation too, and yet lack the method. */
    private boolean batchRefused;

    private boolean pumpDue;
    private boolean closed;

    /** The listener gets the incarnation that comes with each acceptance, which is empty for a foreign collector. */
    CallQueue(Vertx vertx, CollectorLine collector, boolean builtIn, Consumer<String> incarnations) {
        this.vertx = vertx;
        this.collector = collector;
        this.builtIn = builtIn;
        this.own = builtIn;
        this.incarnations = incarnations;
    }

    /**
     * When its turn comes, sends the profile that the supplier then gives, if any. Completes with what was accepted, or
     * fails with the reason. Trouble that is our own is waited out, and so is an absent collector for a resend.
     */
    Future<Optional<Profile>> send(Key name, Lane lane, Supplier<Optional<Profile>> latest) {
        var call = new Call(name, lane, latest, Promise.promise());
        lane(lane).addLast(call);
        pumpSoon();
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

    /** The wait lets the profiles of one commit share a call. */
    private void pumpSoon() {
        if (pumpDue) return;
        pumpDue = true;
        vertx.runOnContext(soon -> {
            pumpDue = false;
            pump();
        });
    }

    private void pump() {
        if (closed) return;
        if (!own || batchRefused) {
            for (Sending one = next(MOST_CALLS_FOREIGN); one != null; one = next(MOST_CALLS_FOREIGN))
                call(List.of(one));
        } else if (busy.isEmpty()) {
            var batch = new ArrayList<Sending>();
            for (int bytes = 0; bytes < FULL_BATCH_BYTES; ) {
                Sending one = next(MOST_A_BATCH);
                if (one == null) break;
                batch.add(one);
                bytes += one.message().getSerializedSize();
            }
            if (!batch.isEmpty()) call(batch);
        }
    }

    /** Takes the most urgent profile that can go while fewer than that many are in flight, and marks its name busy. */
    private @Nullable Sending next(int most) {
        for (Call call = nextCall(most); call != null; call = nextCall(most)) {
            List<Call> behind = busy.get(call.name());
            if (behind != null) {
                behind.add(call);
                continue;
            }
            Optional<Profile> profile = call.latest().get();
            if (profile.isPresent()) {
                var sending = new Sending(call, profile.get(), ProfileMessages.write(profile.get()));
                busy.put(call.name(), new ArrayList<>());
                return sending;
            }
            call.accepted().complete(profile);
        }
        return null;
    }

    private @Nullable Call nextCall(int most) {
        for (Lane lane : Lane.values()) {
            // Calls that hang in the later lanes must leave room for new profiles.
            int limit = lane == Lane.FIRST_ATTEMPT ? most : most * 3 / 4;
            if (busy.size() < limit && !paused.contains(lane) && !lane(lane).isEmpty())
                return lane(lane).poll();
        }
        return null;
    }

    private void call(List<Sending> batch) {
        collector
                .send(
                        batch.stream().map(Sending::profile).toList(),
                        batch.stream().map(Sending::message).toList())
                .onComplete(result -> {
                    if (closed) return;
                    boolean noSuchMethod = batch.size() > 1
                            && result.cause() instanceof CallFailed failed
                            && failed.status() == GrpcStatus.UNIMPLEMENTED;
                    batchRefused |= noSuchMethod;
                    for (int i = 0; i < batch.size(); i++) {
                        Call call = batch.get(i).call();
                        Objects.requireNonNull(busy.remove(call.name()))
                                .forEach(next -> lane(next.lane()).addFirst(next));
                        if (noSuchMethod) lane(call.lane()).addFirst(call);
                        else if (result.succeeded())
                            answered(
                                    call,
                                    batch.get(i).profile(),
                                    result.result().get(i));
                        else failed(call, result.cause());
                    }
                    pumpSoon();
                });
    }

    private void answered(Call call, Profile profile, CollectorBus.Receipt reply) {
        if (reply.accepted()) {
            own = !reply.incarnation().isEmpty();
            batchRefused &= own;
            incarnations.accept(reply.incarnation());
            call.accepted().complete(Optional.of(profile));
        } else {
            call.accepted()
                    .fail("The collector refused its profile"
                            + (reply.message().isBlank() ? ", and gave no reason." : ": " + reply.message()));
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
