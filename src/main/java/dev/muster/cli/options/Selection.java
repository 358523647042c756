package dev.muster.cli.options;

import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Phases;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Scope;
import dev.muster.cli.client.WrongUsage;
import dev.muster.model.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Picks resources by name, or by kind and filters. */
public final class Selection {
    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Option(
            names = {"-A", "--all-namespaces"},
            order = 51,
            description = "Look in every namespace, and not only in `default`.")
    boolean everywhere;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            order = 52,
            description = "Only those with these labels: tier=edge,env!=test.")
    @Nullable
    String selector;

    @Option(names = "--phase", paramLabel = "PHASE", order = 53, description = "Only those in this phase.")
    @Nullable
    String phase;

    @Option(names = "--workload", paramLabel = "NAME", order = 54, description = "Only the instances of this workload.")
    @Nullable
    String workload;

    @Option(names = "--cluster", paramLabel = "NAME", order = 55, description = "Only the instances on this cluster.")
    @Nullable
    String cluster;

    public boolean everywhere() {
        return everywhere;
    }

    private boolean filters() {
        return selector != null || phase != null || workload != null || cluster != null;
    }

    public boolean narrows() {
        return filters() || namespace.given() != null;
    }

    /** Reads {@code KIND[,KIND...]}, {@code all}, {@code KIND NAME...} or {@code KIND/NAME...}. */
    public List<Scope> scopes(List<String> words) {
        checkNamespace();
        if (words.isEmpty()) throw new WrongUsage("Name a kind: " + KindNames.all() + ".");
        if (NamespaceOption.isBare(words))
            return kinds(words.get(0)).<Scope>map(this::query).toList();
        List<Scope> named = List.copyOf(namespace.targets(words));
        if (filters()) throw new WrongUsage("Give either names or filters, but not both.");
        if (everywhere) throw new WrongUsage("A name is looked up in one namespace: use -n in place of -A.");
        return named;
    }

    /** As {@link #scopes}, where a bare kind must not mean all of that kind by accident. */
    public List<Scope> deliberateScopes(List<String> words, boolean all) {
        List<Scope> scopes = scopes(words);
        boolean named = !(scopes.get(0) instanceof Query);
        if (named && all) throw new WrongUsage("Give either names or --all, but not both.");
        if (!named && !all && !filters())
            throw new WrongUsage(
                    "Say which " + scopes.get(0).kind().plural() + ": give names, a filter such as -l, or --all.");
        return scopes;
    }

    /** Reads nothing, {@code KIND}, {@code KIND NAME} or {@code KIND/NAME}. */
    public EventFilter events(List<String> words) {
        checkNamespace();
        if (selector != null || phase != null) throw new WrongUsage("Events cannot be picked by -l or --phase.");
        return EventFilter.of(words, namespace, workload, cluster);
    }

    private void checkNamespace() {
        if (everywhere && namespace.given() != null) throw new WrongUsage("Give either -n or -A, but not both.");
    }

    /** {@code all} is what a namespace holds, so that deleting it cannot reach schedulers and quotas. */
    private static Stream<Kind> kinds(String word) {
        return word.equals("all")
                ? Stream.of(Kind.CLUSTER, Kind.COMPONENT, Kind.GROUP, Kind.APPLICATION, Kind.WORKLOAD, Kind.INSTANCE)
                : Stream.of(word.split(",", -1)).map(KindNames::parse).distinct();
    }

    private Query query(Kind kind) {
        if (kind != Kind.INSTANCE && (workload != null || cluster != null))
            throw new WrongUsage("--workload and --cluster pick instances, and not " + kind.plural() + ".");
        var filters = new HashMap<String, String>();
        if (selector != null) filters.put("selector", selector);
        if (phase != null) filters.put("phase", Phases.parse(kind, phase));
        if (workload != null) filters.put("workload", workload);
        if (cluster != null) filters.put("cluster", cluster);
        // An unset shell variable would otherwise turn `delete -l "$LABELS"` into a deletion of everything.
        filters.forEach((name, value) -> {
            if (value.isBlank()) throw new WrongUsage("--" + name + " is empty.");
        });
        return new Query(kind, everywhere ? null : namespace.orDefault(), filters);
    }
}
