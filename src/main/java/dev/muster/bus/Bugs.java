package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Problem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a client is told of a fault of Muster's own. The cause goes only to the log. */
public final class Bugs {
    private static final Logger LOG = LoggerFactory.getLogger(Bugs.class);

    private Bugs() {}

    public static Problem report(String work, @Nullable Throwable cause) {
        LOG.error("{} failed", work, cause);
        return new Problem(
                ErrorCode.INTERNAL,
                "Muster failed at this request, through a fault of its own.",
                "Report it, with the error in the server's log.");
    }
}
