package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Parallel;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.EventFilter;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds rollbacks among a workload's events. One can be over in an instant, and then its status shows nothing of it. */
public final class Rollbacks {
    private static final int EVENTS = 100;
    private static final String UNDONE = Spelling.of(EventType.ROLLOUT_UNDONE);
    private static final Set<String> CHANGES =
            Set.of(UNDONE, Spelling.of(EventType.WORKLOAD_CREATED), Spelling.of(EventType.WORKLOAD_CHANGED));

    private Rollbacks() {}

    /** A workload that is ready again on its old version has not taken the change that was waited for. */
    public static void requireNone(Api api, List<Target> changed) {
        Parallel.each(
                changed.stream()
                        .filter(target -> target.kind() == Kind.WORKLOAD)
                        .toList(),
                workload -> latest(api, workload),
                (workload, event) -> {
                    if (event.isPresent()) throw failure(workload, event.get());
                });
    }

    /** Its event, if the workload's latest change is a rollback. */
    static Optional<Document> latest(Api api, Target workload) {
        return api.read(EventFilter.about(workload).request("/events").with("limit", EVENTS)).list("items").stream()
                .filter(event -> CHANGES.contains(event.text("type")))
                .reduce((earlier, later) -> later)
                .filter(event -> event.text("type").equals(UNDONE));
    }

    static boolean isAutomatic(Document event) {
        return event.text("actor").equals(Event.MUSTER);
    }

    static Failure failure(Target workload, Document event) {
        return new Failure(
                "The rollout of %s %s. %s"
                        .formatted(
                                workload,
                                isAutomatic(event)
                                        ? "stalled, and was rolled back"
                                        : "was undone by " + event.text("actor"),
                                event.text("message")),
                "See what happened with `muster get events -n %s --workload %s`."
                        .formatted(workload.namespace(), workload.name()));
    }
}
