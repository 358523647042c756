package dev.muster.cli.client;

import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Require;
import java.util.Locale;
import java.util.Optional;

/** One resource, by name. For a kind that has no namespace, any that is given is dropped. */
public record Target(Kind kind, String namespace, String name) implements Scope {
    /** Names become parts of a path, so only well-formed ones get that far. */
    public Target {
        if (kind.namespaced()) requireName("namespace", namespace);
        else namespace = Key.NO_NAMESPACE;
        requireName("name", name);
    }

    static void requireName(String what, String name) {
        try {
            Require.name(what, name);
        } catch (InvalidField wrong) {
            throw new WrongUsage("The " + what + " " + wrong.getMessage() + ".");
        }
    }

    public static Target of(Kind kind, Document resource) {
        return new Target(kind, resource.text("metadata.namespace"), resource.text("metadata.name"));
    }

    /** What an item of an apply's answer is about; empty for a kind that this program does not know. */
    public static Optional<Target> ofItem(Document item) {
        return KindNames.find(item.text("kind"))
                .map(kind -> new Target(kind, item.text("namespace"), item.text("name")));
    }

    /** {@code workload/web}, with the namespace unless that is the default one. */
    public static String label(String kind, String namespace, String name) {
        boolean plain = namespace.isEmpty() || namespace.equals(Key.DEFAULT_NAMESPACE);
        return kind.toLowerCase(Locale.ROOT) + "/" + name + (plain ? "" : " (" + namespace + ")");
    }

    public String path() {
        return (kind.namespaced() ? "/namespaces/" + namespace : "") + "/" + kind.plural() + "/" + name;
    }

    /** How to name it to another command. */
    public String arguments() {
        return KindNames.singular(kind) + "/" + name
                + (!kind.namespaced() || namespace.equals(Key.DEFAULT_NAMESPACE) ? "" : " -n " + namespace);
    }

    @Override
    public String toString() {
        return label(KindNames.singular(kind), namespace, name);
    }
}
