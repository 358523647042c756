package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of the fleet that a reader is shown. Readers with equal ones can share a read.
 *
 * @param namespaces or {@link Principal#EVERY_NAMESPACE} alone
 * @param cluster if it is given, only that cluster, its instances and their workloads, in whatever namespace
 */
public record Purview(List<String> namespaces, @Nullable Key cluster, boolean tokens) {
    public static final Purview ALL = of(Principal.ADMINISTRATOR);

    public static Purview of(Principal reader) {
        return new Purview(reader.namespaces(), reader.cluster(), reader.administersAll());
    }

    public boolean hasEveryNamespace() {
        return namespaces.contains(Principal.EVERY_NAMESPACE);
    }
}
