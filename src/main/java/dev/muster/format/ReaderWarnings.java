package dev.muster.format;

import dev.muster.core.Reply;
import dev.muster.model.Applied;
import dev.muster.model.Plan;
import java.util.List;
import java.util.stream.Stream;

/** Puts what the reader of a body warned of before the controller's own warnings. */
public final class ReaderWarnings {
    private ReaderWarnings() {}

    public static Applied join(List<String> warnings, Applied applied) {
        return new Applied(applied.items(), applied.leftovers(), both(warnings, applied.warnings()));
    }

    public static Plan join(List<String> warnings, Plan plan) {
        return new Plan(
                plan.items(),
                plan.leftovers(),
                plan.starts(),
                plan.stops(),
                plan.waiting(),
                both(warnings, plan.warnings()));
    }

    public static Reply join(List<String> warnings, Reply reply) {
        return new Reply(
                reply.effect(),
                reply.resource(),
                both(warnings, reply.warnings()).stream().distinct().toList());
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
