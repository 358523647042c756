package dev.muster.cli.options;

import dev.muster.cli.client.WrongUsage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For a command that stays, unless told not to, for something that may rightly take hours. */
public final class FollowOptions {
    @Option(names = "--no-wait", order = 71, description = "Say how far it is, and do not stay.")
    boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            order = 72,
            converter = DurationReader.class,
            description = "How long to stay. Default: no limit.")
    @Nullable
    Duration timeout;

    /** Call this before the write, so that a contradiction changes nothing. */
    public void check() {
        if (noWait && timeout != null) throw new WrongUsage("--timeout cannot go with --no-wait.");
    }

    public boolean follows() {
        return !noWait;
    }

    public @Nullable Duration timeout() {
        return timeout;
    }
}
