package dev.muster.service.rest;

import dev.muster.bus.Asker;
import dev.muster.bus.EventFilter;
import dev.muster.bus.LiveFeed;
import dev.muster.format.Json;
import dev.muster.model.Event;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The live event feed, as server-sent events. */
final class EventStreams {
    private final OpenStreams streams;
    private final LiveFeed<Buffer> feed;

    EventStreams(Vertx vertx, Backend backend, OpenStreams streams) {
        this.streams = streams;
        this.feed = new LiveFeed<>(vertx, new Asker(backend.bus()), EventStreams::text);
    }

    Future<Void> start() {
        return feed.start();
    }

    /** Completes when the stream has begun. */
    Future<?> open(Call call) {
        EventFilter filter = filterOf(call);
        Long after = startOf(call);
        long wanted = Objects.requireNonNullElse(call.query().number("limit"), Long.MAX_VALUE);
        streams.requireRoom(call);
        // Asked before the headers go out, so that a revision that is gone can still be refused.
        return feed.placeOf(filter, after).map(Refusal::unless).map(place -> {
            streams.requireRoom(call);
            if (call.answer().isOpen()) begin(streams.outletFor(call), filter, place, wanted);
            return place;
        });
    }

    static EventFilter filterOf(Call call) {
        Query query = call.query();
        return new EventFilter(
                query.constant("kind", Kind.values()), query.name("namespace"), query.name("name"), call.purview());
    }

    /** A browser reconnects to the same URL, so the header must win. */
    private static @Nullable Long startOf(Call call) {
        Long after = call.query().number("after");
        String last = call.request().getHeader("Last-Event-ID");
        return last == null || last.isEmpty()
                ? after
                : Long.valueOf(Query.checkedNumber("Last-Event-ID", last, 0, Long.MAX_VALUE));
    }

    private void begin(OpenStreams.Outlet outlet, EventFilter filter, long after, long wanted) {
        LiveFeed<Buffer>.Follower follower = feed.follow(filter, after, wanted, new Client(outlet));
        outlet.begin(follower::readOn, follower::leave);
        outlet.write(Buffer.buffer(": after " + after + "\n\n"));
        follower.readOn();
    }

    private static Buffer text(List<Event> events) {
        Buffer text = Buffer.buffer();
        for (Event event : events) {
            text.appendString("id: " + event.revision() + "\ndata: ")
                    .appendBytes(Json.showBytes(event))
                    .appendString("\n\n");
        }
        return text;
    }

    private record Client(OpenStreams.Outlet outlet) implements LiveFeed.Reader<Buffer> {
        @Override
        public boolean hasRoom() {
            return outlet.hasRoom();
        }

        @Override
        public void take(Buffer events) {
            outlet.write(events);
        }

        /** A stream has no way to say why, but resuming gets the 410. */
        @Override
        public void end(@Nullable Problem cause) {
            outlet.end();
        }
    }
}
