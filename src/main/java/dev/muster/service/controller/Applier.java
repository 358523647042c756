package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.core.ApplyOrder;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.model.Applied;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Delivery;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Plan;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One apply: checks every document, then puts them kind by kind, and lets new clusters turn ready before placing on them. */
final class Applier {
    private static final int WINDOW = 1000;
    private static final int MOST_ERRORS = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long LOOK_EVERY_MILLIS = 10;

    /** The collector polls a changed cluster at once, and reports its room only if that differs. */
    private static final long POLL_MILLIS = 300;

    private final Vertx vertx;
    private final Term term;
    private final ControllerBus.Apply apply;
    private final SortedMap<Integer, Applied.Item> items = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();
    private @Nullable Problem interruption;

    Applier(Vertx vertx, Term term, ControllerBus.Apply apply) {
        this.vertx = vertx;
        this.term = term;
        this.apply = apply;
    }

    Future<Outcome<Plan>> plan() {
        return check().<Future<Outcome<Plan>>>map(invalid -> Future.succeededFuture(new Outcome.Refused<>(invalid)))
                .orElseGet(() -> term.studio().plan(apply.manifests()));
    }

    Future<Outcome<Applied>> run() {
        if (apply.terms().dryRun())
            return plan().map(planned -> planned.then(plan -> new Outcome.Ok<>(asApplied(plan))));
        Optional<Problem> invalid = check();
        if (invalid.isPresent()) return Future.succeededFuture(new Outcome.Refused<>(invalid.get()));
        List<Resource> resources =
                apply.manifests().stream().map(Manifest::resource).toList();
        Future<Void> done = Future.succeededFuture();
        Kind previous = null;
        for (List<Integer> stage : ApplyOrder.stages(resources)) {
            Kind kind = resources.get(stage.get(0)).kind();
            if (kind == Kind.WORKLOAD && previous == Kind.CLUSTER) done = done.compose(before -> awaitClusters());
            previous = kind;
            for (int from = 0; from < stage.size(); from += WINDOW) {
                List<Integer> window = stage.subList(from, Math.min(stage.size(), from + WINDOW));
                done = done.compose(before -> interruption != null
                        ? Future.succeededFuture()
                        : Future.all(window.stream().map(this::put).toList()).mapEmpty());
            }
        }
        return done.map(all -> interruption != null
                ? new Outcome.Refused<>(interruption)
                : new Outcome.Ok<>(new Applied(List.copyOf(items.values()), warnings)));
    }

    private static Applied asApplied(Plan plan) {
        return new Applied(
                plan.items().stream()
                        .map(item -> new Applied.Item(
                                item.kind(),
                                item.namespace(),
                                item.name(),
                                item.result(),
                                item.warnings(),
                                item.problem()))
                        .toList(),
                plan.warnings());
    }

    private Optional<Problem> check() {
        var errors = new ArrayList<Problem.FieldError>();
        var remedies = new LinkedHashSet<String>();
        for (Manifest manifest : apply.manifests()) {
            Resource resource = manifest.resource();
            Problem problem = errors.size() < MOST_ERRORS
                    ? term.controller().check(resource).orElse(null)
                    : null;
            if (problem == null) continue;
            remedies.add(problem.remedy());
            String subject = " (in %s %s)".formatted(Spelling.of(resource.kind()), resource.key());
            problem.errors()
                    .forEach(error -> errors.add(new Problem.FieldError(error.path(), error.message() + subject)));
            if (problem.errors().isEmpty())
                errors.add(new Problem.FieldError("kind", "cannot be applied: " + problem.detail()));
        }
        if (errors.isEmpty()) return Optional.empty();
        String detail = "Nothing was stored, because %s %s."
                .formatted(errors.get(0).path(), errors.get(0).message());
        return Optional.of(new Problem(ErrorCode.INVALID, detail, String.join(" ", remedies), errors));
    }

    private Future<Outcome<Reply>> put(int position) {
        Manifest manifest = apply.manifests().get(position);
        ControllerBus.Idempotency whole = apply.idempotency();
        ControllerBus.Idempotency part = whole == null
                ? null
                : new ControllerBus.Idempotency(
                        position == 0 ? whole.key() : position + " of " + whole.key(), whole.fingerprint());
        return term.writer()
                .write(new ControllerBus.Write(new Command.Put(manifest.resource(), false), apply.terms(), part))
                .andThen(result -> {
                    items.put(position, item(manifest, result.result()));
                    if (result.result() instanceof Outcome.Refused<Reply> refused)
                        noteTrouble(manifest.resource(), refused.problem());
                });
    }

    static Applied.Item item(Manifest manifest, Outcome<Reply> outcome) {
        Applied.Result result = outcome.fold(
                reply -> switch (reply.effect()) {
                    case CREATED -> Applied.Result.CREATED;
                    case UNCHANGED -> Applied.Result.UNCHANGED;
                    default -> Applied.Result.CHANGED;
                },
                problem -> Applied.Result.REFUSED);
        List<String> more = outcome.<List<String>>fold(Reply::warnings, problem -> List.of());
        Metadata metadata = manifest.resource().metadata();
        return new Applied.Item(
                manifest.resource().kind(),
                metadata.namespace(),
                metadata.name(),
                result,
                Stream.concat(manifest.warnings().stream(), more.stream()).toList(),
                outcome instanceof Outcome.Refused<Reply> refused ? refused.problem() : null);
    }

    /** Trouble that is not about the document ends the apply, so that the client knows to send it again. */
    private void noteTrouble(Resource resource, Problem problem) {
        switch (problem.code()) {
            case IDEMPOTENCY_KEY_REUSED -> interruption = problem;
            case UNAVAILABLE, OUTCOME_UNKNOWN, OVERLOADED ->
                interruption = Troubles.outcomeUnknown("The apply was cut short at %s %s: %s"
                        .formatted(Spelling.of(resource.kind()), resource.key(), problem.detail()));
            default -> {}
        }
    }

    private Future<Void> awaitClusters() {
        List<Applied.Item> written = items.values().stream()
                .filter(item -> item.kind() == Kind.CLUSTER
                        && (item.result() == Applied.Result.CREATED || item.result() == Applied.Result.CHANGED))
                .toList();
        if (written.isEmpty() || interruption != null) return Future.succeededFuture();
        Deque<Key> pending = written.stream()
                .map(item -> new Key(item.namespace(), item.name()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Instant deadline = Term.now().plus(PATIENCE);
        Promise<Void> settled = Promise.promise();
        vertx.setPeriodic(LOOK_EVERY_MILLIS, timer -> {
            while (!pending.isEmpty() && !isPending(pending.element())) pending.remove();
            if (!pending.isEmpty() && Term.now().isBefore(deadline)) return;
            if (!pending.isEmpty())
                warnings.add("Cluster %s was not Ready after %s, so workloads were placed without it."
                        .formatted(pending.element(), Spelling.of(PATIENCE)));
            vertx.cancelTimer(timer);
            settled.complete();
        });
        boolean changed = written.stream().anyMatch(item -> item.result() == Applied.Result.CHANGED);
        return changed ? settled.future().compose(delivered -> vertx.timer(POLL_MILLIS)) : settled.future();
    }

    private boolean isPending(Key key) {
        return term.controller()
                .find(Kind.CLUSTER, key)
                .map(found -> ((Cluster) found).status())
                .filter(status -> status.phase() == ClusterPhase.PENDING
                        || status.delivery().state() == Delivery.State.SENDING)
                .isPresent();
    }
}
