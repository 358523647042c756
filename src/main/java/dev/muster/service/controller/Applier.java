package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.ApplyOrder;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.control.Prune;
import dev.muster.model.Applied;
import dev.muster.model.Leftover;
import dev.muster.model.Manifest;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Plan;
import dev.muster.model.Resource;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One apply: checks every document, puts them kind by kind, and prunes if all were taken. */
final class Applier {
    private final Vertx vertx;
    private final Term term;
    private final ControllerBus.Apply apply;
    private final List<Resource> resources;
    private final ApplyWrites writes;
    private final SortedMap<Integer, Applied.Item> items = new TreeMap<>();
    private final SortedMap<Integer, Leftover> deletions = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();

    Applier(Vertx vertx, Term term, ControllerBus.Apply apply) {
        this.vertx = vertx;
        this.term = term;
        this.apply = apply;
        this.resources = apply.resources();
        this.writes = new ApplyWrites(vertx.eventBus(), term.writer(), apply);
    }

    Future<Outcome<Plan>> plan() {
        return ifValid(() -> term.studio().plan(apply));
    }

    Future<Outcome<Applied>> run() {
        if (apply.terms().dryRun())
            return plan().map(planned -> planned.then(plan -> new Outcome.Ok<>(plan.asApplied())));
        return ifValid(() -> decidePrune()
                .compose(prune -> putAll().compose(put -> carryOut(prune)))
                .map(leftovers -> writes.interruption()
                        .<Outcome<Applied>>map(Outcome.Refused::new)
                        .orElseGet(() ->
                                new Outcome.Ok<>(new Applied(List.copyOf(items.values()), leftovers, warnings)))));
    }

    static Applied.Item item(Manifest manifest, Outcome<Reply> outcome) {
        Applied.Result result = outcome.fold(
                reply -> switch (reply.effect()) {
                    case CREATED -> Applied.Result.CREATED;
                    case UNCHANGED -> Applied.Result.UNCHANGED;
                    default -> Applied.Result.CHANGED;
                },
                problem -> Applied.Result.REFUSED);
        var warnings = new ArrayList<>(manifest.warnings());
        if (outcome instanceof Outcome.Ok<Reply> taken) {
            warnings.addAll(taken.value().warnings());
            String written = Ownership.ownerOf(manifest.resource());
            if (written != null
                    && !written.equals(Ownership.ownerOf(taken.value().resource())))
                warnings.add("Its label " + Ownership.LABEL + " is ignored: only --owner sets that.");
        }
        Metadata metadata = manifest.resource().metadata();
        return new Applied.Item(
                manifest.resource().kind(),
                metadata.namespace(),
                metadata.name(),
                result,
                warnings,
                outcome instanceof Outcome.Refused<Reply> refused ? refused.problem() : null);
    }

    private <T> Future<Outcome<T>> ifValid(Supplier<Future<Outcome<T>>> work) {
        return ApplyCheck.of(term.controller(), apply)
                .<Future<Outcome<T>>>map(Troubles::refuse)
                .orElseGet(work);
    }

    /** A request that comes again may be older than what a later apply has added since, and must not remove that. */
    private Future<Prune> decidePrune() {
        Prune prune = Prune.of(
                term.controller().situation().fleet(),
                apply.ownership(),
                resources,
                apply.terms().principal());
        if (prune.stages().isEmpty() || apply.idempotency() == null) return Future.succeededFuture(prune);
        return StoreBus.RECEIPT
                .ask(vertx.eventBus(), apply.idempotency().key())
                .map(search -> search.found() == null
                        ? prune
                        : prune.postponed("A repeat of a request prunes nothing. It goes in the next apply."));
    }

    private Future<Void> putAll() {
        Future<Void> done = Future.succeededFuture();
        boolean placing = false;
        for (List<Integer> stage : ApplyOrder.stages(resources)) {
            if (!placing && resources.get(stage.get(0)).kind().takesRoom()) {
                placing = true;
                done = done.compose(before -> writes.interruption().isPresent()
                        ? Future.succeededFuture()
                        : new ClusterWait(vertx, term.controller()).after(items.values(), warnings::add));
            }
            done = done.compose(before -> writes.send(
                    stage,
                    position -> new Command.Put(resources.get(position), false),
                    (position, reply) ->
                            items.put(position, item(apply.manifests().get(position), reply))));
        }
        return done;
    }

    private Future<List<Leftover>> carryOut(Prune prune) {
        if (items.values().stream().anyMatch(item -> item.result() == Applied.Result.REFUSED)) {
            if (!prune.isEmpty()) warnings.add(Prune.CALLED_OFF);
            return Future.succeededFuture(List.of());
        }
        Future<Void> done = Future.succeededFuture();
        int next = resources.size();
        for (List<Resource> stage : prune.stages()) {
            int first = next;
            next += stage.size();
            List<Integer> positions = IntStream.range(first, next).boxed().toList();
            done = done.compose(before -> writes.send(
                    positions,
                    position -> Prune.deletion(stage.get(position - first)),
                    (position, reply) -> deletions.put(position, Prune.outcome(stage.get(position - first), reply))));
        }
        return done.map(all -> Stream.concat(deletions.values().stream(), prune.staying().stream())
                .toList());
    }
}
