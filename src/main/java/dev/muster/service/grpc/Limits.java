package dev.muster.service.grpc;

import dev.muster.rpc.Caller;
import java.time.Duration;

/** The bounds on what callers may hold at once, besides those in the settings. */
final class Limits {
    static final int CALLS_OF_ADDRESS = 1024;

    /** Of the messages in progress. */
    static final long BYTES_OF_TOKEN = 2L * Caller.MAX_MESSAGE_BYTES;

    static final long BYTES_OF_ADDRESS = 2 << 20;

    /** Fields in one message, at any depth. Each may become an object, from as little as two bytes. */
    static final int FIELDS = 500_000;

    /** From the first byte of a message to its last. */
    static final Duration MESSAGE_TIME = Duration.ofMinutes(2);

    private Limits() {}
}
