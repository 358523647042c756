package dev.muster.core.application;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.JointAdmission;
import dev.muster.core.workload.WorkloadCommands;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.PartPhase;
import dev.muster.model.Placement;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates, changes and deletes applications. A change that asks for room must also pass a {@link JointAdmission}. */
public final class ApplicationCommands {
    private ApplicationCommands() {}

    public static Decision put(Situation situation, Application wanted) {
        Application current =
                situation.fleet().library().application(wanted.key()).orElse(null);
        if (current != null && current.status().deleting())
            return Decision.conflict(
                    "Application %s is being deleted. %s"
                            .formatted(current.key(), current.status().reason()),
                    "Wait until it is gone, or delete it with --force; then create it again.");
        boolean specChanged = current == null || !current.spec().equals(wanted.spec());
        var application = current == null
                ? new Application(
                        wanted.metadata().created(situation.ids().next(), situation.now()),
                        wanted.spec(),
                        ApplicationStatus.NEW)
                : new Application(
                        current.metadata().changedTo(wanted.metadata(), specChanged), wanted.spec(), current.status());
        return Resolver.strictly(application, situation.fleet().library()::find)
                .fold(topology -> put(new Look(situation, application, topology), current), Decision::refuse);
    }

    private static Decision put(Look look, @Nullable Application current) {
        Application application = look.application;
        Decision workloads = sync(look);
        if (workloads.reply() instanceof Outcome.Refused<Reply>) return workloads;
        if (current == null) return create(look, workloads);
        if (application.equals(current) && workloads.changes().isEmpty())
            return Decision.of(new Changes(), Reply.Effect.UNCHANGED, current, warnings(look));
        var changes = new Changes()
                .save(
                        application,
                        EventType.APPLICATION_CHANGED,
                        !current.spec().equals(application.spec())
                                ? "Its spec changed."
                                : "Its labels, annotations or workloads changed.");
        return JointAdmission.withinQuota(
                look.situation,
                Decision.of(changes.addAll(workloads.changes()), Reply.Effect.CHANGED, application, warnings(look)),
                subject(application.key()));
    }

    /** By force, all parts are told to stop at once, and the name is free without waiting for them. */
    public static Decision delete(Situation situation, Application application, boolean force) {
        var changes = new Changes();
        Application deleting = application.withStatus(application.status().markedDeleting());
        if (!application.status().deleting())
            changes.save(
                    deleting,
                    EventType.APPLICATION_TERMINATING,
                    force ? "All its parts stop at once." : "Its parts stop in the reverse of their order.");
        if (!force) return Decision.of(changes, Reply.Effect.DELETING, deleting);
        changes.addAll(
                PartEvents.between(deleting, application.withStatus(ApplicationStatus.NEW.markedDeleting()), Set.of()));
        for (Key key : situation.fleet().library().workloadsOf(application.key()))
            changes.addAll(WorkloadCommands.delete(
                            situation, situation.fleet().workload(key).orElseThrow(), true)
                    .changes());
        finish(changes, situation, deleting);
        return Decision.of(changes, Reply.Effect.DELETED, null);
    }

    /** The old key is refused from now on. Instances get the new one in a rollout, in their order. */
    public static Decision rotateKey(Situation situation, Application application) {
        var changes =
                new Changes().addAll(Values.withNewKey(situation, application).changes());
        for (Key key : situation.fleet().library().workloadsOf(application.key())) {
            Workload workload = situation.fleet().workload(key).orElseThrow();
            if (!workload.status().deleting()) WorkloadCommands.rekey(changes, situation, workload);
        }
        return Decision.of(
                changes.save(
                        application, EventType.APPLICATION_KEY_ROTATED, "Its key is new, and the old one is refused."),
                Reply.Effect.CHANGED,
                application);
    }

    public static String subject(Key application) {
        return "Application " + application;
    }

    static void finish(Changes changes, Situation situation, Application application) {
        situation
                .fleet()
                .secret(Application.secretOf(application.key()))
                .ifPresent(secret -> changes.remove(secret, EventType.SECRET_DELETED, "Deleted with its application."));
        ApplicationStatus status = application.status();
        changes.remove(
                application.withStatus(new ApplicationStatus(PartPhase.TERMINATED, "", false, true, status.parts())),
                EventType.APPLICATION_TERMINATED,
                "Deleted.");
    }

    /** Brings its workloads into line with the topology. The first refusal refuses all. */
    static Decision sync(Look look) {
        var changes = new Changes();
        for (ComponentMonitor part :
                look.root.components().filter(each -> !each.scope().isLeaving()).toList()) {
            if (part.part().workload() == null) continue;
            Decision decision = part.put();
            if (decision.reply() instanceof Outcome.Refused<Reply> refused) {
                Problem problem = refused.problem();
                return Decision.refuse(new Problem(
                        problem.code(),
                        "In component %s of application %s: %s"
                                .formatted(part.draft().id, look.application.key(), problem.detail()),
                        problem.remedy(),
                        problem.errors()));
            }
            changes.addAll(decision.changes());
        }
        return Decision.of(changes, Reply.Effect.CHANGED, null);
    }

    private static Decision create(Look look, Decision workloads) {
        Application application = look.application;
        Key secret = Application.secretOf(application.key());
        if (look.situation.fleet().secret(secret).isPresent()) return taken(Kind.SECRET, secret);
        List<ComponentMonitor> parts = look.root.components().toList();
        var data = new Event.Data(
                Spelling.of(application.phase()),
                null,
                null,
                null,
                null,
                null,
                parts.stream()
                        .map(part -> part.draft().workload)
                        .filter(Objects::nonNull)
                        .toList(),
                look.root.drafts().map(draft -> draft.alias).distinct().toList(),
                parts.stream()
                        .map(part -> part.part().definition().hostName())
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
        var changes = new Changes()
                .save(application)
                .add(new Change.Note(
                        EventType.APPLICATION_CREATED,
                        application,
                        "Created with " + Spelling.count(parts.size(), "component") + ".",
                        data))
                .addAll(Values.withNewKey(look.situation, application).changes())
                .addAll(workloads.changes());
        return JointAdmission.withinQuota(
                look.situation,
                Decision.of(changes, Reply.Effect.CREATED, application, warnings(look)),
                subject(application.key()));
    }

    static Decision taken(Kind kind, Key key) {
        return Decision.conflict(
                "The application needs the name of %s %s, which is not its own.".formatted(Spelling.of(kind), key),
                "Delete that, or give the application another name.");
    }

    private static List<String> warnings(Look look) {
        Fleet fleet = look.situation.fleet();
        String namespace = look.application.metadata().namespace();
        var warnings = new LinkedHashSet<String>();
        look.root.components().map(ComponentMonitor::part).distinct().forEach(part -> {
            if (part.workload() == null) return;
            Placement placement = part.workload().placement();
            List<String> unknown = PartWorkloads.unknownLabels(fleet, namespace, placement);
            if (unknown.isEmpty()) return;
            String where = PartWorkloads.hasNoTier(fleet, namespace, placement)
                    ? "anywhere until the application is applied again"
                    : "in its other tiers";
            warnings.add("No cluster has the label %s, so %s is placed %s."
                    .formatted(String.join(" or ", unknown), part.alias(), where));
        });
        return List.copyOf(warnings);
    }
}
