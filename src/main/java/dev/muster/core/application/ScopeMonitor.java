package dev.muster.core.application;

import dev.muster.model.Membership;
import dev.muster.model.PartPhase;
import dev.muster.model.Spelling;
import dev.muster.model.Topology;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches an application, or one instance of a group: keeps its members' order and proportions, and acts when one fails. */
final class ScopeMonitor {
    private final Look look;
    private final Topology topology;
    private final Draft draft;
    private final List<Integer> numbers;
    private final @Nullable GroupMonitor group;

    /** By alias, in the order in which they start. */
    private final Map<String, Monitor> members = new LinkedHashMap<>();

    /** The numbers are those of this group instance and of the ones around it, the outermost first. */
    ScopeMonitor(Look look, Topology topology, Draft draft, List<Integer> numbers, @Nullable GroupMonitor group) {
        this.look = look;
        this.topology = topology;
        this.draft = draft;
        this.numbers = numbers;
        this.group = group;
        for (Topology.Part part : topology.parts())
            members.put(
                    part.alias(),
                    part instanceof Topology.Service service
                            ? new ComponentMonitor(look, service, this)
                            : new GroupMonitor(look, (Topology.Branch) part, this));
        for (Monitor member : members.values())
            member.draft().after = member.part().after().stream().sorted().toList();
    }

    Draft draft() {
        return draft;
    }

    List<Integer> numbers() {
        return numbers;
    }

    boolean isLeaving() {
        return group == null
                ? look.application.status().deleting()
                : draft.leaving || group.scope().isLeaving();
    }

    void sense() {
        List<Monitor> failed = members.values().stream().filter(Monitor::sense).toList();
        failed.forEach(this::terminateAfter);
        boolean shaken = any(member ->
                        member.draft().phase == PartPhase.INACTIVE || member.draft().phase == PartPhase.TERMINATING)
                .isPresent();
        draft.observe(1, any(member -> !member.draft().isActive()).isEmpty(), shaken, () -> !failed.isEmpty());
    }

    /** Scales its members, and says so if one needs more than its maximum. */
    Optional<String> scale() {
        var own = new LinkedHashMap<Monitor, Monitor.Wish>();
        members.values().forEach(member -> own.put(member, member.wish()));
        var wishes = new LinkedHashMap<>(own);
        for (List<String> aliases : topology.scaling()) {
            List<Monitor> set = aliases.stream().map(this::member).toList();
            ToIntFunction<Monitor> wanted = member -> Math.min(
                    member.part().max(), Objects.requireNonNull(own.get(member)).count());
            Monitor leader = Collections.max(
                    set,
                    Comparator.comparingDouble(member ->
                            (double) wanted.applyAsInt(member) / member.part().min()));
            int least = leader.part().min();
            String why = "in proportion to %s, which wants %d with a minimum of %d"
                    .formatted(leader.draft().id, wanted.applyAsInt(leader), least);
            for (Monitor member : set) {
                long count = ((long) member.part().min() * wanted.applyAsInt(leader) + least - 1) / least;
                wishes.merge(
                        member,
                        new Monitor.Wish((int) Math.min(count, member.part().max() + 1L), why),
                        (one, other) -> other.count() > one.count() ? other : one);
            }
        }
        wishes.forEach((member, wish) ->
                member.scaleTo(Math.min(wish.count(), member.part().max()), wish.why()));
        return wishes.entrySet().stream()
                .filter(entry ->
                        entry.getValue().count() > entry.getKey().part().max())
                .map(entry -> "%s needs more than its maximum of %d (%s)"
                        .formatted(
                                entry.getKey().draft().id,
                                entry.getKey().part().max(),
                                entry.getValue().why()))
                .findFirst();
    }

    /** Those that stop are told first, and the last of them first, so that one look can take a whole chain down. */
    void direct(Directive directive) {
        if (directive.stops()) members.values().forEach(member -> member.draft().terminate());
        List<Monitor> inOrder = List.copyOf(members.values());
        var told = new HashSet<Monitor>();
        var stopping = new ArrayDeque<Monitor>();
        for (int i = inOrder.size() - 1; i >= 0; i--) {
            Monitor member = inOrder.get(i);
            if (member.draft().phase != PartPhase.TERMINATING && !directive.stops()) continue;
            told.add(member);
            member.direct(stopping.stream()
                    .filter(later ->
                            later.part().behind().contains(member.part().alias()))
                    .findFirst()
                    .filter(later -> member.draft().phase == PartPhase.TERMINATING)
                    .map(later -> Directive.of(Membership.Gate.SHUT, "Waiting for " + later.draft().id + " to stop."))
                    .orElse(
                            directive.stops()
                                    ? directive
                                    : Directive.of(
                                            Membership.Gate.STOPPED,
                                            "It is being stopped, and will start again in its turn.")));
            if (member.draft().phase == PartPhase.TERMINATING
                    && !member.part().behind().isEmpty()) stopping.addFirst(member);
        }
        Optional<Monitor> terminating = any(member -> member.draft().phase == PartPhase.TERMINATING);
        List<Monitor> updating = inOrder.stream()
                .filter(member -> member.components().anyMatch(ComponentMonitor::isUpdating))
                .toList();
        inOrder.stream()
                .filter(member -> !told.contains(member))
                .forEach(member -> member.direct(toStart(member, directive, terminating, updating)));
        draft.follow(
                directive,
                () -> any(member -> member.draft().phase != PartPhase.TERMINATED)
                        .isEmpty());
        draft.reason =
                !directive.gate().letsStart() && !directive.stops() && !draft.isActive() ? directive.why() : describe();
    }

    Stream<Draft> drafts() {
        return members.values().stream().flatMap(Monitor::drafts);
    }

    Stream<ComponentMonitor> components() {
        return members.values().stream().flatMap(Monitor::components);
    }

    /** Every component that starts before this member, here or further out. */
    Stream<ComponentMonitor> before(Monitor member) {
        Stream<ComponentMonitor> here =
                member.part().behind().stream().map(this::member).flatMap(Monitor::components);
        return group == null ? here : Stream.concat(here, group.scope().before(group));
    }

    /** Whether it has been stored as terminated, and no workload of it is left. */
    boolean isGone() {
        return draft.before != null
                && draft.before.phase() == PartPhase.TERMINATED
                && components().allMatch(component -> component.workload().isEmpty());
    }

    String describeNeeds() {
        return "every component of " + draft.id + " wants less than its minimum"
                + components()
                        .filter(component -> component.recentNeed().isPresent())
                        .map(component -> String.format(
                                Locale.ROOT,
                                "; %s needs %.2f of %d",
                                component.draft().id,
                                component.recentNeed().getAsDouble(),
                                component.part().min()))
                        .collect(Collectors.joining());
    }

    private void terminateAfter(Monitor failed) {
        for (Monitor member : members.values()) {
            boolean stops = switch (topology.termination()) {
                case TERMINATE_NONE -> false;
                case TERMINATE_DEPENDENTS ->
                    member.part().behind().contains(failed.part().alias());
                case TERMINATE_ALL -> true;
            };
            if (stops && !(member.draft().phase == PartPhase.WAITING && member.isQuiet()))
                member.draft().terminate();
        }
    }

    /** One that was stopped stays so until it may start, so that an instance which comes back is stopped too. */
    private Directive toStart(
            Monitor member, Directive directive, Optional<Monitor> terminating, List<Monitor> updating) {
        boolean stopped = member.draft().phase == PartPhase.TERMINATED;
        Optional<String> wait = (directive.gate().letsStart() ? Optional.<String>empty() : Optional.of(directive.why()))
                .or(() -> member.draft().isUnderWay()
                        ? Optional.empty()
                        : terminating.map(other -> "Waiting for " + other.draft().id + " to stop."))
                .or(() -> member.part().after().stream()
                        .map(this::member)
                        .filter(earlier -> !earlier.draft().isActive())
                        .findFirst()
                        .map(earlier -> "Waiting for " + earlier.draft().id + " to be active."));
        if (wait.isPresent()) return Directive.of(stopped ? Membership.Gate.STOPPED : Membership.Gate.SHUT, wait.get());
        if (directive.gate() == Membership.Gate.STEADY) return directive;
        if (member.part().behind().isEmpty()) return Directive.RUN;
        return updating.stream()
                .filter(earlier ->
                        member.part().behind().contains(earlier.part().alias()))
                .findFirst()
                .map(earlier ->
                        Directive.of(Membership.Gate.STEADY, "Waiting for " + earlier.draft().id + " to be updated."))
                .orElse(Directive.RUN);
    }

    /** The first thing that is in the way: the one that is stopping, else the earliest that is not active. */
    private String describe() {
        List<Draft> leaves = components().map(Monitor::draft).toList();
        Optional<Draft> cause = leaves.stream()
                .filter(leaf -> leaf.phase == PartPhase.TERMINATING)
                .reduce((earlier, later) -> later);
        if (cause.isEmpty() && !draft.isActive())
            cause = leaves.stream()
                    .filter(leaf -> !leaf.isActive() && !leaf.reason.isEmpty())
                    .findFirst();
        return cause.map(leaf -> "%s is %s. %s"
                        .formatted(leaf.id, Spelling.of(leaf.phase), leaf.reason)
                        .strip())
                .orElse("");
    }

    private Optional<Monitor> any(Predicate<Monitor> test) {
        return members.values().stream().filter(test).findFirst();
    }

    private Monitor member(String alias) {
        return Objects.requireNonNull(members.get(alias));
    }
}
