package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The event feed, for the clients of one verticle. A follower keeps only its place in the feed and reads on from the
 * store when its client has room, so a slow client costs one page of memory and misses nothing.
 *
 * @param <T> a page of events, written out once for all who wait for it
 */
public final class LiveFeed<T> {
    private static final int PAGE = 500;

    /** Commits that come closer together than this wake the followers once. */
    private static final long GATHER_MILLIS = 20;

    private final Vertx vertx;
    private final Asker asker;
    private final Function<List<Event>, T> writer;
    private final Set<Follower> followers = new LinkedHashSet<>();

    /** Followers at the same place with the same filter share one read. */
    private final Map<StoreBus.EventQuery, Future<Outcome<Written<T>>>> reads = new HashMap<>();

    private long latestRevision;
    private boolean wakeDue;

    /** The way to one client. */
    public interface Reader<T> {
        boolean hasRoom();

        void take(T events);

        /** Nothing more will come: it has all that it wanted, or the cause says why not. */
        void end(@Nullable Problem cause);
    }

    private record Written<T>(T events, int count, long through, long revision) {}

    public LiveFeed(Vertx vertx, Asker asker, Function<List<Event>, T> writer) {
        this.vertx = vertx;
        this.asker = asker;
        this.writer = writer;
    }

    public Future<Void> start() {
        return StoreBus.COMMITTED.listen(asker.bus(), this::committed);
    }

    /** The revision after which a follower starts: the given one unless it is gone, or else the latest. */
    public Future<Outcome<Long>> placeOf(EventFilter filter, @Nullable Long after) {
        return asker.read("store", StoreBus.EVENTS, (after == null ? EventFilter.ALL : filter).page(after, 1))
                .map(outcome -> outcome.then(page -> new Outcome.Ok<>(after == null ? page.revision() : after)));
    }

    /** For at most {@code wanted} events. Call {@link Follower#readOn} to set it going. */
    public Follower follow(EventFilter filter, long after, long wanted, Reader<T> reader) {
        var follower = new Follower(filter, after, wanted, reader);
        followers.add(follower);
        return follower;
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

    private Future<Outcome<Written<T>>> read(StoreBus.EventQuery query) {
        Future<Outcome<Written<T>>> shared = reads.get(query);
        if (shared != null) return shared;
        Future<Outcome<Written<T>>> read =
                asker.read("store", StoreBus.EVENTS, query).map(page -> page.then(this::write));
        reads.put(query, read);
        return read.onComplete(done -> reads.remove(query));
    }

    private Outcome<Written<T>> write(StoreBus.EventPage page) {
        return new Outcome.Ok<>(
                new Written<>(writer.apply(page.items()), page.items().size(), page.through(), page.revision()));
    }

    /** One client's place in the feed. */
    public final class Follower {
        private final EventFilter filter;
        private final Reader<T> reader;
        private long through;
        private long wanted;
        private boolean reading;

        private Follower(EventFilter filter, long after, long wanted, Reader<T> reader) {
            this.filter = filter;
            this.through = after;
            this.wanted = wanted;
            this.reader = reader;
        }

        /** Call it when the client has room again, and in a slow sweep, since the notice of a commit may be dropped. */
        public void readOn() {
            if (reading || !followers.contains(this) || !reader.hasRoom()) return;
            reading = true;
            read(filter.page(through, (int) Math.min(PAGE, wanted))).onComplete(done -> {
                if (!followers.contains(this)) return;
                if (done.failed()) end(Bugs.report("Reading the event feed", done.cause()));
                else if (done.result() instanceof Outcome.Ok<Written<T>> page) send(page.value());
                else if (done.result() instanceof Outcome.Refused<Written<T>> refused) failed(refused.problem());
            });
        }

        public void leave() {
            followers.remove(this);
        }

        private void send(Written<T> page) {
            if (page.count() > 0) reader.take(page.events());
            // Only now, since a reader that finds room at once would otherwise be sent this page again.
            reading = false;
            through = page.through();
            wanted -= page.count();
            if (wanted == 0) end(null);
            else if (through < page.revision()) readOn();
            else if (through < latestRevision) committed(latestRevision);
        }

        /** The next sweep outlasts a store that is away. */
        private void failed(Problem problem) {
            reading = false;
            if (problem.code() != ErrorCode.UNAVAILABLE) end(problem);
        }

        private void end(@Nullable Problem cause) {
            leave();
            reader.end(cause);
        }
    }
}
