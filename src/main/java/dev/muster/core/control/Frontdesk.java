package dev.muster.core.control;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.workload.Admission;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Takes clients' commands. One that needs room waits here for the schedulers, and later commands about the same
 * workload wait behind it.
 */
final class Frontdesk {
    private final Ledger ledger;
    private final Reconciler reconciler;
    private final Turns turns;
    private final Lobby lobby;
    private final Map<Key, Deque<Request>> lines = new HashMap<>();

    /** What a line's first command asked for when it came up. The answer is judged afresh, so this may be stale. */
    private final Map<Key, Demand> unasked = new HashMap<>();

    Frontdesk(Ledger ledger, Reconciler reconciler, Turns turns) {
        this.ledger = ledger;
        this.reconciler = reconciler;
        this.turns = turns;
        lobby = new Lobby(ledger, this::conclude);
    }

    Lobby lobby() {
        return lobby;
    }

    void submit(Request request) {
        if (request.command() instanceof Command.Targeted command && command.kind() == Kind.WORKLOAD) {
            Deque<Request> line = lines.computeIfAbsent(command.key(), key -> new ArrayDeque<>(2));
            line.add(request);
            if (line.size() == 1) advance(command.key());
        } else if (request.command() instanceof Command.Targeted command && command.kind() == Kind.APPLICATION) {
            lobby.submit(command.key(), request);
        } else {
            conclude(request, Commands.decide(ledger.situation(), request.command(), request.terms()));
        }
    }

    /** Concludes the commands that need no room, and gives the first that does, decided on the state as it now is. */
    Optional<Admission> firstInLine(Key workload) {
        Deque<Request> line = lines.get(workload);
        while (line != null && !line.isEmpty()) {
            Request request = line.element();
            Situation situation = ledger.situation();
            Decision decision = Commands.decide(situation, request.command(), request.terms());
            Optional<Admission> admission = Admission.of(situation, decision);
            if (admission.isPresent()) return admission;
            conclude(line.remove(), decision);
        }
        lines.remove(workload);
        unasked.remove(workload);
        return Optional.empty();
    }

    /** What to ask the schedulers for the first command that needs room. */
    Optional<Demand> question(Key workload) {
        return Optional.ofNullable(unasked.remove(workload))
                .or(() -> firstInLine(workload).map(Admission::demand));
    }

    void concludeFirst(Key workload, Decision decision) {
        // What else the workload needs had to wait for this command.
        ledger.agenda().workloads.add(workload);
        conclude(Objects.requireNonNull(lines.get(workload)).remove(), decision);
        advance(workload);
    }

    boolean hasLine(Key workload) {
        return lines.containsKey(workload);
    }

    private void advance(Key workload) {
        firstInLine(workload).ifPresent(admission -> {
            unasked.put(workload, admission.demand());
            turns.add(admission.workload());
        });
    }

    private void conclude(Request request, Decision decision) {
        Outcome<Reply> reply = decision.reply();
        if (!request.terms().dryRun()) {
            ledger.apply(decision.changes(), request.terms().principal());
            reply = reply.then(taken -> new Outcome.Ok<>(afterwards(taken)));
            noteSignOfLife(request.command());
        }
        if (request.command() instanceof Command.AddReplica)
            reply = reply.then(taken -> new Outcome.Ok<>(withNewInstance(taken, decision)));
        ledger.batch().respond(request.ticket(), reply);
    }

    /** The reply shows the resource with the status and revision that are stored. */
    private Reply afterwards(Reply reply) {
        Resource resource = reply.resource();
        if (resource == null) return reply;
        if (resource instanceof Workload && reply.effect() != Reply.Effect.UNCHANGED)
            reconciler.settleWorkload(resource.key());
        // Its step follows from its spec, and a client that waits must not be shown the Done of the last one.
        if (resource instanceof Cluster cluster && cluster.status().provision() != null)
            reconciler.settleCluster(cluster.uid());
        if (resource instanceof Application) reconciler.settleApplication(resource.key());
        Optional<? extends Resource> stored = ledger.fleet().find(resource.kind(), resource.key());
        if (stored.isEmpty() && reply.effect() == Reply.Effect.DELETING)
            return new Reply(Reply.Effect.DELETED, null, reply.warnings());
        return stored.isPresent() ? new Reply(reply.effect(), stored.get(), reply.warnings()) : reply;
    }

    private Reply withNewInstance(Reply reply, Decision decision) {
        for (Change change : decision.changes()) {
            if (change instanceof Change.Save save && save.resource() instanceof Instance instance) {
                return new Reply(
                        Reply.Effect.CREATED,
                        ledger.fleet().instance(instance.key()).orElse(instance),
                        reply.warnings());
            }
        }
        return reply;
    }

    private void noteSignOfLife(Command command) {
        Fleet fleet = ledger.fleet();
        Optional<Cluster> sender = command instanceof Command.Report report
                ? fleet.instance(report.key()).map(fleet::clusterOf)
                : command instanceof Command.ReportCluster news ? fleet.cluster(news.key()) : Optional.empty();
        sender.ifPresent(cluster -> ledger.situation()
                .outages()
                .heardFrom(cluster, ledger.situation().now()));
    }
}
