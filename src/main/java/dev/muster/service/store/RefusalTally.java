package dev.muster.service.store;

import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns any number of refusals into few records. Within a period, each source gets so many records of its own, and the rest
 * are only counted. One source cannot use up the allowance of the others, nor can strangers use up that of valid tokens.
 */
final class RefusalTally {
    static final int OF_A_SOURCE = 60;
    static final int OF_STRANGERS = 300;
    static final int OF_TOKENS = 300;
    /** Beyond so many sums, a refusal is counted without its source. */
    static final int SUMS = 100;
    /** While the database is away. */
    private static final int MOST_WAITING = 5000;

    private record Source(@Nullable String actor, @Nullable String address) {
        static final Source UNTOLD = new Source(null, null);
    }

    private record Sort(
            Source source, Origin.Way way, @Nullable ErrorCode code) {}

    private final Map<Source, Integer> used = new HashMap<>();
    private final Map<Sort, AuditRecord> sums = new LinkedHashMap<>();
    private final List<AuditRecord> waiting = new ArrayList<>();
    private int ofStrangers;
    private int ofTokens;

    void add(AuditRecord refusal) {
        var source = new Source(refusal.actor(), refusal.address());
        boolean stranger = refusal.actor() == null;
        if (used.getOrDefault(source, 0) >= OF_A_SOURCE
                || (stranger ? ofStrangers >= OF_STRANGERS : ofTokens >= OF_TOKENS)
                || waiting.size() >= MOST_WAITING) {
            count(refusal);
            return;
        }
        used.merge(source, 1, Integer::sum);
        if (stranger) ofStrangers++;
        else ofTokens++;
        waiting.add(refusal);
    }

    /** Makes records of what has only been counted. */
    void sumUp() {
        if (waiting.size() >= MOST_WAITING) return;
        waiting.addAll(sums.values());
        sums.clear();
    }

    void nextPeriod() {
        sumUp();
        used.clear();
        ofStrangers = 0;
        ofTokens = 0;
    }

    /** Oldest first. They wait until they are {@link #stored}. */
    List<AuditRecord> waiting() {
        return List.copyOf(waiting);
    }

    void stored(int oldest) {
        waiting.subList(0, oldest).clear();
    }

    private void count(AuditRecord refusal) {
        var sort = new Sort(new Source(refusal.actor(), refusal.address()), refusal.way(), refusal.code());
        if (sums.size() >= SUMS && !sums.containsKey(sort))
            sort = new Sort(Source.UNTOLD, refusal.way(), refusal.code());
        Source source = sort.source();
        sums.merge(
                sort,
                new AuditRecord(
                        refusal.time(),
                        source.actor(),
                        refusal.way(),
                        source.address(),
                        null,
                        null,
                        null,
                        null,
                        refusal.outcome(),
                        refusal.code(),
                        1),
                (sum, one) -> sum.times(sum.count() + 1));
    }
}
