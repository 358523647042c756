package dev.muster.cli.options;

import dev.muster.cli.client.WrongUsage;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether to only try a change, or to stay until it has taken effect. */
public final class WriteOptions {
    public static final Duration STANDARD_TIMEOUT = Duration.ofMinutes(5);

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Option(names = "--wait", order = 71, description = "Stay until the change has taken effect.")
    boolean wait;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            order = 72,
            converter = DurationReader.class,
            description = "How long --wait waits. Default: 5m.")
    @Nullable
    Duration timeout;

    /** Call this before the write, so that a contradiction changes nothing. */
    public void check() {
        if (dryRun() && wait)
            throw new WrongUsage("--wait cannot go with --dry-run, which changes nothing to wait for.");
        if (timeout != null && !wait) throw new WrongUsage("--timeout limits --wait, which is not given.");
    }

    public boolean dryRun() {
        return dryRun.given();
    }

    public boolean waits() {
        return wait;
    }

    public Duration timeout() {
        return Objects.requireNonNullElse(timeout, STANDARD_TIMEOUT);
    }

    /** What follows each result. */
    public String mark() {
        return dryRun.mark();
    }
}
