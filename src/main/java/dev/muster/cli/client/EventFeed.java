package dev.muster.cli.client;

import dev.muster.model.ErrorCode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The live events after a revision, each once and in order, over as many connections as it takes. */
public final class EventFeed implements AutoCloseable {
    /** A connection that died without a word is found only by making a new one. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(10);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    private final Api api;
    private final Request request;
    private final Consumer<String> notes;
    private EventStream stream;
    private boolean everAccepted;
    private Duration outage = Duration.ZERO;

    public EventFeed(Api api, Request request, long after, Consumer<String> notes) {
        this.api = api;
        this.request = request;
        this.notes = notes;
        this.stream = new EventStream(api, request, after);
    }

    /** Empty when no event came in time, or the connection had to be made again. */
    public Optional<Document> next(Duration patience) {
        try {
            Optional<Document> event = stream.next(patience).filter(document -> document.has("revision"));
            noteAcceptance();
            if (stream.silence().compareTo(LONGEST_SILENCE) > 0) reconnect(stream.position());
            return event;
        } catch (Failure lost) {
            noteAcceptance();
            recover(lost);
            return Optional.empty();
        }
    }

    private void noteAcceptance() {
        if (!stream.wasAccepted()) return;
        if (!outage.isZero()) notes.accept("Connected again.");
        everAccepted = true;
        outage = Duration.ZERO;
    }

    private void recover(Failure lost) {
        if (everAccepted && lost.is(ErrorCode.REVISION_GONE)) {
            notes.accept("warning: Events after revision " + stream.position()
                    + " are no longer kept, so some may have been missed.");
            reconnect(api.revision());
            return;
        }
        if (!lost.isPassing() || outage.compareTo(LONGEST_OUTAGE) > 0) throw lost;
        if (outage.isZero())
            notes.accept("The connection was lost; going on after revision " + stream.position() + " once it is back.");
        Duration pause = Collections.min(List.of(outage.plus(FIRST_PAUSE), LONGEST_PAUSE));
        Pause.of(pause);
        outage = outage.plus(pause);
        reconnect(stream.position());
    }

    private void reconnect(long after) {
        stream.close();
        stream = new EventStream(api, request, after);
    }

    @Override
    public void close() {
        stream.close();
    }
}
