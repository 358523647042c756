package dev.muster.rpc;

import dev.muster.model.HostPort;
import dev.muster.rpc.pki.ClientTls;
import org.jspecify.annotations.Nullable;

/** A gRPC server to call, the bearer token to show it, if any, and its TLS, if it has that. */
public record Peer(
        HostPort address, @Nullable String token, @Nullable ClientTls tls) {
    public Peer(HostPort address, @Nullable String token) {
        this(address, token, null);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
