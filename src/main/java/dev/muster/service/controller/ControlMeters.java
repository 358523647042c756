package dev.muster.service.controller;

import dev.muster.bus.meter.Counts;
import dev.muster.bus.meter.Durations;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import dev.muster.core.Writes;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.model.Instance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the controller has done, over all its terms. Each {@code began} is a value of {@link System#nanoTime}. */
final class ControlMeters {
    private enum Result {
        OFFERS,
        OUT_OF_STEP,
        FAILED,
        UNREACHABLE
    }

    private final Durations commits = new Durations();
    private final Durations rounds = new Durations();
    private final Counts<Result> answers = new Counts<>(Result.class);
    private double loads;
    private double failedCommits;
    private double resources;
    private double events;
    private double demands;
    private double placed;

    void loaded() {
        loads++;
    }

    void committed(Writes writes, long began) {
        commits.since(began);
        resources += writes.saved().size() + writes.removed().size();
        events += writes.events().size();
        for (Writes.Saved saved : writes.saved()) {
            if (saved.resource() instanceof Instance instance
                    && (saved.stored() == null || !saved.stored().uid().equals(instance.uid()))) placed++;
        }
    }

    void commitFailed() {
        failedCommits++;
    }

    /** All schedulers of a round get the same questions. */
    void answered(List<Inquiry> inquiries, List<Answer> round, long began) {
        rounds.since(began);
        demands += inquiries.get(0).questions().size();
        round.forEach(answer -> answers.add(resultOf(answer)));
    }

    /** Without a term nothing waits here, so a standby shows zeros. */
    void sample(@Nullable Term term, List<Sample> samples) {
        samples.addAll(answers.as(Meter.PLACEMENT_ANSWERS));
        samples.addAll(List.of(
                Meter.CONTROLLER_ACTIVE.at(term != null),
                Meter.CONTROLLER_LOADS.at(loads),
                commits.as(Meter.COMMIT_SECONDS),
                Meter.COMMIT_FAILURES.at(failedCommits),
                Meter.COMMIT_RESOURCES.at(resources),
                Meter.COMMIT_EVENTS.at(events),
                rounds.as(Meter.PLACEMENT_ROUND_SECONDS),
                Meter.PLACEMENT_DEMANDS.at(demands),
                Meter.PLACEMENT_INSTANCES.at(placed),
                Meter.PLACEMENT_WAITING_WORKLOADS.at(
                        term == null ? 0 : term.controller().workloadsWithoutPlace()),
                Meter.QUEUE_DEPTH.at(term == null ? 0 : term.controller().workloadsToPlace(), "placements"),
                Meter.QUEUE_DEPTH.at(term == null ? 0 : term.waitingWrites(), "writes")));
    }

    private static Result resultOf(Answer answer) {
        if (answer instanceof Answer.Offers) return Result.OFFERS;
        if (answer instanceof Answer.OutOfStep) return Result.OUT_OF_STEP;
        return answer instanceof Answer.Failed ? Result.FAILED : Result.UNREACHABLE;
    }
}
