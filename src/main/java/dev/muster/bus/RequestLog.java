package dev.muster.bus;

import dev.muster.model.Origin;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** A line for each request that one port has answered. It never holds a header, a query or a body. For one event loop. */
public final class RequestLog {
    private static final Logger LOG = LoggerFactory.getLogger(RequestLog.class);
    private static final int MOST_FAILURES_A_SECOND = 20;

    private final String way;
    private long second;
    private int failures;

    /**
     * One request.
     *
     * @param operation one of Muster's own names, never a client's text
     * @param status of HTTP; for gRPC, its own code
     * @param failed through the server's trouble, and not the client's
     * @param began a value of {@link System#nanoTime}
     */
    public record Entry(
            RequestId id,
            String operation,
            Principal caller,
            int status,
            boolean failed,
            @Nullable Problem problem,
            long began) {}

    public RequestLog(Origin.Way way) {
        this.way = Spelling.of(way);
    }

    public void answered(Entry entry) {
        if (!LOG.isInfoEnabled() && !(entry.failed() && mayReportFailure())) return;
        double millis = Math.round((System.nanoTime() - entry.began()) / 1e4) / 100.0;
        LoggingEventBuilder fields = LOG.atLevel(entry.failed() ? Level.WARN : Level.INFO)
                .addKeyValue("way", way)
                .addKeyValue("operation", entry.operation())
                .addKeyValue("caller", entry.caller().name())
                .addKeyValue("status", entry.status())
                .addKeyValue("millis", millis);
        Problem problem = entry.problem();
        LoggingEventBuilder line = problem == null ? fields : fields.addKeyValue("code", Spelling.of(problem.code()));
        // The words of a refusal may repeat what the client sent.
        String why = problem == null
                ? ""
                : ", " + Spelling.of(problem.code()) + (entry.failed() ? ": " + problem.detail() : "");
        entry.id()
                .log(() -> line.log(
                        "{} {} of {}: {} after {} ms{}",
                        way,
                        entry.operation(),
                        entry.caller().name(),
                        entry.status(),
                        millis,
                        why));
    }

    /** While the database is away, every request fails. */
    private boolean mayReportFailure() {
        long now = System.nanoTime() / 1_000_000_000;
        if (now != second) failures = 0;
        second = now;
        return ++failures <= MOST_FAILURES_A_SECOND;
    }
}
