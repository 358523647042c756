package dev.muster.core.application;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.workload.Autoscaler;
import dev.muster.core.workload.Vitals;
import dev.muster.core.workload.WorkloadCommands;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Membership;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Topology;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches one workload, or stands for an outside service. */
final class ComponentMonitor implements Monitor {
    private final Look look;
    private final Topology.Service part;
    private final ScopeMonitor scope;
    private final Draft draft;
    private final Key key;
    private @Nullable Workload workload;

    ComponentMonitor(Look look, Topology.Service part, ScopeMonitor scope) {
        this.look = look;
        this.part = part;
        this.scope = scope;
        String id = Look.idOf(part.alias(), scope.numbers());
        key = look.application.workloadOf(id);
        draft = look.draft(
                id,
                ApplicationStatus.PartKind.COMPONENT,
                part.alias(),
                part.workload() == null ? null : key.name(),
                scope.draft());
        if (part.workload() == null) return;
        workload = look.situation
                .fleet()
                .workload(key)
                .filter(found -> found.status().part() != null)
                .orElse(null);
    }

    @Override
    public Topology.Service part() {
        return part;
    }

    @Override
    public Draft draft() {
        return draft;
    }

    ScopeMonitor scope() {
        return scope;
    }

    Optional<Workload> workload() {
        return Optional.ofNullable(workload);
    }

    /** Makes its workload as the topology has it. Not for an external component. */
    Decision put() {
        Fleet fleet = look.situation.fleet();
        if (workload == null && fleet.workload(key).isPresent()) return ApplicationCommands.taken(Kind.WORKLOAD, key);
        int replicas = workload == null ? part.min() : Math.max(part.min(), Math.min(part.max(), workload.wanted()));
        Workload wanted;
        try {
            wanted = PartWorkloads.of(look, part, scope.numbers(), replicas);
        } catch (InvalidField contradiction) {
            return Decision.refuse(Problem.invalid(
                    "placement." + contradiction.field(),
                    String.valueOf(contradiction.getMessage()),
                    "Name each component by its alias only."));
        }
        return Custody.borrowedKey(fleet, wanted)
                .map(Decision::refuse)
                .orElseGet(() -> WorkloadCommands.put(look.situation, wanted));
    }

    @Override
    public boolean sense() {
        if (part.workload() == null) return draft.observe(1, true, false, () -> false);
        int floor = draft.floor(part.min());
        Vitals vitals = workload == null ? null : new Vitals(look.situation, workload);
        int serving = vitals == null || !draft.isUnderWay() ? 0 : vitals.serving(part.min());
        return draft.observe(part.min(), serving >= part.min(), serving < floor, () -> {
            if (vitals == null || vitals.presumedServing(floor) < floor) return true;
            look.lookAgainAt(vitals.nextDoubt());
            return false;
        });
    }

    @Override
    public Wish wish() {
        Membership membership = workload == null || workload.spec().autoscale() == null
                ? null
                : workload.status().part();
        if (workload == null || membership == null || membership.demand() == null)
            return new Wish(part.min(), "its minimum is " + part.min());
        return new Wish(
                Math.max(part.min(), membership.demand()),
                Autoscaler.explain(look.situation.gauges().trendOf(workload), membership.demand() > workload.wanted()));
    }

    @Override
    public void scaleTo(int count, String why) {
        if (workload == null || workload.status().deleting() || count == workload.wanted()) return;
        take(Autoscaler.scale(workload, count, why));
    }

    @Override
    public void direct(Directive directive) {
        draft.reason = directive.why();
        if (directive.removes()) {
            if (workload != null && !workload.status().deleting())
                look.changes.addAll(
                        WorkloadCommands.delete(look.situation, workload, false).changes());
        } else if (workload == null) {
            if (!scope.isLeaving() && part.workload() != null) create();
        } else if (!workload.status().deleting()) {
            setGate(workload, directive);
        }
        draft.follow(directive, this::runsNothing);
        boolean ownMatter = directive.gate() == Membership.Gate.OPEN
                || directive.removes()
                || (directive.gate().letsStart() && !draft.isActive());
        if (workload != null && ownMatter) draft.reason = workload.status().reason();
        // Where it runs on undisturbed, it waits for nothing.
        if (draft.isActive()
                && !ownMatter
                && !isUpdating()
                && (workload == null || workload.status().code() == null)) draft.reason = "";
    }

    @Override
    public Stream<Draft> drafts() {
        return Stream.of(draft);
    }

    @Override
    public Stream<ComponentMonitor> components() {
        return Stream.of(this);
    }

    boolean runsNothing() {
        return workload == null || new Vitals(look.situation, workload).isQuiet();
    }

    boolean isUpdating() {
        return workload != null && new Vitals(look.situation, workload).isUpdating();
    }

    /** The most replicas that it has needed lately. Empty unless it is autoscaled, and has been watched for long enough. */
    OptionalDouble recentNeed() {
        if (workload == null || workload.spec().autoscale() == null) return OptionalDouble.empty();
        return look.situation.gauges().trendOf(workload).peak().stream()
                .map(peak -> peak / Autoscaler.HEADROOM)
                .findFirst();
    }

    /** Whether it has figures, so that its need must be known before its group instance can go. */
    boolean hasLoad() {
        return workload != null
                && workload.spec().autoscale() != null
                && !look.situation.gauges().trendOf(workload).figures().isEmpty();
    }

    private void create() {
        Decision decision = put();
        take(decision.changes());
        if (decision.reply() instanceof Outcome.Refused<Reply> refused) {
            draft.reason = refused.problem().detail();
            look.lookAgainAt(look.situation
                    .now()
                    .plus(look.situation.policy().applications().scalingInterval()));
        }
    }

    private void setGate(Workload current, Directive directive) {
        Membership before = Objects.requireNonNull(current.status().part());
        Membership after = before.withGate(directive.gate(), directive.why());
        if (!after.equals(before))
            take(new Changes()
                    .save(current.withStatus(current.status().withPart(after)))
                    .list());
    }

    private void take(List<Change> changes) {
        look.changes.addAll(changes);
        for (Change change : changes) {
            if (change instanceof Change.Save save && save.resource() instanceof Workload saved) workload = saved;
        }
    }
}
