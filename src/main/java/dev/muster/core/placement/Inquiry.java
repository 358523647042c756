package dev.muster.core.placement;

import dev.muster.model.HostPort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message to a scheduler: its pool's changes, then many demands. Sequence 0 replaces the whole pool; each later
 * message has the next number.
 *
 * @param address where the scheduler is, if it is another process
 */
public record Inquiry(
        String scheduler,
        @Nullable HostPort address,
        long sequence,
        List<Site> changed,
        List<String> removed,
        List<Question> questions) {
    /**
     * A demand, and how far to look. An ordinary answer has just enough candidates, and leaves out the room that was
     * offered to earlier questions of the message. An exhaustive one has every cluster with room, and says why the others
     * are out. Only that can ground a refusal.
     */
    public record Question(Demand demand, boolean exhaustive) {}
}
