package dev.muster.model;

import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which completions of a job are over. This, and not the finished instances, is what keeps one from running again.
 *
 * @param succeededIndexes ranges, such as {@code 0-3,7}
 * @param failedIndexes those that have no retry left
 * @param failures by index, how many instances failed of each completion that is to be tried again
 * @param result set once nothing is left to run
 */
public record JobStatus(
        Instant startedAt,
        @Default("") String succeededIndexes,
        @Default("") String failedIndexes,
        Map<String, Integer> failures,
        boolean deadlineExceeded,
        @Nullable Result result) {
    @Capitalized
    public enum Result {
        SUCCEEDED,
        FAILED
    }

    public JobStatus {
        failures = Map.copyOf(failures);
    }

    public static JobStatus begun(Instant now) {
        return new JobStatus(now, "", "", Map.of(), false, null);
    }

    @Derived
    public int succeeded() {
        return IndexRanges.parse(succeededIndexes).cardinality();
    }

    @Derived
    public int failed() {
        return IndexRanges.parse(failedIndexes).cardinality();
    }

    public int failedBelow(int completions) {
        return IndexRanges.parse(failedIndexes).get(0, completions).cardinality();
    }

    /** The indexes that do not run again. */
    public BitSet over() {
        BitSet over = IndexRanges.parse(succeededIndexes);
        over.or(IndexRanges.parse(failedIndexes));
        return over;
    }

    public JobStatus withSuccess(int index) {
        return new JobStatus(
                startedAt,
                IndexRanges.with(succeededIndexes, index, true),
                IndexRanges.with(failedIndexes, index, false),
                counted(index, 0),
                deadlineExceeded,
                result);
    }

    /** One more instance of that completion failed. */
    public JobStatus withFailure(int index, int retries) {
        if (over().get(index)) return this;
        int count = failures.getOrDefault(Integer.toString(index), 0) + 1;
        boolean spent = count > retries;
        return new JobStatus(
                startedAt,
                succeededIndexes,
                IndexRanges.with(failedIndexes, index, spent),
                counted(index, spent ? 0 : count),
                deadlineExceeded,
                result);
    }

    public JobStatus pastDeadline() {
        return new JobStatus(startedAt, succeededIndexes, failedIndexes, failures, true, result);
    }

    public JobStatus withResult(@Nullable Result value) {
        return new JobStatus(startedAt, succeededIndexes, failedIndexes, failures, deadlineExceeded, value);
    }

    /** What failed gets another chance, under a fresh deadline. */
    public JobStatus forgiven(Instant now) {
        return new JobStatus(now, succeededIndexes, "", Map.of(), false, null);
    }

    private Map<String, Integer> counted(int index, int count) {
        var counts = new HashMap<>(failures);
        if (count == 0) counts.remove(Integer.toString(index));
        else counts.put(Integer.toString(index), count);
        return counts;
    }
}
