package dev.muster.bus;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Ties a reply to the log lines of its request. Its text is safe in any header and any line. */
public record RequestId(String text) {
    /** Of HTTP and of gRPC. */
    public static final String HEADER = "x-request-id";

    /** In a line of the log, and among the headers of a frame of the bridge. */
    public static final String FIELD = "requestId";

    private static final Pattern WELL_FORMED = Pattern.compile("[A-Za-z0-9._:+/=-]{1,128}");

    /** The client's own if that is well formed, else a new one. A proxy's odd header is no reason to refuse a request. */
    public static RequestId of(@Nullable String given) {
        return new RequestId(
                given != null && WELL_FORMED.matcher(given).matches()
                        ? given
                        : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    }

    /** What this thread logs during the work has the id. An event loop serves many requests, so it is not kept any longer. */
    public <T> T during(Supplier<T> work) {
        MDC.put(FIELD, text);
        try {
            return work.get();
        } finally {
            MDC.remove(FIELD);
        }
    }

    public void log(Runnable logging) {
        var unused = during(() -> {
            logging.run();
            return Empty.VALUE;
        });
    }
}
