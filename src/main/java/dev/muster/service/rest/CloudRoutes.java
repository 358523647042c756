package dev.muster.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bus.AuditBus;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.CredentialsBus;
import dev.muster.bus.StoreBus;
import dev.muster.format.Documents;
import dev.muster.format.Kubeconfigs;
import dev.muster.model.AuditRecord;
import dev.muster.model.Cluster;
import dev.muster.model.Credentials;
import dev.muster.model.ErrorCode;
import dev.muster.model.HostPort;
import dev.muster.model.Kind;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Remnants;
import io.vertx.core.Future;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operations about clouds and the clusters that Muster builds there. */
record CloudRoutes(Backend backend, Bodies bodies) {
    Map<String, Call.Handler> byId() {
        return Map.of(
                "getKubeconfig",
                this::kubeconfig,
                "listLeftovers",
                call -> sweep(call, null),
                "removeLeftovers",
                this::remove);
    }

    private Future<?> remove(Call call) {
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> Refusal.unless(Documents.readBody(files.get(0), Remnants.Choice.class)),
                choice -> sweep(call, choice));
    }

    private Future<Void> sweep(Call call, Remnants.@Nullable Choice choice) {
        var sweep = new ControllerBus.Sweep(choice, call.principal().name());
        return (choice == null
                        ? backend.ask("controller", ControllerBus.SWEEP, sweep).map(Refusal::unless)
                        : backend.write(ControllerBus.SWEEP, sweep))
                .compose(found -> Future.all(found.items().stream()
                                .filter(Remnants.Item::removed)
                                .map(item -> AuditBus.record(
                                        backend.bus(),
                                        call.terms(),
                                        new AuditRecord.Target(null, null, item.id()),
                                        AuditRecord.Result.DELETED))
                                .toList())
                        .compose(recorded -> call.answer().json(200, found)));
    }

    private Future<?> kubeconfig(Call call) {
        return backend.read(StoreBus.GET, new StoreBus.Lookup(Kind.CLUSTER, call.key()))
                .map(Cluster.class::cast)
                .compose(cluster -> {
                    HostPort endpoint = endpointOf(cluster);
                    return backend.ask("controller", CredentialsBus.OF, cluster.generatedConfig())
                            .map(Refusal::unless)
                            .compose(keys -> {
                                Credentials.Kubernetes access = Objects.requireNonNull(keys.kubernetes());
                                String text = Kubeconfigs.write(
                                        cluster.metadata().name(),
                                        endpoint,
                                        Objects.requireNonNull(access.certificateAuthority()),
                                        Objects.requireNonNull(access.token()));
                                return AuditBus.record(
                                                backend.bus(),
                                                call.terms(),
                                                AuditRecord.Target.of(Kind.CLUSTER, cluster.key()),
                                                AuditRecord.Result.READ)
                                        .compose(recorded ->
                                                call.answer().bytes(200, "application/yaml", text.getBytes(UTF_8)));
                            });
                });
    }

    private static HostPort endpointOf(Cluster cluster) {
        ProvisionStatus status = cluster.status().provision();
        if (status == null)
            throw new Refusal(
                    ErrorCode.CONFLICT,
                    "Muster did not build cluster %s, so it has no kubeconfig to give.".formatted(cluster.key()),
                    "Ask whoever runs that cluster.");
        if (status.endpoint() == null)
            throw new Refusal(
                    ErrorCode.CONFLICT,
                    "Cluster %s has no endpoint yet. %s".formatted(cluster.key(), status.progress()),
                    "Run `muster wait cluster %s`.".formatted(cluster.key().arguments()));
        return status.endpoint();
    }
}
