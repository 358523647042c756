package dev.muster.core.application;

import dev.muster.core.fleet.Fleet;
import dev.muster.model.Application;
import dev.muster.model.ApplicationSpec;
import dev.muster.model.Component;
import dev.muster.model.ComponentSpec;
import dev.muster.model.ComponentUse;
import dev.muster.model.Dependencies;
import dev.muster.model.Disruption;
import dev.muster.model.Group;
import dev.muster.model.GroupUse;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Needs;
import dev.muster.model.Outcome;
import dev.muster.model.Placement;
import dev.muster.model.Problem;
import dev.muster.model.Require;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Topology;
import dev.muster.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an application, and the definitions that it names, into its {@link Topology}. */
final class Resolver {
    private static final int MOST_WORKLOADS = 1000;
    private static final Pattern PREFIX = Pattern.compile("^(component|cartridge|group)\\.");

    private final Application application;
    private final BiFunction<Kind, Key, Optional<Resource>> definitions;
    private final Consumer<InvalidField> mismatches;
    private final Map<String, String> aliases = new HashMap<>();
    private long workloads;

    /** Where in the application a scope is. The numbers are the most that the groups around it add to an id. */
    private record Scope(
            String field, String path, @Nullable Placement placement, long copies, int numbers) {}

    /** The consumer hears where a group's definition and the application differ in a way that can be passed over. */
    Resolver(
            Application application,
            BiFunction<Kind, Key, Optional<Resource>> definitions,
            Consumer<InvalidField> mismatches) {
        this.application = application;
        this.definitions = definitions;
        this.mismatches = mismatches;
    }

    /** Of one that is stored, and so has been resolved before. */
    static Topology topologyOf(Fleet fleet, Application stored) {
        return fleet.library()
                .topologyOf(stored, () -> new Resolver(stored, fleet.library()::find, passedOver -> {}).resolve());
    }

    static Outcome<Topology> strictly(Application application, BiFunction<Kind, Key, Optional<Resource>> definitions) {
        try {
            return new Outcome.Ok<>(new Resolver(application, definitions, mismatch -> {
                        throw mismatch;
                    })
                    .resolve());
        } catch (InvalidField invalid) {
            return new Outcome.Refused<>(Problem.invalid(
                    invalid.field(),
                    String.valueOf(invalid.getMessage()),
                    "Correct the application, or apply the definitions that it names with it."));
        }
    }

    /** Throws {@link InvalidField}. */
    Topology resolve() {
        ApplicationSpec spec = application.spec();
        return members(
                new Scope("spec", application.metadata().name(), spec.placement(), 1, 0),
                spec.components(),
                spec.groups(),
                spec.dependencies(),
                null);
    }

    private Topology members(
            Scope scope,
            List<ComponentUse> components,
            List<GroupUse> groups,
            Dependencies dependencies,
            @Nullable Group definedBy) {
        var uses = new LinkedHashMap<String, Function<StartupOrder, Topology.Part>>();
        var byDefinition = new HashMap<String, List<String>>();
        for (int i = 0; i < components.size(); i++) {
            ComponentUse use = components.get(i);
            String field = scope.field() + ".components[" + i + "]";
            claim(use.name(), field, scope);
            uses.put(use.name(), order -> service(use, field, scope, order));
            if (use.component() != null)
                byDefinition
                        .computeIfAbsent(use.component(), name -> new ArrayList<>())
                        .add(use.name());
        }
        for (int i = 0; i < groups.size(); i++) {
            GroupUse use = groups.get(i);
            String field = scope.field() + ".groups[" + i + "]";
            claim(use.name(), field, scope);
            uses.put(use.name(), order -> branch(use, field, scope, order));
            if (use.group() != null)
                byDefinition
                        .computeIfAbsent(use.group(), name -> new ArrayList<>())
                        .add(use.name());
        }
        String field = scope.field() + (definedBy == null ? ".dependencies" : ".group");
        Function<Dependencies.Aliases, List<String>> resolved = list -> list.aliases().stream()
                .flatMap(word -> member(word, uses.keySet(), byDefinition)
                        .or(() -> unknown(field, word, scope, uses.keySet(), definedBy))
                        .stream())
                .toList();
        var order = new StartupOrder(
                field,
                uses.keySet(),
                dependencies.startupOrders().stream().map(resolved).toList());
        return new Topology(
                order.members().stream()
                        .map(alias -> Objects.requireNonNull(uses.get(alias)).apply(order))
                        .toList(),
                dependencies.terminationBehaviour(),
                dependencies.scalingDependents().stream()
                        .map(resolved)
                        .filter(set -> !set.isEmpty())
                        .toList());
    }

    private static Optional<String> member(String word, Set<String> aliases, Map<String, List<String>> byDefinition) {
        String name = PREFIX.matcher(word).replaceFirst("");
        if (aliases.contains(name)) return Optional.of(name);
        List<String> uses = byDefinition.getOrDefault(name, List.of());
        return uses.size() == 1 ? Optional.of(uses.get(0)) : Optional.empty();
    }

    private Optional<String> unknown(
            String field, String word, Scope scope, Set<String> members, @Nullable Group definedBy) {
        var error = new InvalidField(
                field,
                "%snames \"%s\", which is no member of %s; those are %s"
                        .formatted(
                                definedBy == null
                                        ? ""
                                        : "is Group " + definedBy.metadata().name() + ", which ",
                                word,
                                scope.path(),
                                String.join(", ", members)));
        if (definedBy == null) throw error;
        mismatches.accept(error);
        return Optional.empty();
    }

    private void claim(String alias, String field, Scope scope) {
        String path = scope.path() + " -> " + alias;
        String first = aliases.putIfAbsent(alias, path);
        if (first != null)
            throw new InvalidField(
                    field + ".alias", "repeats \"%s\": it is both %s and %s".formatted(alias, first, path));
        Require.that(
                aliases.size() <= MOST_WORKLOADS,
                field,
                "is one too many: an application has at most " + MOST_WORKLOADS + " aliases");
    }

    private Topology.Service service(ComponentUse use, String field, Scope scope, StartupOrder order) {
        String alias = use.name();
        ComponentSpec defined = use.component() == null
                ? null
                : ((Component) definition(Kind.COMPONENT, use.component(), field + ".component", scope)).spec();
        workloads += scope.copies();
        Require.that(
                workloads <= MOST_WORKLOADS,
                field,
                "is one too many: with every group at its max, an application has at most " + MOST_WORKLOADS
                        + " components");
        Require.that(
                alias.length()
                                + scope.numbers()
                                + 1
                                + Math.max(application.metadata().name().length(), Values.LONGEST_KEY)
                        <= Require.MAX_NAME_LENGTH,
                field,
                "would get too long a name from the groups around it; shorten its alias");
        int max = Objects.requireNonNullElse(use.max(), use.min());
        try {
            ComponentSpec spec = merged(use, defined);
            return new Topology.Service(
                    alias,
                    use.min(),
                    max,
                    order.after(alias),
                    order.behind(alias),
                    spec,
                    workload(use, spec, max, scope));
        } catch (InvalidField invalid) {
            throw new InvalidField(
                    invalid.field().isEmpty() ? field : field + "." + invalid.field(),
                    String.valueOf(invalid.getMessage()));
        }
    }

    private ComponentSpec merged(ComponentUse use, @Nullable ComponentSpec defined) {
        ComponentSpec base = defined != null
                ? defined
                : new ComponentSpec(null, use.run(), Needs.NOTHING, use.external(), List.of(), null, Map.of());
        var payload = new HashMap<>(application.spec().payload());
        payload.putAll(base.payload());
        payload.putAll(use.payload());
        return new ComponentSpec(
                base.description(),
                base.run(),
                Objects.requireNonNullElse(use.resources(), base.resources()),
                base.external(),
                Stream.concat(base.exports().stream(), use.exports().stream())
                        .distinct()
                        .toList(),
                use.hostName() != null ? use.hostName() : base.hostName(),
                payload);
    }

    private static @Nullable WorkloadSpec workload(ComponentUse use, ComponentSpec spec, int max, Scope scope) {
        if (spec.run() == null) {
            Require.that(use.autoscale() == null && max == 1, "", "is external, and so takes no min, max or autoscale");
            return null;
        }
        Placement placement = use.placement() != null
                ? use.placement()
                : Objects.requireNonNullElse(scope.placement(), Placement.ANYWHERE);
        return new WorkloadSpec(
                use.min(),
                WorkloadSpec.Per.FLEET,
                spec.run(),
                spec.resources(),
                placement,
                use.failover(),
                use.rollout(),
                Disruption.STANDARD,
                0,
                null,
                use.deleteVolumes(),
                use.autoscale() == null ? null : use.autoscale().between(use.min(), max));
    }

    private Topology.Branch branch(GroupUse use, String field, Scope outer, StartupOrder order) {
        String alias = use.name();
        int max = Objects.requireNonNullElse(use.max(), use.min());
        // An instance that is leaving keeps its number, so numbers can run to twice the maximum.
        int numbers = outer.numbers() + 1 + Integer.toString(2 * max).length();
        var scope = new Scope(
                field,
                outer.path() + " -> " + alias,
                use.placement() != null ? use.placement() : outer.placement(),
                Math.min(outer.copies() * max, MOST_WORKLOADS + 1),
                outer.copies() * max == 1 ? 0 : numbers);
        Group group = use.group() == null ? null : (Group) definition(Kind.GROUP, use.group(), field + ".group", outer);
        Topology members = group == null
                ? members(
                        scope,
                        use.components(),
                        use.groups(),
                        Objects.requireNonNullElse(use.dependencies(), Dependencies.NONE),
                        null)
                : members(
                        scope,
                        completed(
                                use.components(),
                                ComponentUse::component,
                                group.spec().components(),
                                ComponentUse::of,
                                field + ".components",
                                group),
                        completed(
                                use.groups(),
                                GroupUse::group,
                                group.spec().groups(),
                                GroupUse::of,
                                field + ".groups",
                                group),
                        Objects.requireNonNullElse(
                                use.dependencies(), group.spec().dependencies()),
                        use.dependencies() == null ? group : null);
        return new Topology.Branch(alias, use.min(), max, order.after(alias), order.behind(alias), members);
    }

    /** With the members of the group that the application does not mention. */
    private <T> List<T> completed(
            List<T> uses,
            Function<T, @Nullable String> definitionOf,
            List<String> members,
            Function<String, T> plain,
            String field,
            Group group) {
        var mentioned = new HashSet<String>();
        for (int i = 0; i < uses.size(); i++) {
            String name = definitionOf.apply(uses.get(i));
            if (name != null && members.contains(name)) mentioned.add(name);
            else
                mismatches.accept(new InvalidField(
                        field + "[" + i + "]",
                        "is not in Group %s, which has %s"
                                .formatted(group.metadata().name(), members)));
        }
        var all = new ArrayList<>(uses);
        for (String member : members) {
            try {
                if (mentioned.add(member)) all.add(plain.apply(member));
            } catch (InvalidField noAlias) {
                throw new InvalidField(
                        field, "must give %s an alias, because its name cannot be one".formatted(member));
            }
        }
        return all;
    }

    private Resource definition(Kind kind, String name, String field, Scope scope) {
        String namespace = application.metadata().namespace();
        return definitions
                .apply(kind, new Key(namespace, name))
                .orElseThrow(() -> new InvalidField(
                        field,
                        "names a %s that namespace %s does not have: %s -> %s"
                                .formatted(Spelling.of(kind), namespace, scope.path(), name)));
    }
}
