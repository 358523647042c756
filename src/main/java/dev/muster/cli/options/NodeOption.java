package dev.muster.cli.options;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Narrows a cordon or a drain from a cluster to one of its nodes. */
public final class NodeOption {
    @Option(names = "--node", paramLabel = "NAME", order = 1, description = "Only this node of the cluster.")
    @Nullable
    String name;

    /** Empty for the whole cluster. */
    public String name() {
        // An unset shell variable would otherwise turn the drain of a node into that of its cluster.
        if (name != null && name.isBlank()) throw new WrongUsage("--node is empty.");
        return Objects.requireNonNullElse(name, "");
    }

    public Document body() {
        return name().isEmpty() ? Document.EMPTY : Document.EMPTY.with("node", Document.of(name()));
    }

    public String subject(Target cluster) {
        return name().isEmpty() ? cluster.toString() : "node " + name() + " of " + cluster;
    }

    /** How to name the same to another command. */
    public String arguments(Target cluster) {
        return cluster.arguments() + (name().isEmpty() ? "" : " --node " + name());
    }
}
