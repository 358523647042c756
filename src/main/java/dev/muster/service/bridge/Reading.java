package dev.muster.service.bridge;

import dev.muster.bus.Asker;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.EventFilter;
import dev.muster.bus.StoreBus;
import dev.muster.format.Selectors;
import dev.muster.model.ClusterPhase;
import dev.muster.model.InstancePhase;
import dev.muster.model.Kind;
import dev.muster.model.LabelTest;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Purview;
import dev.muster.model.Spelling;
import dev.muster.model.WorkloadPhase;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Arrays;
import java.util.List;

/** The operations that change nothing, and answer once. */
record Reading(Vertx vertx, Asker asker) {
    Future<Outcome<Answer>> get(Call call, Kind kind) {
        return call.withOnly(
                Headers.Subject.class,
                subject -> asker.read("store", StoreBus.GET, new StoreBus.Lookup(kind, subject.key(), call.purview()))
                        .compose(found -> Call.then(found, Call::answer)));
    }

    Future<Outcome<Answer>> list(Call call, Kind kind) {
        return call.withOnly(
                Headers.Listing.class,
                listing -> Call.then(
                        query(kind, listing, call.purview()),
                        query -> show(asker.read("store", StoreBus.LIST, query))));
    }

    Future<Outcome<Answer>> events(Call call) {
        return call.withOnly(Headers.History.class, history -> {
            var filter = new EventFilter(history.kind(), history.namespace(), history.name(), call.purview());
            return show(asker.read("store", StoreBus.EVENTS, filter.page(history.after(), history.limit())));
        });
    }

    Future<Outcome<Answer>> explain(Call call, Kind kind) {
        return call.withOnly(
                Headers.Subject.class,
                subject -> show(asker.read(
                        "controller", ControllerBus.EXPLAIN, new ControllerBus.Explain(kind, subject.key()))));
    }

    private static Outcome<StoreBus.ListQuery> query(Kind kind, Headers.Listing listing, Purview purview) {
        if (kind != Kind.INSTANCE && (listing.workload() != null || listing.cluster() != null))
            return invalid(listing.workload() != null ? "workload" : "cluster", "is taken only by a list of instances");
        List<String> phases = phasesOf(kind);
        String phase = phases.stream()
                .filter(each -> each.equalsIgnoreCase(listing.phase()))
                .findFirst()
                .orElse(null);
        if (listing.phase() != null && phase == null)
            return invalid("phase", "must be one of " + String.join(", ", phases));
        Outcome<List<LabelTest>> selector =
                listing.selector().isEmpty() ? new Outcome.Ok<>(List.of()) : Selectors.parse(listing.selector());
        return selector.then(tests -> new Outcome.Ok<>(new StoreBus.ListQuery(
                kind,
                listing.namespace(),
                tests,
                listing.workload(),
                listing.cluster(),
                phase,
                listing.limit(),
                listing.cursor().isEmpty() ? null : listing.cursor(),
                purview)));
    }

    private static List<String> phasesOf(Kind kind) {
        Enum<?>[] phases = switch (kind) {
            case CLUSTER -> ClusterPhase.values();
            case WORKLOAD -> WorkloadPhase.values();
            case INSTANCE -> InstancePhase.values();
            default -> throw new IllegalArgumentException(kind + " is not listed over the bridge");
        };
        return Arrays.stream(phases).map(Spelling::of).toList();
    }

    private static <T> Outcome<T> invalid(String header, String message) {
        return new Outcome.Refused<>(Problem.invalid("headers." + header, message, "Correct it and try again."));
    }

    private <T> Future<Outcome<Answer>> show(Future<Outcome<T>> asked) {
        return asked.compose(outcome -> Call.then(outcome, value -> Call.answerAtLength(vertx, value)));
    }
}
