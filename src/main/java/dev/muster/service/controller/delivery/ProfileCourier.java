package dev.muster.service.controller.delivery;

import dev.muster.bus.CollectorBus;
import dev.muster.core.Observation;
import dev.muster.core.Observation.ProfileAccepted;
import dev.muster.core.Observation.ProfileFailed;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import dev.muster.service.controller.delivery.CallQueue.Lane;
import io.vertx.circuitbreaker.CircuitBreakerState;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the collector supplied with the latest profile of every cluster.
 *
 * <p>A profile that is new, changed or removed travels in a {@link Consignment}, whose outcomes go to the controller. One
 * that was accepted before is sent again when the collector may have lost it. Such a resend has no outcome, so it can
 * never make a cluster unavailable.
 */
public final class ProfileCourier {
    private static final Duration SWEEP = Duration.ofMinutes(5);
    /** Keeps a collector that drops every connection from being flooded. */
    private static final long RECONNECT_MILLIS = 500;

    private final Vertx vertx;
    private final Consumer<Observation> outcomes;
    private final Pauses pauses;
    private final Duration sweep;
    private final boolean builtIn;
    private final CollectorLine line;
    private final CallQueue calls;
    private final Map<Key, Entry> entries = new LinkedHashMap<>();
    private final Set<Entry> refusedResends = new LinkedHashSet<>();
    /** Of the collector that holds what was accepted: empty for a foreign one, and null before any has been heard. */
    private @Nullable String incarnation;

    private long sweepTimer = -1;
    private boolean reconnecting;
    private boolean closed;

    /** What is known under one name. */
    private final class Entry implements Consignment.Listener {
        Profile profile;
        /** Absent once the profile is accepted. */
        @Nullable
        Consignment consignment;

        boolean resendQueued;

        Entry(Profile profile) {
            this.profile = profile;
        }

        @Override
        public void accepted(Profile accepted) {
            if (accepted.revision() == profile.revision()) {
                endConsignment();
                if (accepted.removed()) entries.remove(accepted.cluster().key());
            }
            outcomes.accept(new ProfileAccepted(accepted.cluster(), accepted.revision()));
        }

        @Override
        public void failed(Profile failed, String error) {
            outcomes.accept(new ProfileFailed(failed.cluster(), failed.revision(), error));
        }

        void endConsignment() {
            if (consignment != null) consignment.end();
            consignment = null;
        }

        boolean isSettled() {
            return consignment == null && entries.get(profile.cluster().key()) == this;
        }
    }

    /** Outcomes never come during a call to one of the courier's methods. */
    public ProfileCourier(Vertx vertx, Settings settings, Peer collector, Consumer<Observation> outcomes) {
        this(vertx, settings, collector, outcomes, SWEEP);
    }

    ProfileCourier(Vertx vertx, Settings settings, Peer collector, Consumer<Observation> outcomes, Duration sweep) {
        this(
                vertx,
                settings,
                connections -> new CollectorLine.OverGrpc(new Caller(vertx, collector, connections)),
                outcomes,
                sweep);
    }

    /** For the collector of a member. It needs no {@link #start}. */
    ProfileCourier(Vertx vertx, Settings settings, String member, Consumer<Observation> outcomes) {
        this(vertx, settings, connections -> new CollectorLine.ToMember(vertx.eventBus(), member), outcomes, SWEEP);
    }

    private ProfileCourier(
            Vertx vertx,
            Settings settings,
            Function<Consumer<HttpConnection>, CollectorLine> lines,
            Consumer<Observation> outcomes,
            Duration sweep) {
        this.vertx = vertx;
        this.outcomes = outcomes;
        this.pauses = new Pauses(settings.delivery());
        this.sweep = sweep;
        this.builtIn = settings.collector().address() == null;
        this.line = lines.apply(this::connected);
        this.calls = new CallQueue(vertx, line, builtIn, this::heardFrom);
    }

    public Future<?> start() {
        sweepTimer = vertx.setPeriodic(sweep.toMillis(), id -> {
            if (isForeign()) resendAll();
        });
        return CollectorBus.INCARNATION.listen(vertx.eventBus(), announced -> {
            // With another collector in use, a session is not from the one that is being supplied.
            if (!isForeign()) heardFrom(announced);
        });
    }

    /** Replaces all that the courier knows. The first list is delivered, and the second sent again. */
    public void reset(List<Profile> undelivered, List<Profile> delivered) {
        forgetAll();
        delivered.forEach(profile -> entries.put(profile.cluster().key(), new Entry(profile)));
        undelivered.stream().sorted(Comparator.comparingLong(Profile::revision)).forEach(this::deliver);
        resendAll();
    }

    /** Takes a new, changed or removed profile. It is tried until it, or a later one of that name, is accepted. */
    public void deliver(Profile profile) {
        if (closed) return;
        Entry entry = entries.get(profile.cluster().key());
        if (entry == null) {
            entry = new Entry(profile);
            entries.put(profile.cluster().key(), entry);
        } else if (profile.revision() <= entry.profile.revision()) {
            repeat(entry, profile);
            return;
        } else if (!profile.cluster().equals(entry.profile.cluster())) {
            // Another cluster of the same name gets a breaker of its own.
            entry.endConsignment();
        }
        entry.profile = profile;
        if (entry.consignment != null) {
            entry.consignment.replace(profile);
        } else {
            entry.consignment = new Consignment(vertx, pauses, calls, profile, entry);
            entry.consignment.start();
        }
    }

    /** One for each profile that is not yet accepted. */
    List<CircuitBreakerState> breakers() {
        var states = new ArrayList<CircuitBreakerState>();
        for (Entry entry : entries.values()) {
            if (entry.consignment != null) states.add(entry.consignment.state());
        }
        return states;
    }

    public Future<?> close() {
        closed = true;
        vertx.cancelTimer(sweepTimer);
        forgetAll();
        calls.close();
        return line.close();
    }

    /** A profile that is no news here needs no call. If the latest is still on its way, its outcome will follow. */
    private void repeat(Entry entry, Profile profile) {
        if (entry.isSettled()) {
            vertx.runOnContext(soon -> outcomes.accept(new ProfileAccepted(profile.cluster(), profile.revision())));
        }
    }

    private void forgetAll() {
        entries.values().forEach(Entry::endConsignment);
        entries.clear();
        refusedResends.clear();
        calls.clear();
    }

    private boolean isForeign() {
        return !builtIn && (incarnation == null || incarnation.isEmpty());
    }

    private void heardFrom(String heard) {
        // Before the first, nothing was accepted, so nothing can have been lost.
        boolean restarted = incarnation != null && !incarnation.equals(heard);
        incarnation = heard;
        if (restarted) resendAll();
    }

    /** A foreign collector shows a restart only by losing its connection. The resends keep dialling until it is back. */
    private void connected(HttpConnection connection) {
        if (builtIn) return;
        connection.closeHandler(lost -> {
            if (closed || reconnecting || !isForeign()) return;
            reconnecting = true;
            vertx.setTimer(RECONNECT_MILLIS, id -> {
                reconnecting = false;
                resendAll();
            });
        });
    }

    private void resendAll() {
        List.copyOf(entries.values()).forEach(this::resend);
    }

    private void resend(Entry entry) {
        if (entry.resendQueued || !entry.isSettled()) return;
        entry.resendQueued = true;
        calls.send(entry.profile.cluster().key(), Lane.RESEND, () -> {
                    entry.resendQueued = false;
                    return entry.isSettled() ? Optional.of(entry.profile) : Optional.empty();
                })
                .onFailure(refused -> resendLater(entry));
    }

    private void resendLater(Entry entry) {
        if (refusedResends.isEmpty()) {
            vertx.setTimer(pauses.openMillis(), id -> {
                List<Entry> due = List.copyOf(refusedResends);
                refusedResends.clear();
                due.forEach(this::resend);
            });
        }
        refusedResends.add(entry);
    }
}
