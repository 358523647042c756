package dev.muster.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection to a stream of server-sent events. It reads only as fast as its events are taken. */
final class EventStream implements AutoCloseable {
    private static final int LINES_AHEAD = 256;

    private sealed interface Arrival {}

    private record Line(String text) implements Arrival {}

    private record End(
            @Nullable HttpResponse<String> answer, @Nullable Throwable cause) implements Arrival {}

    private final Api api;
    private final BlockingQueue<Arrival> arrivals = new ArrayBlockingQueue<>(LINES_AHEAD + 1);
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<HttpResponse<String>> exchange;
    private final StringBuilder data = new StringBuilder();
    private long frameId;
    private long position;
    private long heardAtNanos = System.nanoTime();

    EventStream(Api api, Request request, long after) {
        this.api = api;
        this.position = after;
        this.frameId = after;
        HttpRequest prepared = api.prepare(request)
                .header("Accept", "text/event-stream")
                .header("Last-Event-ID", Long.toString(after))
                .build();
        this.exchange = api.http()
                .sendAsync(
                        prepared,
                        head -> head.statusCode() == 200
                                ? BodySubscribers.fromLineSubscriber(new Lines(), lines -> "", UTF_8, null)
                                : BodySubscribers.ofString(UTF_8));
        var unused = exchange.whenComplete((answer, cause) -> arrivals.add(new End(answer, cause)));
    }

    /** The revision after which another connection would go on. */
    long position() {
        return position;
    }

    boolean wasAccepted() {
        return subscription.isDone();
    }

    Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardAtNanos);
    }

    /** Empty when no whole event came in time. Throws a {@link Failure} when the connection is over. */
    Optional<Document> next(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Arrival arrival = take(deadline); arrival != null; arrival = take(deadline)) {
            if (arrival instanceof End end) throw failure(end);
            subscription.join().request(1);
            heardAtNanos = System.nanoTime();
            Optional<Document> event = read(((Line) arrival).text());
            if (event.isPresent()) return event;
        }
        return Optional.empty();
    }

    private @Nullable Arrival take(long deadlineNanos) {
        try {
            return arrivals.poll(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException stop) {
            throw Pause.interrupted();
        }
    }

    /** A frame counts only once its blank line has come, so one that was cut off is asked for again. */
    private Optional<Document> read(String line) {
        if (line.startsWith("data:"))
            data.append(line, "data:".length(), line.length()).append('\n');
        else if (line.matches("id: ?[0-9]{1,18}"))
            frameId = Long.parseLong(line.substring("id:".length()).strip());
        if (!line.isEmpty()) return Optional.empty();
        position = frameId;
        Optional<Document> event = data.isEmpty() ? Optional.empty() : Document.parse(data.toString());
        data.setLength(0);
        return event;
    }

    private Failure failure(End end) {
        if (end.cause() != null)
            return api.noAnswer(
                    end.cause() instanceof CompletionException wrapped && wrapped.getCause() != null
                            ? wrapped.getCause()
                            : end.cause());
        if (end.answer() != null) api.successful(Response.of(end.answer()));
        return Failure.noAnswer("The server closed the event stream.", "Check that it still runs.");
    }

    @Override
    public void close() {
        exchange.cancel(true);
    }

    private final class Lines implements Flow.Subscriber<String> {
        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription.complete(given);
            given.request(LINES_AHEAD);
        }

        @Override
        public void onNext(String line) {
            arrivals.add(new Line(line));
        }

        // The exchange reports how the body ended.
        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onComplete() {}
    }
}
