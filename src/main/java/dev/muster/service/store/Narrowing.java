package dev.muster.service.store;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Purview;

/** Keeps a read within its reader's {@link Purview}. It is part of the query, so pages are full and cursors name nothing foreign. */
final class Narrowing {
    /**
     * Of an instance. No column has it, and the document cannot be cast to JSON, which refuses some strings. Before the
     * spec a user writes only strings, whose quotes are escaped, so nobody can forge what is looked for.
     */
    private static final String CLUSTER_NAMESPACE =
            "split_part(split_part(split_part(%s.document, '\"spec\":{', 2), '\"clusterNamespace\":\"', 2), '\"', 1)";

    private Narrowing() {}

    /** For a query of the table {@code resources}. */
    static Conditions resources(Conditions where, Kind kind, Purview purview) {
        if (kind == Kind.TOKEN) return purview.tokens() ? where : where.add("false");
        if (purview.hasEveryNamespace()) return where;
        Key cluster = purview.cluster();
        if (cluster == null)
            return kind.namespaced() || kind == Kind.NAMESPACE
                    ? where.add(among(where, kind.namespaced() ? "namespace" : "name", purview))
                    : where.add("false");
        return switch (kind) {
            case CLUSTER -> where.equal("namespace", cluster.namespace()).equal("name", cluster.name());
            case INSTANCE -> where.add(placedOn(where, "resources", cluster));
            case WORKLOAD ->
                where.add("exists (select from resources placed where placed.workload = resources.name"
                        + " and placed.namespace = resources.namespace and " + placedOn(where, "placed", cluster)
                        + ")");
            default -> where.add("false");
        };
    }

    /** For a query of the table {@code events}. */
    static Conditions events(Conditions where, Purview purview) {
        if (purview.hasEveryNamespace()) return purview.tokens() ? where : where.add("kind is distinct from 'Token'");
        Key cluster = purview.cluster();
        if (cluster == null)
            return where.add(among(where, "case when kind = 'Namespace' then name else namespace end", purview));
        // An event has no keys but Muster's own, so only its data can hold this with bare quotes.
        String placed = "\"cluster\":\"%s\",\"clusterNamespace\":\"%s\"".formatted(cluster.name(), cluster.namespace());
        return where.add(
                "(kind = 'Cluster' and namespace = %s and name = %s or kind = 'Instance' and strpos(document, %s) > 0)"
                        .formatted(
                                where.parameter(cluster.namespace()),
                                where.parameter(cluster.name()),
                                where.parameter(placed)));
    }

    /** With one namespace, an index still gives the order. */
    static String among(Conditions where, String column, Purview purview) {
        return purview.namespaces().size() == 1
                ? column + " = " + where.parameter(purview.namespaces().get(0))
                : "%s = any (%s::text[])"
                        .formatted(column, where.parameter(purview.namespaces().toArray(String[]::new)));
    }

    private static String placedOn(Conditions where, String table, Key cluster) {
        return "%s.cluster = %s and %s = %s"
                .formatted(
                        table,
                        where.parameter(cluster.name()),
                        CLUSTER_NAMESPACE.formatted(table),
                        where.parameter(cluster.namespace()));
    }
}
