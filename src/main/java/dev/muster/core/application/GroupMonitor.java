package dev.muster.core.application;

import dev.muster.core.fleet.Change;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.PartPhase;
import dev.muster.model.Spelling;
import dev.muster.model.Topology;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Watches the instances of one group, and adds and removes whole ones. */
final class GroupMonitor implements Monitor {
    /** After a group instance turns active, the load needs this many looks to reach it and be seen. */
    private static final int LOOKS_TO_SETTLE = 3;

    private final Look look;
    private final Topology.Branch part;
    private final ScopeMonitor scope;
    private final Draft draft;
    private final SortedMap<Integer, ScopeMonitor> instances = new TreeMap<>();

    GroupMonitor(Look look, Topology.Branch part, ScopeMonitor scope) {
        this.look = look;
        this.part = part;
        this.scope = scope;
        draft = look.draft(
                Look.idOf(part.alias(), scope.numbers()),
                ApplicationStatus.PartKind.GROUP,
                part.alias(),
                null,
                scope.draft());
        look.instancesOf(draft)
                .forEach(stored ->
                        open(Integer.parseInt(stored.id().substring(stored.id().indexOf('#') + 1))));
        while (staying().size() < part.min() && !scope.isLeaving()) add();
    }

    @Override
    public Topology.Branch part() {
        return part;
    }

    @Override
    public Draft draft() {
        return draft;
    }

    ScopeMonitor scope() {
        return scope;
    }

    @Override
    public boolean sense() {
        instances.values().forEach(ScopeMonitor::sense);
        int floor = draft.floor(part.min());
        long active = count(Draft::isActive);
        long unshaken = count(instance -> instance.activeWith != null && instance.phase != PartPhase.INACTIVE);
        return draft.observe(
                part.min(),
                active >= part.min(),
                unshaken < floor,
                () -> count(instance -> instance.activeWith != null) < floor);
    }

    @Override
    public Wish wish() {
        List<ScopeMonitor> staying = staying();
        List<String> overflows =
                staying.stream().flatMap(instance -> instance.scale().stream()).toList();
        int own = Math.max(part.min(), Math.min(part.max(), Objects.requireNonNullElse(draft.demand, part.min())));
        String why = own == part.min() ? "its minimum is " + own : "its load last called for " + own;
        if (!overflows.isEmpty()) {
            why = overflows.get(0);
            // While one instance has room to grow, another would not help.
            if (overflows.size() == staying.size() && isSettled(instances.values()))
                own = Math.min(staying.size(), part.max()) + 1;
        } else if (own > part.min() && idle().filter(this::mayGo).isPresent()) {
            own = Math.max(part.min(), Math.min(own, staying.size()) - 1);
            why = idle().orElseThrow().describeNeeds();
        }
        draft.demand = own == part.min() ? null : Integer.valueOf(Math.min(own, part.max()));
        return new Wish(own, why);
    }

    @Override
    public void scaleTo(int count, String why) {
        int before = staying().size();
        while (staying().size() < count && instances.size() < 2 * part.max()) add();
        for (List<ScopeMonitor> staying = staying(); staying.size() > count; staying = staying())
            idle().orElse(staying.get(staying.size() - 1)).draft().leaving = true;
        if (staying().size() != before)
            look.changes.add(new Change.Note(
                    EventType.GROUP_SCALED,
                    look.application,
                    "Scaled %s from %d to %s: %s."
                            .formatted(
                                    draft.id, before, Spelling.count(staying().size(), "group instance"), why),
                    Event.Data.ofPart(Spelling.of(draft.phase), draft.id, null)));
    }

    @Override
    public void direct(Directive directive) {
        instances
                .values()
                .forEach(instance -> instance.direct(instance.draft().leaving ? Directive.REMOVE : directive));
        instances.values().removeIf(instance -> instance.draft().leaving && instance.isGone());
        draft.follow(directive, this::isQuiet);
        long active = count(Draft::isActive);
        draft.reason = draft.isActive()
                ? ""
                : !directive.gate().letsStart()
                        ? directive.why()
                        : "%d of %s are active.".formatted(active, Spelling.count(part.min(), "group instance"));
    }

    @Override
    public Stream<Draft> drafts() {
        return Stream.concat(
                Stream.of(draft),
                instances.values().stream()
                        .flatMap(instance -> Stream.concat(Stream.of(instance.draft()), instance.drafts())));
    }

    @Override
    public Stream<ComponentMonitor> components() {
        return instances.values().stream().flatMap(ScopeMonitor::components);
    }

    /** One that is still starting may never find room, so it is not waited for. */
    private boolean mayGo(ScopeMonitor idle) {
        return isSettled(instances.values().stream()
                .filter(instance -> !instance.equals(idle) || instance.draft().isActive())
                .toList());
    }

    private boolean isSettled(Collection<ScopeMonitor> among) {
        if (among.stream().anyMatch(instance -> !instance.draft().isActive() || instance.draft().leaving)) return false;
        Instant now = look.situation.now();
        Instant due = among.stream()
                .map(instance -> instance.draft().since(now))
                .max(Comparator.naturalOrder())
                .orElse(now)
                .plus(look.situation.policy().applications().scalingInterval().multipliedBy(LOOKS_TO_SETTLE));
        if (due.isAfter(now)) look.lookAgainAt(due);
        return !due.isAfter(now);
    }

    /** The last instance whose components all want less than their minimum, if the others can take its load. */
    private Optional<ScopeMonitor> idle() {
        List<ScopeMonitor> staying = staying();
        var need = new HashMap<String, Double>();
        var room = new HashMap<String, Double>();
        for (ComponentMonitor component : staying.stream()
                .flatMap(ScopeMonitor::components)
                .filter(ComponentMonitor::hasLoad)
                .toList()) {
            if (component.recentNeed().isEmpty()) return Optional.empty();
            need.merge(component.part().alias(), component.recentNeed().getAsDouble(), Double::sum);
        }
        if (need.isEmpty()) return Optional.empty();
        staying.stream()
                .flatMap(ScopeMonitor::components)
                .forEach(component -> room.merge(
                        component.part().alias(), (double) component.part().max(), Double::sum));
        return staying.stream()
                .filter(instance -> instance.components()
                        .allMatch(component -> component.recentNeed().orElse(0)
                                < component.part().min()))
                .filter(instance -> need.entrySet().stream()
                        .allMatch(load -> load.getValue()
                                <= room.getOrDefault(load.getKey(), 0.0) - mostReplicas(instance, load.getKey())))
                .reduce((earlier, later) -> later);
    }

    private static int mostReplicas(ScopeMonitor instance, String alias) {
        return instance.components()
                .map(ComponentMonitor::part)
                .filter(member -> member.alias().equals(alias))
                .mapToInt(Topology.Service::max)
                .sum();
    }

    private List<ScopeMonitor> staying() {
        return instances.values().stream()
                .filter(instance -> !instance.draft().leaving)
                .toList();
    }

    private long count(Predicate<Draft> test) {
        return staying().stream().map(ScopeMonitor::draft).filter(test).count();
    }

    private void add() {
        int number = 1;
        while (instances.containsKey(number)) number++;
        open(number);
    }

    private void open(int number) {
        Draft instance = look.draft(
                draft.id + "#" + number, ApplicationStatus.PartKind.GROUP_INSTANCE, part.alias(), null, draft);
        instances.put(
                number,
                new ScopeMonitor(
                        look,
                        part.members(),
                        instance,
                        Stream.concat(scope.numbers().stream(), Stream.of(number))
                                .toList(),
                        this));
    }
}
