package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.model.Key;
import dev.muster.rpc.pki.Pin;
import dev.muster.rpc.pki.PinnedToken;

/** A join token as it is handed to a host, and the command that uses it there. */
public record Invitation(String token, String command) {
    /** Takes the answer of {@code getTls}. */
    public static Invitation of(String secret, Key cluster, Document tls) {
        String token = tls.flag("grpcTls")
                ? new PinnedToken(secret, Pin.parse(tls.text("digest")).orElseThrow()).text()
                : secret;
        String servers = tls.texts("grpc").isEmpty() ? "HOST:PORT" : String.join(",", tls.texts("grpc"));
        return new Invitation(
                token,
                "muster agent --join %s%s --cluster %s --token %s"
                        .formatted(
                                servers.contains("[") ? "'" + servers + "'" : servers,
                                cluster.namespace().equals(Key.DEFAULT_NAMESPACE)
                                        ? ""
                                        : " --namespace " + cluster.namespace(),
                                cluster.name(),
                                token));
    }
}
