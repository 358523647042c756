package dev.muster.core.application;

import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Vitals;
import dev.muster.core.workload.WorkloadCommands;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Key;
import dev.muster.model.PartPhase;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One step of an application's monitors. The controller applies it and asks again, until nothing changes. */
public final class ApplicationUpkeep {
    private final Look look;
    private final Situation situation;
    private final Application application;

    private ApplicationUpkeep(Situation situation, Application application) {
        this.situation = situation;
        this.application = application;
        look = new Look(situation, application, Resolver.topologyOf(situation.fleet(), application));
    }

    public static Review review(Situation situation, Application application) {
        return new ApplicationUpkeep(situation, application).step();
    }

    private Review step() {
        ApplicationStatus before = application.status();
        ScopeMonitor root = look.root;
        if (!before.deleting()) root.sense();
        boolean atMost = !before.deleting() && root.scale().isPresent();
        root.direct(before.deleting() ? Directive.REMOVE : Directive.RUN);
        var drafts = new ArrayList<>(root.drafts().toList());
        Optional<Draft> updating = root.components()
                .filter(ComponentMonitor::isUpdating)
                .map(Monitor::draft)
                .findFirst();
        List<Draft> dropped = dropLeftovers(
                drafts, before.deleting() || (updating.isEmpty() && root.draft().isActive()));
        drafts.addAll(dropped);

        PartPhase phase = before.deleting() ? PartPhase.TERMINATING : root.draft().phase;
        String reason = root.draft().reason;
        if (reason.isEmpty())
            reason = updating.or(() -> dropped.stream().findFirst())
                    .map(part -> part.id + ": " + part.reason)
                    .orElse(atMost ? "A part needs more than its maximum, and no group around it can grow." : "");
        var after = new ApplicationStatus(
                phase,
                reason,
                updating.isPresent() || !dropped.isEmpty(),
                before.deleting(),
                drafts.stream().map(draft -> draft.done(situation.now())).toList());
        if (after.equals(before)) {
            if (before.deleting()
                    && situation
                            .fleet()
                            .library()
                            .workloadsOf(application.key())
                            .isEmpty()) ApplicationCommands.finish(look.changes, situation, application);
            return new Review(look.changes.list(), look.again());
        }
        Application changed = application.withStatus(after);
        look.changes
                .save(changed)
                .addAll(PartEvents.between(
                        application,
                        changed,
                        drafts.stream()
                                .filter(draft -> draft.turnedInactive)
                                .map(draft -> draft.id)
                                .collect(Collectors.toSet())));
        if (!before.deleting()) look.changes.addAll(Values.forgetAllBut(situation, application, after.parts()));
        return new Review(look.changes.list(), look.again());
    }

    /**
     * Workloads that a change has left without a part go once the rest has been updated: one after another, the last to
     * have started first.
     */
    private List<Draft> dropLeftovers(List<Draft> drafts, boolean due) {
        var left = new TreeSet<>(situation.fleet().library().workloadsOf(application.key()));
        drafts.stream()
                .filter(draft -> draft.workload != null)
                .forEach(draft -> left.remove(application.workloadOf(draft.id)));
        if (left.isEmpty()) return List.of();
        var stored = new LinkedHashMap<String, ApplicationStatus.Part>();
        application.status().parts().stream()
                .filter(part -> part.workload() != null)
                .forEach(part -> stored.put(part.workload(), part));
        List<String> order = List.copyOf(stored.keySet());
        var leftovers = new ArrayList<Draft>();
        String wait = due ? "" : "It is removed when the rest is updated and active.";
        for (Key key : left.stream()
                .sorted(Comparator.comparingInt(each -> -order.indexOf(each.name())))
                .toList()) {
            Workload workload = situation.fleet().workload(key).orElseThrow();

            var draft = new Draft(
                    Objects.requireNonNull(workload.status().part()).part(),
                    ApplicationStatus.PartKind.COMPONENT,
                    workload.metadata().labels().getOrDefault(Application.ALIAS_LABEL, ""),
                    null,
                    stored.get(key.name()));
            draft.workload = key.name();
            draft.leaving = true;
            draft.reason = wait.isEmpty() ? workload.status().reason() : wait;
            if (wait.isEmpty()) {
                draft.terminate();
                if (!workload.status().deleting())
                    look.changes.addAll(
                            WorkloadCommands.delete(situation, workload, false).changes());
                if (!new Vitals(situation, workload).isQuiet()) wait = "Waiting for " + draft.id + " to stop.";
            }
            leftovers.add(0, draft);
        }
        return leftovers;
    }
}
