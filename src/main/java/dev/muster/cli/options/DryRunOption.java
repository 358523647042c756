package dev.muster.cli.options;

import dev.muster.cli.client.Request;
import picocli.CommandLine.Option;

/** Whether to only try a change. */
public final class DryRunOption {
    @Option(names = "--dry-run", order = 70, description = "Say what would happen, and change nothing.")
    boolean given;

    public boolean given() {
        return given;
    }

    public Request appliedTo(Request write) {
        return write.withFlag("dryRun", given);
    }

    /** What follows each result. */
    public String mark() {
        return given ? " (dry run)" : "";
    }
}
