package dev.muster.service.dispatcher;

import dev.muster.model.Ref;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs failed calls, a few a second, because one fault can fail the calls to thousands of clusters at once. */
final class FailureLog {
    private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);
    private static final int MOST_LINES_A_SECOND = 5;

    private long second = -1;
    private int failures;

    void note(Ref cluster, String reason, Instant now) {
        if (now.getEpochSecond() != second) failures = 0;
        second = now.getEpochSecond();
        failures++;
        if (failures <= MOST_LINES_A_SECOND) {
            LOG.info("A call to cluster {} failed, and will be repeated: {}", cluster.key(), reason);
        } else if (failures == MOST_LINES_A_SECOND + 1) {
            LOG.info("Calls to more clusters failed in this second, and will be repeated too");
        }
    }
}
