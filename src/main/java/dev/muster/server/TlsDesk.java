package dev.muster.server;

import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.bus.TlsBus;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.model.TlsFacts;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.StoredIssuer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Serves {@link TlsBus#FACTS}. Members are taken to have one {@code tls.mode}. */
final class TlsDesk extends VerticleBase {
    private final Settings settings;
    private final @Nullable HostPort grpc;

    /** Without a gRPC port, those of the members are given. */
    TlsDesk(Settings settings, @Nullable HostPort grpc) {
        this.settings = settings;
        this.grpc = grpc;
    }

    @Override
    public Future<?> start() {
        var issuer = new StoredIssuer(vertx);
        return TlsBus.FACTS.serve(
                vertx.eventBus(),
                empty -> issuer.get()
                        .compose(own ->
                                ports().compose(ports -> vertx.executeBlocking(() -> facts(own, ports), false))));
    }

    private Future<List<HostPort>> ports() {
        if (grpc != null) return Future.succeededFuture(List.of(grpc));
        return StoreBus.ROLL
                .ask(vertx.eventBus(), Empty.VALUE)
                .map(roll -> roll.members().stream()
                        .map(member -> member.card().grpc())
                        .filter(Objects::nonNull)
                        .toList());
    }

    private TlsFacts facts(Issuer own, List<HostPort> ports) {
        return new TlsFacts(
                own.pem(),
                own.pin().toString(),
                ports.stream().map(port -> Exposure.advertised(settings, port)).toList(),
                ports.stream().anyMatch(port -> Exposure.hasTls(settings.tls(), port)));
    }
}
