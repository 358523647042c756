package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster shows of one instance; also the body of a report over REST.
 *
 * @param uid the instance's; a report over REST may leave it out, because the name is in the path
 * @param phase {@code Starting} also while a crashed instance waits for its restart; {@code Stopped},
 *     {@code Succeeded} and {@code Failed} promise that it no longer runs and will not be started again
 * @param crashes starts in a row that ended in a crash; back at 0 once it has stayed up
 */
public record Sighting(
        @Default("") String uid,
        InstancePhase phase,
        boolean ready,
        List<Endpoint> endpoints,
        @Nullable Integer exitCode,
        @Default("0") int restarts,
        @Default("0") int crashes,
        @Default("") String message) {
    private static final int LONGEST_MESSAGE = 1000;

    public Sighting {
        Require.that(
                phase != InstancePhase.HELD && phase != InstancePhase.SCHEDULED && phase != InstancePhase.LOST,
                "phase",
                "must be Starting, Running, Stopping, Stopped, Succeeded or Failed");
        Require.between("restarts", restarts, 0, Integer.MAX_VALUE);
        Require.between("crashes", crashes, 0, Integer.MAX_VALUE);
        endpoints = List.copyOf(endpoints);
        if (message.length() > LONGEST_MESSAGE) message = message.substring(0, LONGEST_MESSAGE) + "...";
    }

    public static Sighting of(String uid, InstancePhase phase, boolean ready) {
        return new Sighting(uid, phase, ready, List.of(), null, 0, 0, "");
    }

    /** Whether it was started at all. A job that a cluster turns away has not used up a try. */
    public boolean hasRun() {
        return phase == InstancePhase.SUCCEEDED || exitCode != null || crashes > 0;
    }
}
