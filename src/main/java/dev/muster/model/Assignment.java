package dev.muster.model;

/** All that a cluster needs to start an instance. The instance's uid is the idempotency key. */
public record Assignment(
        Berth berth,
        String workload,
        int index,
        Run run,
        @Default("{}") Resources resources) {}
