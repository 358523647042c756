package dev.muster.service.collector;

import dev.muster.bus.meter.Counts;
import dev.muster.bus.meter.Durations;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import dev.muster.model.Probe;
import java.util.List;

/** How the polls have ended. */
final class PollMeters {
    private enum Result {
        HEALTHY,
        DOWN,
        STARTING,
        UNWATCHABLE,
        FAILED,
        TIMEOUT
    }

    private final Counts<Result> results = new Counts<>(Result.class);
    private final Durations answers = new Durations();

    void answered(Probe probe, long beganNanos) {
        answers.since(beganNanos);
        results.add(resultOf(probe));
    }

    void failed() {
        results.add(Result.FAILED);
    }

    void timedOut() {
        results.add(Result.TIMEOUT);
    }

    void sample(List<Sample> samples) {
        samples.addAll(results.as(Meter.POLLS));
        samples.add(answers.as(Meter.POLL_SECONDS));
    }

    private static Result resultOf(Probe probe) {
        if (probe instanceof Probe.Healthy) return Result.HEALTHY;
        if (probe instanceof Probe.Down) return Result.DOWN;
        return probe instanceof Probe.Starting ? Result.STARTING : Result.UNWATCHABLE;
    }
}
