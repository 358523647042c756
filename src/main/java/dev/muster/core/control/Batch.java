package dev.muster.core.control;

import dev.muster.core.Order;
import dev.muster.core.Reply;
import dev.muster.core.Writes;
import dev.muster.model.Outcome;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One transaction, and what may happen once it is committed. */
public record Batch(Writes writes, List<Response> responses, FollowUps followUps) {
    public record Response(long ticket, Outcome<Reply> reply) {}

    /**
     * All of these derive from stored state, so a restart derives them again.
     *
     * @param orders by the name of their dispatcher
     * @param schedulers all of them, when they have changed
     * @param afresh the dispatchers whose orders are all there are, and replace their earlier ones
     * @param rechecks clusters whose next poll must confirm or deny a report from outside, or from a collector's earlier life
     */
    public record FollowUps(
            List<Profile> profiles,
            Map<String, List<Order>> orders,
            Set<String> afresh,
            List<Ref> rechecks,
            @Nullable List<Scheduler> schedulers) {
        boolean isEmpty() {
            return profiles.isEmpty()
                    && orders.isEmpty()
                    && afresh.isEmpty()
                    && rechecks.isEmpty()
                    && schedulers == null;
        }
    }

    public boolean isEmpty() {
        return writes.isEmpty() && responses.isEmpty() && followUps.isEmpty();
    }
}
