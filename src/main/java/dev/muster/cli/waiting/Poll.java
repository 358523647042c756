package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Pause;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.model.ErrorCode;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at something again and again until it is over. It outlasts a restart of the server. */
final class Poll {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(25);
    private static final Duration USUAL_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_READ = Duration.ofSeconds(10);
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(10);

    private final Api api;
    private final @Nullable Duration timeout;
    private final Consumer<String> progress;
    private final long startNanos = System.nanoTime();

    Poll(Api api, @Nullable Duration timeout, Consumer<String> progress) {
        this.api = api;
        this.timeout = timeout;
        this.progress = progress;
    }

    /**
     * Returns once a look gives nothing.
     *
     * @param look gives how far it is, while it is not over
     * @param particulars what to add to the last look at the timeout
     */
    void until(Supplier<Optional<String>> look, Supplier<List<String>> particulars, Supplier<String> remedy) {
        Duration answered = Duration.ZERO;
        while (true) {
            String state;
            try {
                Optional<String> unfinished = look.get();
                if (unfinished.isEmpty()) return;
                state = unfinished.get();
                answered = elapsed();
            } catch (Failure failure) {
                if (!failure.isPassing() || elapsed().minus(answered).compareTo(LONGEST_OUTAGE) > 0) throw failure;
                state = failure.detail();
            }
            if (timeout != null && elapsed().compareTo(timeout) >= 0) {
                throw new Failure(
                        "Gave up waiting after " + Spelling.of(timeout) + ".",
                        Stream.concat(Stream.of(state), particulars.get().stream())
                                .toList(),
                        remedy.get());
            }
            progress.accept(state);
            Pause.of(pauseAfter(elapsed()));
        }
    }

    /** Short at first, so that what is over in a moment is seen to be. */
    static Duration pauseAfter(Duration waited) {
        return Collections.min(List.of(SHORTEST_PAUSE.plus(waited.dividedBy(5)), USUAL_PAUSE));
    }

    /** One attempt: the next look is the retry. */
    Document read(Request request) {
        return api.readOnce(request.within(LONGEST_READ));
    }

    /** Empty once the resource with this uid is gone, even if another has its name. */
    Optional<Document> find(Target target, String uid) {
        return find(target).filter(found -> found.text("metadata.uid").equals(uid));
    }

    Optional<Document> find(Target target) {
        try {
            return Optional.of(read(Request.get(target.path())));
        } catch (Failure failure) {
            if (!failure.is(ErrorCode.NOT_FOUND)) throw failure;
            return Optional.empty();
        }
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
