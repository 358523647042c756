package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.CredentialsBus;
import dev.muster.bus.Envelope;
import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.InstancePhase;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Run;
import dev.muster.model.SecretKey;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A link to the shared control plane, for an installation and a registration of its own. Closing it stops what it started. */
final class LinkBench implements AutoCloseable {
    static final Settings SETTINGS = SettingsReader.with("collector.timeout=30s", "failover.after=0s");

    final Vertx vertx = Envelope.install(Vertx.vertx());
    final Authority authority = new Authority(UUID.randomUUID().toString(), 1);
    final ControlPlane plane;

    final String clusterUid = UUID.randomUUID().toString();
    private final Provider provider = new KubernetesProvider();
    private final List<Berth> started = new ArrayList<>();
    private volatile Credentials.Kubernetes credentials;
    private ClusterLink link;
    private long revision;

    LinkBench() {
        plane = ControlPlane.shared();
        signInWith(token(plane, plane.token()));
        serve(vertx, () -> credentials);
        await(provider.start(vertx, SETTINGS));
        register(plane.url(), null);
    }

    static void serve(Vertx vertx, Supplier<Credentials.Kubernetes> credentials) {
        await(CredentialsBus.OF.serve(
                vertx.eventBus(),
                key -> Future.succeededFuture(new Outcome.Ok<>(new Credentials(null, credentials.get(), null, null)))));
    }

    static Credentials.Kubernetes token(ControlPlane plane, String token) {
        return new Credentials.Kubernetes(plane.authority(), null, false, new Confidential(token), null, null, null);
    }

    static Profile profile(String uid, long revision, String address, KubernetesSpec where) {
        String spec =
                "{\"provider\": \"kubernetes\", \"providerConfig\": \"kube\", \"address\": \"%s\", \"kubernetes\": %s}"
                        .formatted(address, where == null ? "null" : Json.store(where));
        return new Profile(
                new Ref("default", "kube", uid), revision, "kubernetes", Json.read(spec, ClusterSpec.class), false);
    }

    static Run run(String image) {
        return Json.read("""
                {"container": {"image": "%s", "args": ["--port=$(PORT_HTTP)"]}, "env": [{"name": "MODE", "value": "live"}],
                 "ports": [{"name": "http"}, {"name": "Admin_UI", "port": 9000}], "readiness": {"http": {"port": "http"}}}
                """.formatted(image), Run.class);
    }

    /** Makes a new link, as after a change of the cluster's spec. */
    void register(String address, KubernetesSpec where) {
        link = provider.link(vertx, SETTINGS, profile(clusterUid, ++revision, address, where));
    }

    void signInWith(Credentials.Kubernetes others) {
        credentials = others;
    }

    <T> T call(Function<ClusterLink, Future<T>> call) {
        return await(call.apply(link));
    }

    Room room() {
        Probe probe = call(ClusterLink::poll);
        assertThat(probe).isInstanceOf(Probe.Healthy.class);
        return ((Probe.Healthy) probe).room();
    }

    String whyUnwatchable() {
        Probe probe = call(ClusterLink::poll);
        assertThat(probe).isInstanceOf(Probe.Unwatchable.class);
        return ((Probe.Unwatchable) probe).reason();
    }

    Assignment assignment(String image, String node, Resources resources) {
        String uid = UUID.randomUUID().toString();
        var berth = new Berth(new Ref("shop", "Web_App-0-" + uid.substring(0, 6), uid), node);
        started.add(berth);
        return new Assignment(berth, "Web_App", 0, run(image), resources);
    }

    /** The run is the inside of a JSON object. Each secret's value is its path after "value of ". */
    Assignment assignment(String run) {
        return assignment(run, "data-0", 0);
    }

    Assignment assignment(String run, String volume, int retries) {
        Run read = Json.read("{" + run + "}", Run.class);
        Map<String, Confidential> secrets = read.secretKeys().stream()
                .collect(Collectors.toMap(SecretKey::path, key -> new Confidential("value of " + key.path())));
        return new Assignment(
                assignment("web", "node-1", Resources.NONE).berth(),
                "Web_App",
                0,
                read,
                Resources.NONE,
                secrets,
                read.volumes().isEmpty() ? null : volume,
                retries,
                false);
    }

    /** Returns when it is ready. */
    Sighting running(Assignment assignment) {
        start(assignment);
        return awaitSighting(assignment.berth(), Sighting::ready);
    }

    void stopAndConfirm(Berth berth) {
        eventually(() -> assertThat(stop(berth).phase()).isEqualTo(InstancePhase.STOPPED));
    }

    Sighting start(Assignment assignment) {
        return call(cluster -> cluster.start(authority, List.of(assignment))).get(0);
    }

    /** Returns when it is ready. */
    Berth running(String node) {
        Assignment assignment = assignment("web", node, Resources.of(1000, Bytes.GIB));
        start(assignment);
        awaitSighting(assignment.berth(), Sighting::ready);
        return assignment.berth();
    }

    Sighting stop(Berth berth) {
        return call(cluster -> cluster.stop(authority, List.of(berth))).get(0);
    }

    List<Sighting> listed() {
        return call(cluster -> cluster.list(authority)).sightings();
    }

    Sighting awaitSighting(Berth berth, Predicate<Sighting> wanted) {
        return eventuallyGet(() -> {
            List<Sighting> found = listed().stream()
                    .filter(seen -> seen.uid().equals(berth.uid()))
                    .toList();
            assertThat(found).singleElement().matches(wanted);
            return found.get(0);
        });
    }

    @Override
    public void close() {
        try {
            if (!started.isEmpty()) {
                eventually(() -> assertThat(await(link.stop(authority, started)))
                        .hasSameSizeAs(started)
                        .allMatch(seen -> seen.phase() == InstancePhase.STOPPED));
            }
        } finally {
            await(vertx.close());
        }
    }
}
