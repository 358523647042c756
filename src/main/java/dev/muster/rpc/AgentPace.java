package dev.muster.rpc;

import java.time.Duration;

/** How agents and Muster keep a returning fleet from arriving all at once. */
public final class AgentPace {
    /** How many agents Muster lets join in a second. */
    public static final int JOINS_A_SECOND = 500;

    /** No word of a server keeps an agent away for longer. */
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private AgentPace() {}

    /** The time in which that many can join. */
    public static Duration spreadFor(int agents) {
        return Duration.ofMillis(agents * 1000L / JOINS_A_SECOND);
    }

    /**
     * Between half and all of a ceiling that doubles, and a part of the spread.
     *
     * @param chance from 0 to 1
     */
    public static Duration pause(int failures, Duration spread, double chance) {
        long ceiling = Math.min(FIRST_PAUSE.toMillis() << Math.min(failures, 20), LONGEST_PAUSE.toMillis());
        return Duration.ofMillis(Math.round(ceiling * (1 + chance) / 2 + spread.toMillis() * chance));
    }

    /** A time that a server asked for, within bounds. */
    public static Duration told(long millis) {
        return Duration.ofMillis(Math.max(0, Math.min(millis, LONGEST_WAIT.toMillis())));
    }
}
