package dev.muster.service.rest;

import dev.muster.bus.StoreBus;
import dev.muster.format.Json;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The live event feed, as server-sent events. A stream keeps only its place in the feed and reads on from the store when
 * its client has room, so a slow client costs one page of memory and misses nothing.
 */
final class EventStreams {
    private static final int PAGE = 500;

    /** Commits that come closer together than this wake the streams once. */
    private static final long GATHER_MILLIS = 20;

    private final Vertx vertx;
    private final Backend backend;
    private final OpenStreams streams;
    private final Set<Follower> followers = new LinkedHashSet<>();

    /** Followers at the same place with the same filter share one read. */
    private final Map<StoreBus.EventQuery, Future<Frames>> reads = new HashMap<>();

    private long latestRevision;
    private boolean wakeDue;

    private record Frames(Buffer text, int count, long through, long revision) {
        static Frames of(StoreBus.EventPage page) {
            Buffer text = Buffer.buffer();
            for (Event event : page.items()) {
                text.appendString("id: " + event.revision() + "\ndata: ")
                        .appendBytes(Json.showBytes(event))
                        .appendString("\n\n");
            }
            return new Frames(text, page.items().size(), page.through(), page.revision());
        }
    }

    EventStreams(Vertx vertx, Backend backend, OpenStreams streams) {
        this.vertx = vertx;
        this.backend = backend;
        this.streams = streams;
    }

    Future<Void> start() {
        return StoreBus.COMMITTED.listen(backend.bus(), this::committed);
    }

    /** Completes when the stream has begun. */
    Future<?> open(Call call) {
        EventFilter filter = EventFilter.of(call.query());
        Long after = startOf(call);
        long wanted = Objects.requireNonNullElse(call.query().number("limit"), Long.MAX_VALUE);
        streams.requireRoom();
        // Asked before the headers go out, so that a revision that is gone can still be refused.
        return backend.read(StoreBus.EVENTS, (after == null ? EventFilter.ALL : filter).page(after, 1))
                .map(first -> {
                    streams.requireRoom();
                    if (call.answer().isOpen())
                        new Follower(call, filter, after == null ? first.revision() : after, wanted).begin();
                    return first;
                });
    }

    /** A browser reconnects to the same URL, so the header must win. */
    private static @Nullable Long startOf(Call call) {
        Long after = call.query().number("after");
        String last = call.request().getHeader("Last-Event-ID");
        return last == null || last.isEmpty()
                ? after
                : Long.valueOf(Query.checkedNumber("Last-Event-ID", last, 0, Long.MAX_VALUE));
    }

    private void committed(long revision) {
        latestRevision = revision;
        if (wakeDue || followers.isEmpty()) return;
        wakeDue = true;
        vertx.setTimer(GATHER_MILLIS, id -> {
            wakeDue = false;
            for (Follower follower : List.copyOf(followers)) {
                if (follower.through < latestRevision) follower.readOn();
            }
        });
    }

    private Future<Frames> read(StoreBus.EventQuery query) {
        Future<Frames> shared = reads.get(query);
        if (shared != null) return shared;
        Future<Frames> read = backend.read(StoreBus.EVENTS, query).map(Frames::of);
        reads.put(query, read);
        return read.onComplete(done -> reads.remove(query));
    }

    /** One client's stream. */
    private final class Follower {
        private final OpenStreams.Outlet outlet;
        private final EventFilter filter;
        private long through;
        private long wanted;
        private boolean reading;

        Follower(Call call, EventFilter filter, long after, long wanted) {
            this.outlet = streams.outletFor(call);
            this.filter = filter;
            this.through = after;
            this.wanted = wanted;
        }

        void begin() {
            followers.add(this);
            outlet.begin(this::readOn, () -> followers.remove(this));
            outlet.write(Buffer.buffer(": after " + through + "\n\n"));
            readOn();
        }

        void readOn() {
            if (reading || !outlet.hasRoom()) return;
            reading = true;
            read(filter.page(through, (int) Math.min(PAGE, wanted))).onComplete(this::send, this::failed);
        }

        private void send(Frames frames) {
            reading = false;
            if (!followers.contains(this)) return;
            if (frames.count() > 0) outlet.write(frames.text());
            through = frames.through();
            wanted -= frames.count();
            if (wanted == 0) outlet.end();
            else if (through < frames.revision()) readOn();
            else if (through < latestRevision) committed(latestRevision);
        }

        /** The next sweep outlasts a store that is away. Events that are gone end the stream, and resuming gets the 410. */
        private void failed(Throwable cause) {
            reading = false;
            if (!(cause instanceof Refusal refusal && refusal.problem().code() == ErrorCode.UNAVAILABLE)) outlet.end();
        }
    }
}
