package dev.muster.model;

import java.util.List;

/**
 * What a client or an agent needs to know of a server's TLS.
 *
 * @param authority the certificate of Muster's own, in PEM
 * @param grpc where agents join
 */
public record TlsFacts(
        String authority, String digest, @AlwaysShown List<HostPort> grpc, boolean grpcTls) {
    public TlsFacts {
        grpc = List.copyOf(grpc);
    }
}
