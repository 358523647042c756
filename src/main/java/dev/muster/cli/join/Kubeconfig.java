package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Require;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One context of a kubeconfig, with the files that it names read in.
 *
 * @param name for the cluster, made from the context's
 * @param credentials the {@code spec.kubernetes} of a ProviderConfig
 */
public record Kubeconfig(String name, String server, Document credentials, List<String> warnings) implements Joinable {
    /** Throws {@link Failure}. The file {@code -} is standard input. Without a context, it takes the current or the only one. */
    public static Kubeconfig read(Path file, InputStream in, @Nullable String wanted) {
        Section root = root(file, in);
        String name = wanted != null ? wanted : contextName(root);
        Section context = entry(root, "context", name);
        if (!context.has("cluster")) throw context.wrong("names no cluster");
        Section cluster = entry(root, "cluster", context.text("cluster"));
        String server = cluster.text("server");
        if (server.isEmpty()) throw cluster.wrong("has no server");
        Section user = context.has("user") ? entry(root, "user", context.text("user")) : context.part(Document.EMPTY);
        var access = new Access(cluster, user);
        return new Kubeconfig(
                clusterName(name, context.text("cluster")), server, access.credentials(), access.warnings());
    }

    @Override
    public String toString() {
        return name + " at " + server;
    }

    @Override
    public String provider() {
        return KubernetesSpec.PROVIDER;
    }

    @Override
    public Document appliedTo(Document spec) {
        return spec.with("address", Document.of(server));
    }

    @Override
    public Optional<String> difference(Document cluster, Document config) {
        String address = cluster.text("spec.address");
        return address.replaceAll("/+$", "").equals(server.replaceAll("/+$", ""))
                ? Optional.empty()
                : Optional.of("the address " + address);
    }

    @Override
    public String ifMoved() {
        return "If that cluster has moved, change its spec.address with `muster patch` first.";
    }

    private static Section root(Path file, InputStream in) {
        Section root = Section.read(FileKind.KUBECONFIG, file, in, new ConfigText());
        if (!root.fields().fields().containsKey("contexts")
                && !root.fields().fields().containsKey("clusters"))
            throw new Failure(
                    root.title() + " is no kubeconfig: it has neither clusters nor contexts.",
                    "Check the path after --kubeconfig.");
        return root;
    }

    private static String contextName(Section root) {
        if (root.has("current-context")) return root.text("current-context");
        List<String> names = names(root, "context");
        if (names.size() == 1) return names.get(0);
        throw new Failure(
                root.title() + " has no current-context. " + choices(root, "context"), "Name one with --context.");
    }

    /** The {@code user} of the item of {@code users} with that name, and so on. */
    private static Section entry(Section root, String kind, String name) {
        List<Document> found = root.items(kind + "s").stream()
                .filter(item -> item.text("name").strip().equals(name))
                .toList();
        if (found.size() > 1) throw root.wrong("has " + found.size() + " " + kind + "s named \"" + name + "\"");
        if (found.isEmpty()) {
            throw new Failure(
                    "%s has no %s \"%s\". %s".formatted(root.title(), kind, name, choices(root, kind)),
                    "Name another context with --context, or correct the file.");
        }
        return root.part(
                "The %s \"%s\" in %s".formatted(kind, name, root.title()),
                found.get(0).get(kind));
    }

    private static List<String> names(Section root, String kind) {
        return root.items(kind + "s").stream()
                .map(item -> item.text("name").strip())
                .toList();
    }

    private static String choices(Section root, String kind) {
        List<String> names = names(root, kind);
        if (names.isEmpty()) return "It has no " + kind + "s.";
        return "Its " + kind + "s are: " + Section.listed(names) + ".";
    }

    /** Contexts such as {@code admin@prod} and {@code arn:aws:eks:...:cluster/prod} give way to the end of their cluster's name. */
    private static String clusterName(String context, String cluster) {
        if (Require.isName(context)) return context;
        return cluster.substring(cluster.lastIndexOf('/') + 1).replaceAll("[^A-Za-z0-9_.-]+", "-");
    }
}
