package dev.muster.core.application;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Library;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.JointAdmission;
import dev.muster.model.Application;
import dev.muster.model.Component;
import dev.muster.model.Dependencies;
import dev.muster.model.EventType;
import dev.muster.model.Group;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores and deletes components and groups. A change reaches every application that uses them. */
public final class Definitions {

    private Definitions() {}

    public static Decision put(Situation situation, Resource wanted) {
        Library library = situation.fleet().library();
        Optional<Problem> obstacle = wanted instanceof Group group
                ? cycle(library, List.of(group)).or(() -> unknownMember(library::find, group))
                : Optional.empty();
        if (obstacle.isPresent()) return Decision.refuse(obstacle.get());
        boolean component = wanted instanceof Component;
        Resource current = library.find(wanted.kind(), wanted.key()).orElse(null);
        if (current == null) {
            Resource made = wanted.withMetadata(
                    wanted.metadata().created(situation.ids().next(), situation.now()));
            return Decision.created(
                    made, component ? EventType.COMPONENT_DEFINED : EventType.GROUP_DEFINED, "Defined.");
        }
        boolean specChanged = !current.spec().equals(wanted.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(wanted.metadata()))
            return Decision.unchanged(current);
        Resource changed = wanted.withMetadata(current.metadata().changedTo(wanted.metadata(), specChanged));
        var changes = new Changes()
                .save(
                        changed,
                        component ? EventType.COMPONENT_CHANGED : EventType.GROUP_CHANGED,
                        Phrases.change(specChanged));
        var warnings = new ArrayList<String>();
        for (Key user : specChanged ? library.applicationsUsing(changed.kind(), changed.key()) : Set.<Key>of()) {
            Decision follows = follow(situation, library.application(user).orElseThrow(), changed, warnings);
            if (follows.reply() instanceof Outcome.Refused<Reply>) return follows;
            changes.addAll(follows.changes());
        }
        return JointAdmission.withinQuota(
                situation, Decision.of(changes, Reply.Effect.CHANGED, changed, warnings), name(changed));
    }

    public static Decision delete(Situation situation, Resource definition) {
        Library library = situation.fleet().library();
        List<String> users = Stream.concat(
                        library.applicationsUsing(definition.kind(), definition.key()).stream()
                                .map(key -> "application " + key.name()),
                        library.groupsNaming(definition.kind(), definition.key()).stream()
                                .map(key -> "group " + key.name()))
                .toList();
        if (users.isEmpty())
            return Decision.deleted(
                    definition,
                    definition instanceof Component ? EventType.COMPONENT_DELETED : EventType.GROUP_DELETED,
                    "Deleted.");
        return Decision.conflict(
                "%s is in use by %s.".formatted(name(definition), Phrases.firstFew(users.stream())),
                "Delete or change those first.");
    }

    /** What is wrong with each of the documents of one apply, with its definitions in the place of the stored ones. */
    public static Function<Resource, Optional<Problem>> checker(Library library, List<Resource> documents) {
        Map<Kind, Map<Key, Resource>> given = documents.stream()
                .filter(resource -> resource instanceof Component || resource instanceof Group)
                .collect(Collectors.groupingBy(
                        Resource::kind,
                        Collectors.toMap(
                                Resource::key, resource -> resource, (first, last) -> last, LinkedHashMap::new)));
        BiFunction<Kind, Key, Optional<Resource>> definitions = (kind, key) ->
                Optional.ofNullable(given.getOrDefault(kind, Map.of()).get(key)).or(() -> library.find(kind, key));
        Optional<Problem> cycle = cycle(
                library,
                given.getOrDefault(Kind.GROUP, Map.of()).values().stream()
                        .map(Group.class::cast)
                        .toList());
        return resource -> {
            if (resource instanceof Group group) return cycle.or(() -> unknownMember(definitions, group));
            return resource instanceof Application application && cycle.isEmpty()
                    ? Resolver.strictly(application, definitions).fold(topology -> Optional.empty(), Optional::of)
                    : Optional.empty();
        };
    }

    /** Whether these groups, in the place of the stored ones of their names, would hold themselves. */
    private static Optional<Problem> cycle(Library library, List<Group> groups) {
        var given = new HashMap<Key, Group>();
        groups.forEach(group -> given.put(group.key(), group));
        var done = new HashSet<Key>();
        for (Group start : groups) {
            // Without recursion, since nothing bounds the length of a chain of definitions.
            var trail = new ArrayList<Key>();
            Deque<Iterator<Key>> open =
                    new ArrayDeque<>(List.of(List.of(start.key()).iterator()));
            while (!open.isEmpty()) {
                if (!open.getLast().hasNext()) {
                    open.removeLast();
                    if (!trail.isEmpty()) done.add(trail.remove(trail.size() - 1));
                    continue;
                }
                Key next = open.getLast().next();
                if (trail.contains(next))
                    return Optional.of(Problem.invalid(
                            "spec.groups",
                            "has a cycle: "
                                    + trail.subList(trail.indexOf(next), trail.size()).stream()
                                            .map(key -> key.name() + " -> ")
                                            .collect(Collectors.joining())
                                    + next.name(),
                            "A group cannot hold itself, at any depth."));
                Group group = done.contains(next)
                        ? null
                        : Optional.ofNullable(given.get(next))
                                .or(() -> library.find(Kind.GROUP, next).map(Group.class::cast))
                                .orElse(null);
                if (group == null) continue;
                trail.add(next);
                open.addLast(group.spec().groups().stream()
                        .map(name -> new Key(next.namespace(), name))
                        .iterator());
            }
        }
        return Optional.empty();
    }

    /** A group may get ahead of its application, since one apply changes it first. */
    private static Decision follow(
            Situation situation, Application application, Resource changed, List<String> warnings) {
        Library library = situation.fleet().library();
        var resolver = new Resolver(
                application,
                (kind, key) -> kind == changed.kind() && key.equals(changed.key())
                        ? Optional.of(changed)
                        : library.find(kind, key),
                mismatch -> warnings.add("Until application %s is changed too, this is passed over: its %s %s."
                        .formatted(application.key(), mismatch.field(), mismatch.getMessage())));
        try {
            return ApplicationCommands.sync(new Look(situation, application, resolver.resolve()))
                    .plus(new Changes()
                            .save(application, EventType.APPLICATION_CHANGED, name(changed) + " changed.")
                            .list());
        } catch (InvalidField invalid) {
            return Decision.conflict(
                    "The change of %s would break application %s, whose %s %s."
                            .formatted(name(changed), application.key(), invalid.field(), invalid.getMessage()),
                    "Change that application first, or define this under a new name.");
        }
    }

    private static Optional<Problem> unknownMember(BiFunction<Kind, Key, Optional<Resource>> definitions, Group group) {
        return unknown(definitions, group, Kind.COMPONENT, group.spec().components())
                .or(() -> unknown(definitions, group, Kind.GROUP, group.spec().groups()))
                .or(() -> circularOrder(group));
    }

    private static Optional<Problem> unknown(
            BiFunction<Kind, Key, Optional<Resource>> definitions, Group group, Kind kind, List<String> names) {
        String namespace = group.metadata().namespace();
        return names.stream()
                .filter(name ->
                        definitions.apply(kind, new Key(namespace, name)).isEmpty())
                .findFirst()
                .map(name -> Problem.invalid(
                        "spec.%s[%d]".formatted(kind.plural(), names.indexOf(name)),
                        "names a %s that namespace %s does not have: %s -> %s"
                                .formatted(
                                        Spelling.of(kind),
                                        namespace,
                                        group.metadata().name(),
                                        name),
                        "Apply it first, or together with the group."));
    }

    private static Optional<Problem> circularOrder(Group group) {
        try {
            var unused = new StartupOrder(
                    "spec.dependencies",
                    List.of(),
                    group.spec().dependencies().startupOrders().stream()
                            .map(Dependencies.Aliases::aliases)
                            .toList());
            return Optional.empty();
        } catch (InvalidField invalid) {
            return Optional.of(Problem.invalid(
                    invalid.field(), String.valueOf(invalid.getMessage()), "Something must start first."));
        }
    }

    private static String name(Resource definition) {
        return Spelling.of(definition.kind()) + " " + definition.key();
    }
}
