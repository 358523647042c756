package dev.muster.provider.kubernetes;

import dev.muster.model.Feature;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import dev.muster.provider.CredentialSource;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Deadline;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.client.NotYet;
import dev.muster.provider.kubernetes.client.ServerAddress;
import dev.muster.provider.kubernetes.client.SignIn;
import dev.muster.provider.kubernetes.client.Unusable;
import dev.muster.provider.kubernetes.objects.Manifests;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.Observer;
import dev.muster.provider.kubernetes.objects.Rooms;
import dev.muster.provider.kubernetes.objects.Snapshot;
import dev.muster.rpc.dial.Dialer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that Muster keeps of one cluster: its sign-in, its rights, and the copies of its objects. */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    /** Below this, a pod that waits for room which is just being freed would be given up on. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);

    private final Vertx vertx;
    private final Ref cluster;
    private final KubernetesSpec spec;
    private final Duration timeout;
    private final Paths paths;
    private final ApiServer api;
    private final SignIn signIn;
    private final Rights rights;
    private final Copies copies;
    private final Observer observer;
    private final Sweeper sweeper;

    /** Does no I/O. Throws {@link Unusable} when the address is wrong, or may not be dialled. */
    Connection(Vertx vertx, WorkerExecutor programs, Settings settings, Profile profile) {
        this.vertx = vertx;
        cluster = profile.cluster();
        spec = Objects.requireNonNullElse(profile.spec().kubernetes(), KubernetesSpec.DEFAULT);
        timeout = settings.collector().timeout();
        paths = new Paths(spec.namespace());
        ServerAddress address = ServerAddress.parse(profile.spec().address());
        settings.dial().obstacle(address.place().host()).ifPresent(obstacle -> {
            throw new Unusable(obstacle);
        });
        api = new ApiServer(vertx, new Dialer(vertx, settings.dial()), address, timeout);
        signIn = new SignIn(vertx, programs, api, new CredentialSource(vertx, profile)::current, timeout.dividedBy(3));
        rights = new Rights(api, paths);
        copies = new Copies(vertx, api, paths);
        observer = new Observer(Collections.max(List.of(settings.failover().after(), LEAST_PATIENCE)));
        sweeper = new Sweeper(api, paths, cluster);
    }

    /** A cluster that has answered the first question is not silent, however long the rest takes. */
    Future<Probe> poll() {
        long began = System.nanoTime();
        return identity()
                .onFailure(cause -> {
                    if (!(cause instanceof NotYet)) copies.drop();
                })
                .compose(identity -> Deadline.within(
                        vertx,
                        timeout.multipliedBy(4).dividedBy(5).minusNanos(System.nanoTime() - began),
                        rights.require()
                                .compose(supported ->
                                        snapshot().map(snapshot -> healthy(snapshot, identity, supported))),
                        () -> Future.failedFuture(new NotYet("Muster is reading its nodes and pods."))));
    }

    /** Only silence and the server's own errors count against a cluster. */
    static Future<Probe> verdict(Throwable cause) {
        if (cause instanceof NotYet)
            return Future.succeededFuture(new Probe.Starting(String.valueOf(cause.getMessage())));
        if (Declined.with(cause, Declined.TOO_MANY_REQUESTS))
            return Future.succeededFuture(new Probe.Starting("The API server is busy, and asks Muster to wait."));
        if (cause instanceof IOException || (cause instanceof Declined declined && declined.status() >= 500))
            return Future.failedFuture(cause);
        return Future.succeededFuture(new Probe.Unwatchable(whyUnwatchable(cause)));
    }

    Future<Instances> toChange(Authority authority) {
        return instances(authority, Fence::raise);
    }

    /** The fence's question also shows that the server still answers, which a quiet watch does not. */
    Future<Instances> toRead(Authority authority) {
        return instances(authority, Fence::check);
    }

    Future<Optional<String>> retire(Authority authority, String node) {
        String lease = new Manifests(authority.installation(), cluster, spec).leaseName();
        return signIn.held()
                .compose(signedIn -> rights.require())
                .compose(granted -> new Fence(api, paths, lease, authority.epoch()).raise())
                .onFailure(rights::doubtAfter)
                .compose(admitted -> new Retirement(api, new Batch(vertx, timeout.dividedBy(2)), node).advance());
    }

    Future<PodReader> pods() {
        return signIn.held()
                .compose(signedIn -> snapshot())
                .map(snapshot -> new PodReader(api, paths, cluster, snapshot.bestPods()));
    }

    void close() {
        copies.drop();
        api.close();
    }

    private Future<Instances> instances(Authority authority, Function<Fence, Future<Void>> fencing) {
        var manifests = new Manifests(authority.installation(), cluster, spec);
        var store = new SetStore(api, paths, copies.sets(), rights, manifests);
        var parts = new PartStore(api, paths, rights);
        var claims = new ClaimStore(api, paths, rights, manifests);
        return signIn.held()
                .compose(signedIn -> fencing.apply(new Fence(api, paths, manifests.leaseName(), authority.epoch())))
                .onFailure(rights::doubtAfter)
                .compose(admitted -> snapshot())
                .map(snapshot -> new Instances(
                        store, parts, claims, observer, snapshot, new Batch(vertx, timeout.dividedBy(2))));
    }

    private Future<String> identity() {
        return signIn.renew()
                .compose(signedIn -> askIdentity())
                .recover(cause -> Declined.with(cause, Declined.UNAUTHORIZED)
                                && signIn.discard(new Unusable(whyUnwatchable(cause)))
                        ? signIn.renew().compose(signedIn -> askIdentity())
                        : Future.failedFuture(cause));
    }

    /** Kubernetes has no id of its own, but this namespace is made once and cannot be deleted. */
    private Future<String> askIdentity() {
        return api.get(Paths.NAMESPACES + "/kube-system")
                .map(namespace -> namespace.at("/metadata/uid").asText());
    }

    private Future<Snapshot> snapshot() {
        return copies.snapshot().map(snapshot -> {
            // Going on would start each instance a second time, and confirm stops that stop nothing.
            snapshot.formerNamespace(Mark.label(cluster.uid())).ifPresent(former -> {
                throw new Unusable(("It still has pods in namespace %s. Set spec.kubernetes.namespace back to %s, "
                                + "and drain the cluster before you change it.")
                        .formatted(former, former));
            });
            return snapshot;
        });
    }

    private Probe healthy(Snapshot snapshot, String identity, List<Feature> supported) {
        observer.keepOnly(snapshot);
        sweeper.sweep(snapshot, Instant.now());
        return new Probe.Healthy(Rooms.of(snapshot, Mark.label(cluster.uid()), identity, supported));
    }

    private static String whyUnwatchable(Throwable cause) {
        if (cause instanceof Unusable) return String.valueOf(cause.getMessage());
        if (!(cause instanceof Declined declined)) {
            LOG.debug("A poll failed", cause);
            return "Its provider failed: " + cause;
        }
        return switch (declined.status()) {
            case Declined.UNAUTHORIZED ->
                "The API server refuses its credentials (401): they are wrong, expired or revoked. "
                        + "Put new ones in its ProviderConfig, or run `muster join` again.";
            case Declined.FORBIDDEN ->
                "The API server forbids what Muster needs (403): " + declined.words() + ". " + Rights.REMEDY;
            default -> declined.getMessage() + " Check that spec.address is the URL of a Kubernetes API server.";
        };
    }
}
