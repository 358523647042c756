package dev.muster.cli.options;

import dev.muster.cli.client.WrongUsage;
import dev.muster.model.InvalidField;
import dev.muster.model.Ownership;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** In whose name files are applied, and what becomes of what has left them. */
public final class OwnerOptions {
    @Option(
            names = "--owner",
            paramLabel = "NAME",
            order = 60,
            description = "Mark the resources as this owner's. Those of another owner are refused.")
    @Nullable
    String owner;

    @Option(
            names = "--prune",
            order = 61,
            description = "Delete the owner's resources that the files no longer have, but for clusters.")
    boolean prune;

    @Option(
            names = "--prune-clusters",
            order = 62,
            description = "With --prune, drain and unregister such clusters too.")
    boolean pruneClusters;

    @Option(names = "--allow-empty", order = 63, description = "With --prune, go on though there are no documents.")
    boolean allowEmpty;

    @Option(names = "--force", order = 64, description = "Take resources over from another owner.")
    boolean force;

    public Ownership ownership() {
        if (owner == null && (prune || force))
            throw new WrongUsage((prune ? "--prune" : "--force") + " needs --owner NAME.");
        if (!prune && (pruneClusters || allowEmpty))
            throw new WrongUsage((pruneClusters ? "--prune-clusters" : "--allow-empty") + " needs --prune.");
        try {
            return new Ownership(owner, prune, pruneClusters, allowEmpty, force);
        } catch (InvalidField wrong) {
            throw new WrongUsage("--owner " + wrong.getMessage() + ".");
        }
    }
}
