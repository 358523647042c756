package dev.muster.core.provisioning;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one machine or address beyond the latest listing: the call in flight, doubts, and failures. */
final class Lot {
    static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final int MOST_DELETED = 8;

    final String uid;
    boolean wanted = true;
    /** Whether it has been in service, so that it is never made again. */
    boolean made;
    /** Whether it is tried again after the cloud has refused it. */
    boolean persistent;
    /** Whether it goes though it was wanted. */
    boolean lost;
    /** The uid of the address that is to lead to this machine. */
    @Nullable
    String address;
    /** The id of the one that stays, if there are duplicates. */
    @Nullable
    String kept;

    /** The id of the last one whose failure was counted. */
    @Nullable
    String broken;

    @Nullable
    Task inFlight;
    /** Only a listing that began after this moment of the yard speaks for it. */
    long quietSince;
    /** Until then, it may exist though it is not listed. */
    Instant doubtUntil = Instant.MIN;

    /** Whether the next listing should have it, or may. */
    boolean expected;

    int attempt;
    String trouble = "";
    final Set<String> deleted = new HashSet<>();

    private final Map<Class<?>, Instant> notBefore = new HashMap<>();
    private int failures;

    Lot(String uid, long moment) {
        this.uid = uid;
        quietSince = moment;
    }

    void listedAs(String id) {
        kept = id;
        expected = true;
    }

    /** The wait counts from the first listing that lacks it, since time without listings proves nothing. */
    void missedUntil(Instant end) {
        if (expected) doubtUntil = end;
        expected = false;
    }

    /** It was listed, and is going, so its absence will be true. */
    void forget(String id) {
        if (deleted.size() > MOST_DELETED) deleted.clear();
        deleted.add(id);
        if (kept != null && !id.equals(kept)) return;
        doubtUntil = Instant.MIN;
        expected = false;
    }

    boolean isInDoubt(Instant now) {
        return now.isBefore(doubtUntil);
    }

    boolean mayTry(Task task, Instant now) {
        return !now.isBefore(notBefore.getOrDefault(task.getClass(), Instant.MIN));
    }

    /** A cloud may go on showing the old state, which must not bring the same call at once. */
    void succeeded(Task task, Instant now) {
        notBefore.put(task.getClass(), now.plus(FIRST_PAUSE));
    }

    void failed(Class<? extends Task> sort, String message, Instant now) {
        Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(failures++, 10));
        notBefore.put(sort, now.plus(pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE));
        trouble = message;
    }

    void recovered() {
        failures = 0;
        trouble = "";
    }
}
