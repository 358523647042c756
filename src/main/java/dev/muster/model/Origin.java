package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * How a request reached Muster.
 *
 * @param address of the host at the other end of the connection, which may be a proxy
 * @param operation its id in the REST API, or the gRPC method; never a client's own text
 */
public record Origin(
        Way way, @Nullable String address, @Nullable String operation) {
    /** What a server does on behalf of whoever started it. */
    public static final Origin SERVER = new Origin(Way.SERVER, null, "apply");

    public enum Way {
        REST,
        GRPC,
        BRIDGE,
        SERVER
    }
}
