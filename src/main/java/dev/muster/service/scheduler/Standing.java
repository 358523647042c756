package dev.muster.service.scheduler;

import dev.muster.model.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a scheduler in another process should have a pool. Every pool waits for a call that hangs, so each such call
 * keeps the scheduler out for twice as long as the one before, however well it answers probes.
 */
final class Standing {
    static final Duration FIRST_BAR = Duration.ofSeconds(10);
    static final Duration LONGEST_BAR = Duration.ofMinutes(10);

    /** After a bar has been over for this long, the next is a first one again. */
    static final Duration FORGIVEN_AFTER = Duration.ofMinutes(30);

    private static final int MISSES = 2;

    private int misses;
    private Duration bar = Duration.ZERO;
    private Instant barredUntil = Instant.MIN;
    private String offence = "";

    /** What to tell the controller. With no error, the scheduler answers. */
    record Verdict(@Nullable String error) {}

    /** Takes a probe's error, if it had one. Empty while it is too early to say. */
    Optional<Verdict> probed(@Nullable String error, Instant now) {
        misses = error == null ? 0 : Math.min(MISSES, misses + 1);
        if (misses == MISSES) return Optional.of(new Verdict(error));
        return barred(now)
                .map(Verdict::new)
                .or(() -> error == null ? Optional.of(new Verdict(null)) : Optional.empty());
    }

    /** A call for places got no answer in time. Gives the reason to show. */
    String hung(String error, Instant now) {
        bar = now.isAfter(barredUntil.plus(FORGIVEN_AFTER))
                ? FIRST_BAR
                : Collections.min(List.of(bar.multipliedBy(2), LONGEST_BAR));
        barredUntil = now.plus(bar);
        offence = "%s, so it is kept out for %s.".formatted(error, Spelling.of(bar));
        return offence;
    }

    /** Why it is kept out, if it is. */
    Optional<String> barred(Instant now) {
        return now.isBefore(barredUntil) ? Optional.of(offence) : Optional.empty();
    }
}
