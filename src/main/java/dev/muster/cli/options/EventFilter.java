package dev.muster.cli.options;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which events are wanted. The server picks by kind, namespace and name; the workload and the cluster are picked here,
 * and each stands for its own events and those of its instances.
 */
public record EventFilter(
        @Nullable Kind kind,
        @Nullable String namespace,
        @Nullable String name,
        @Nullable String workload,
        @Nullable String cluster) {
    public EventFilter {
        if (kind != null && !kind.namespaced()) namespace = null;
    }

    public static EventFilter about(Target target) {
        return new EventFilter(target.kind(), target.namespace(), target.name(), null, null);
    }

    /** Reads nothing, {@code KIND}, {@code KIND NAME} or {@code KIND/NAME}. */
    public static EventFilter of(
            List<String> words, NamespaceOption namespace, @Nullable String workload, @Nullable String cluster) {
        if (words.isEmpty()) return new EventFilter(null, namespace.given(), null, workload, cluster);
        if (NamespaceOption.isBare(words))
            return new EventFilter(KindNames.parse(words.get(0)), namespace.given(), null, workload, cluster);
        Target target = namespace.one(words);
        return new EventFilter(target.kind(), target.namespace(), target.name(), workload, cluster);
    }

    public Request request(String path) {
        return Request.get(path)
                .with("kind", kind == null ? null : Spelling.of(kind))
                .with("namespace", namespace)
                .with("name", name);
    }

    public boolean picksHere() {
        return workload != null || cluster != null;
    }

    public boolean passes(Document event) {
        return concerns(event, Kind.WORKLOAD, workload) && concerns(event, Kind.CLUSTER, cluster);
    }

    private static boolean concerns(Document event, Kind owner, @Nullable String wanted) {
        String field = event.text("kind").equals(Spelling.of(owner)) ? "name" : "data." + KindNames.singular(owner);
        return wanted == null || event.text(field).equals(wanted);
    }
}
