package dev.muster.rpc;

import dev.muster.model.HostPort;
import org.jspecify.annotations.Nullable;

/** A gRPC server to call, and the bearer token to show it, if any. */
public record Peer(HostPort address, @Nullable String token) {
    @Override
    public String toString() {
        return address.toString();
    }
}
