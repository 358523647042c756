package dev.muster.cli.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The states of a list that the server sends whole: the present one, and then each that differs. It never gives up on a
 * server that is away, since whoever reads it would be left with a stale list for good.
 */
public final class ListFeed implements AutoCloseable {
    /** The server says that it is alive every five seconds. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final Api api;
    private final Request request;
    private final Consumer<String> notes;
    private EventStream stream;
    private Duration pause = Duration.ZERO;
    private String last = "";

    public ListFeed(Api api, Request request, Consumer<String> notes) {
        this.api = api;
        this.request = request;
        this.notes = notes;
        this.stream = new EventStream(api, request, 0);
    }

    public Document next() {
        while (true) {
            try {
                Optional<Document> list = stream.next(LONGEST_PAUSE);
                if (list.isPresent() && isNews(list.get())) return list.get();
                if (stream.silence().compareTo(LONGEST_SILENCE) > 0) reconnect("The server has gone silent.");
            } catch (Failure lost) {
                if (!lost.isPassing() && !lost.isFromGateway()) throw lost;
                reconnect(lost.detail());
            }
        }
    }

    /** A new connection begins with the present list, which may well be the last one again. */
    private boolean isNews(Document list) {
        if (!pause.isZero()) notes.accept("Connected again.");
        pause = Duration.ZERO;
        String before = last;
        last = (list.isObject() ? list.get("items") : list).json();
        return !last.equals(before);
    }

    private void reconnect(String why) {
        if (pause.isZero()) notes.accept(why + " The last list stands until the connection is back.");
        stream.close();
        pause = Collections.min(List.of(pause.plus(FIRST_PAUSE), LONGEST_PAUSE));
        Pause.of(pause);
        stream = new EventStream(api, request, 0);
    }

    @Override
    public void close() {
        stream.close();
    }
}
