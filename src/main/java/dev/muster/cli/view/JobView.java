package dev.muster.cli.view;

import dev.muster.cli.client.Document;

/** A workload that runs to completion. */
public final class JobView {
    private JobView() {}

    public static boolean isJob(Document workload) {
        return workload.has("status.job");
    }

    /** {@code 3 of 10 succeeded, 1 failed, 2 running}. */
    public static String standing(Document job) {
        long failed = job.number("status.job.failed");
        long running = job.number("status.running");
        return "%d of %d succeeded".formatted(job.number("status.job.succeeded"), job.number("spec.replicas"))
                + (failed == 0 ? "" : ", " + failed + " failed")
                + (running == 0 ? "" : ", " + running + " running");
    }

    /** For a table; empty for a workload that is no job. */
    static String brief(Document workload) {
        return isJob(workload) ? workload.number("status.job.succeeded") + "/" + workload.number("spec.replicas") : "";
    }
}
