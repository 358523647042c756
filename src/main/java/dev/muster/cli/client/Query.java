package dev.muster.cli.client;

import dev.muster.model.Kind;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The resources of one kind that pass some filters.
 *
 * @param namespace absent for all of them, and for a kind that has none
 * @param filters the list's query parameters
 */
public record Query(Kind kind, @Nullable String namespace, Map<String, String> filters) implements Scope {
    public Query {
        if (!kind.namespaced()) namespace = null;
        if (namespace != null) Target.requireName("namespace", namespace);
        filters = Collections.unmodifiableMap(new TreeMap<>(filters));
    }

    /** The instances of a workload, or those on a cluster of that name in any namespace. */
    public static Query instancesOf(Target owner) {
        return owner.kind() == Kind.CLUSTER
                ? new Query(Kind.INSTANCE, null, Map.of("cluster", owner.name()))
                : new Query(Kind.INSTANCE, owner.namespace(), Map.of("workload", owner.name()));
    }

    /** Whether one of {@link #instancesOf} is really the owner's: clusters of one name in different namespaces share a list. */
    public static boolean belongsTo(Target owner, Document instance) {
        return owner.kind() != Kind.CLUSTER
                || instance.text("spec.clusterNamespace").equals(owner.namespace());
    }

    public Request request() {
        Request request = Request.get((namespace == null ? "/" : "/namespaces/" + namespace + "/") + kind.plural());
        for (var filter : filters.entrySet()) request = request.with(filter.getKey(), filter.getValue());
        return request;
    }

    public void forEach(Api api, Consumer<Document> each) {
        api.pages(request(), page -> page.list("items").forEach(each));
    }

    @Override
    public String toString() {
        return kind.plural() + conditions();
    }

    /** Reads on from a plural: {@code " with phase Lost in namespace shop"}. */
    public String conditions() {
        String with = filters.entrySet().stream()
                .map(filter -> filter.getKey() + " " + filter.getValue())
                .collect(Collectors.joining(" and "));
        String where = namespace == null ? " in any namespace" : " in namespace " + namespace;
        return (with.isEmpty() ? "" : " with " + with) + (kind.namespaced() ? where : "");
    }
}
