package dev.muster.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a workload runs to completion.
 *
 * @param parallelism the most completions that run at a time; left out, all do
 * @param retries how often each may run again after it fails
 * @param deadline from the start of the job, after which what is left fails
 */
public record Job(
        @Nullable Integer parallelism,
        @Nullable Integer retries,
        @Nullable Duration deadline) {
    public static final Job STANDARD = new Job(null, null, null);

    private static final int RETRIES_ON_FAILURE = 3;

    public Job {
        if (parallelism != null) Require.between("parallelism", parallelism, 1, WorkloadSpec.MAX_REPLICAS);
        if (retries != null) Require.between("retries", retries, 0, 100);
        if (deadline != null) Require.atLeast("deadline", deadline, Duration.ofSeconds(1));
    }

    public int retriesWith(Run.Restart restart) {
        if (retries != null) return retries;
        return restart == Run.Restart.ON_FAILURE ? RETRIES_ON_FAILURE : 0;
    }
}
