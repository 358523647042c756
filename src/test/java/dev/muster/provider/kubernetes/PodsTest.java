package dev.muster.provider.kubernetes;

import static dev.muster.provider.kubernetes.ControlPlane.nameOf;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Outcome;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Samples;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Instances under a real controller manager and scheduler. */
@Tag("backends")
class PodsTest {
    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void anInstanceIsAPodOnItsNodeAndOthersPodsTakeRoom() {
        bench.register(
                plane.url(),
                new KubernetesSpec("muster", "shop-account", null, KubernetesSpec.PublicService.NODE_PORT));
        Berth web = bench.running("node-2");

        JsonNode pod = plane.pods(web.uid()).get(0);
        assertThat(pod.at("/spec/nodeName").asText()).isEqualTo("node-2");
        assertThat(pod.at("/spec/serviceAccountName").asText()).isEqualTo("shop-account");
        assertThat(pod.at("/spec/containers/0/resources/limits").toString())
                .isEqualTo("{\"cpu\":\"1\",\"memory\":\"1Gi\"}");
        String clusterIp = plane.list(ControlPlane.SERVICES, web.uid())
                .get(0)
                .at("/spec/clusterIP")
                .asText();
        assertThat(bench.listed().get(0).endpoints())
                .containsExactly(new Endpoint("http", clusterIp, 20_000), new Endpoint("Admin_UI", clusterIp, 9000));
        assertThat(bench.<List<Berth>>call(link -> link.berths(bench.authority)))
                .containsExactly(web);
        assertThat(bench.<Outcome<String>>call(link -> link.logs(web, 2)))
                .isEqualTo(new Outcome.Ok<>("two\nthree from /containerLogs/muster/%s/main\n".formatted(nameOf(pod))));

        plane.call("POST", "/api/v1/namespaces/default/pods", """
                {"metadata": {"name": "theirs"},
                 "spec": {"nodeName": "node-1", "containers": [{"name": "a", "image": "a", "resources": {"requests": {"cpu": "1500m"}}}]}}
                """).ok();
        eventually(() -> assertThat(bench.room().usedByOthers().asMap()).isEqualTo(Map.of("cpu", 1500L)));
        assertThat(bench.room().total()).isEqualTo(Resources.of(8000, 16 * Bytes.GIB));
        plane.call("DELETE", "/api/v1/namespaces/default/pods/theirs?gracePeriodSeconds=0", "")
                .ok();
        eventually(() -> assertThat(bench.room().usedByOthers()).isEqualTo(Resources.NONE));
    }

    @Test
    void kubernetesDrainsANodeAndTheInstanceIsNotLost() {
        plane.kubelet().addNode("leaving", "\"cpu\": \"4\", \"memory\": \"8Gi\"");
        eventually(() -> assertThat(bench.room().nodes()).hasSize(3));
        Berth web = bench.running("leaving");
        String first = nameOf(plane.pods(web.uid()).get(0));

        plane.call("PATCH", "/api/v1/nodes/leaving", "{\"spec\": {\"unschedulable\": true}}")
                .ok();
        plane.call(
                        "POST",
                        ControlPlane.PODS + "/" + first + "/eviction",
                        "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"%s\"}}"
                                .formatted(first))
                .ok();
        plane.call("DELETE", "/api/v1/nodes/leaving", "").ok();

        eventually(() -> assertThat(plane.pods(web.uid())).singleElement().satisfies(pod -> {
            assertThat(pod.at("/spec/nodeName").asText()).startsWith("node-");
            assertThat(pod.at("/status/phase").asText()).isEqualTo("Running");
        }));
        bench.awaitSighting(web, Sighting::ready);
        assertThat(bench.room().nodes()).contains(new Room.Node("leaving", true, Resources.of(0, 0), Resources.NONE));
    }

    @Test
    void aBoundInstanceWaitsForItsOwnNodeAndHasItsGracePeriod() {
        Assignment free = bench.assignment("\"container\": {\"image\": \"web\"}, \"stop\": {\"grace\": \"90500ms\"}");
        var bound = new Assignment(
                new Berth(free.berth().instance(), "late"),
                "web",
                0,
                free.run(),
                Resources.NONE,
                Map.of(),
                null,
                0,
                true);
        bench.start(bound);
        bench.awaitSighting(bound.berth(), seen -> seen.message().contains("cannot be scheduled"));

        plane.kubelet().addNode("late", "\"cpu\": \"1\", \"memory\": \"1Gi\"");
        try {
            bench.awaitSighting(bound.berth(), Sighting::ready);
            JsonNode pod = plane.pods(bound.berth().uid()).get(0);
            assertThat(pod.at("/spec/nodeName").asText()).isEqualTo("late");
            assertThat(pod.at("/spec/terminationGracePeriodSeconds").asInt()).isEqualTo(91);
        } finally {
            plane.call("DELETE", "/api/v1/nodes/late", "").ok();
        }
    }

    @Test
    void aStopIsConfirmedOnlyOnceThePodIsGone() {
        Berth web = bench.running("node-1");
        plane.kubelet().lingering().add(web.uid());

        bench.stop(web);
        eventually(
                () -> assertThat(plane.pods(web.uid()).get(0).path("metadata").has("deletionTimestamp"))
                        .isTrue());
        eventually(() -> assertThat(setOf(web).at("/status/observedGeneration"))
                .isEqualTo(setOf(web).at("/metadata/generation")));
        assertThat(bench.stop(web).phase()).isEqualTo(InstancePhase.STOPPING);
        assertThat(bench.listed()).extracting(Sighting::phase).containsExactly(InstancePhase.STOPPING);
        assertThat(plane.list(ControlPlane.SERVICES, web.uid())).hasSize(1);

        plane.kubelet().lingering().remove(web.uid());
        eventually(() -> assertThat(bench.stop(web).phase()).isEqualTo(InstancePhase.STOPPED));
        assertThat(plane.pods(web.uid())).isEmpty();
        assertThat(plane.list(ControlPlane.SERVICES, web.uid())).isEmpty();
        assertThat(bench.listed()).isEmpty();
    }

    @Test
    void aStopOutlastsTheConnectionAndIsSweptAnHourLater() {
        Assignment late = bench.assignment("web", "node-1", Resources.NONE);
        Berth recent = bench.assignment("web", "node-1", Resources.NONE).berth();
        bench.stop(late.berth());
        bench.stop(recent);
        bench.register(plane.url() + "/", null);
        assertThat(bench.start(late).phase()).isEqualTo(InstancePhase.STOPPED);

        String set = ControlPlane.SETS + "/" + nameOf(setOf(late.berth()));
        plane.call(
                        "PATCH",
                        set,
                        "{\"metadata\": {\"annotations\": {\"muster.dev/stopped-at\": \"%s\"}}}"
                                .formatted(Instant.now().minusSeconds(3601)))
                .ok();
        eventually(() -> {
            bench.room();
            assertThat(plane.call("GET", set, "").status()).isEqualTo(404);
        });
        assertThat(setOf(recent).at("/spec/replicas").asInt()).isZero();
    }

    @Test
    void manyStartInOneCallAndAreListedInPages() {
        List<Assignment> many = Stream.generate(() -> bench.assignment("web", null, Resources.NONE))
                .limit(260)
                .toList();
        List<Berth> stopped = many.stream().skip(20).map(Assignment::berth).toList();
        assertThat(bench.<List<Sighting>>call(link -> link.stop(bench.authority, stopped)))
                .hasSize(240);
        assertThat(bench.<List<Sighting>>call(link -> link.start(bench.authority, many)))
                .hasSize(260);

        bench.register(plane.url() + "/", null);
        assertThat(bench.listed()).hasSize(20);
    }

    @Test
    void podsThatCannotBeScheduledOrPulledSayWhyAndCountAsCrashing() {
        plane.kubelet().lack("missing");
        Assignment huge = bench.assignment("web", "node-1", Resources.of(5000, 0));
        Assignment unknown = bench.assignment("missing", "node-1", Resources.NONE);
        bench.start(huge);
        bench.start(unknown);

        assertThat(bench.awaitSighting(huge.berth(), seen -> seen.crashes() == 3)
                        .message())
                .contains("cannot be scheduled", "Insufficient cpu");
        assertThat(bench.awaitSighting(unknown.berth(), seen -> seen.crashes() == 3)
                        .message())
                .isEqualTo("Its image cannot be pulled: missing: not found");
    }

    @Test
    void anInstanceThatKubernetesRefusesFailsWithItsWords() {
        Assignment valid = bench.assignment("web", "node-1", Resources.NONE);
        var invalid = new Assignment(
                Samples.berth(valid.berth().uid(), "No Such Node"), "web", 0, valid.run(), Resources.NONE);

        Sighting refused = bench.start(invalid);

        assertThat(refused.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(refused.message()).contains("Kubernetes refuses its ReplicaSet", "No Such Node");
        assertThat(bench.start(valid).phase()).isEqualTo(InstancePhase.STOPPED);
    }

    @Test
    void aSetThatIsNotOursIsNeverChanged() {
        Assignment web = bench.assignment("web", "node-1", Resources.NONE);
        bench.stop(web.berth());
        String set = ControlPlane.SETS + "/" + nameOf(setOf(web.berth()));
        plane.call(
                        "PATCH",
                        set,
                        "{\"metadata\": {\"labels\": {\"muster.dev/installation\": \"theirs\"}, \"annotations\": null}}")
                .ok();
        bench.register(plane.url() + "/", null);
        JsonNode before = plane.get(set).path("metadata");

        assertThat(bench.start(web).message()).contains("that Muster did not create");
        assertThatThrownBy(() -> bench.stop(web.berth())).hasMessageContaining("that Muster did not create");

        JsonNode after = plane.get(set).path("metadata");
        assertThat(List.of("labels", "annotations", "generation", "uid"))
                .allMatch(field -> after.path(field).equals(before.path(field)));
        plane.call("DELETE", set, "").ok();
    }

    @Test
    void anAdministratorsLinkMakesItsNamespaceAndCannotLeavePodsBehindInIt() throws IOException {
        bench.signInWith(LinkBench.token(plane, plane.adminToken()));
        var own = new KubernetesSpec("made-by-muster", null, null, KubernetesSpec.PublicService.NODE_PORT);
        bench.register(plane.url(), own);
        bench.room();
        Berth web = bench.running("node-1");

        bench.register(plane.url(), null);
        assertThat(bench.whyUnwatchable()).contains("still has pods in namespace made-by-muster");
        assertThatThrownBy(() -> bench.stop(web)).hasMessageContaining("made-by-muster");
        bench.register(plane.url(), own);
    }

    /** A custom resource stands in for the metrics server, which needs real kubelets. */
    @Test
    void usageIsWhatTheMetricsSayWhereThereAreAny() {
        Berth web = bench.running("node-1");
        assertThat(bench.<List<Usage>>call(link -> link.usage(List.of(web)))).isEmpty();

        plane.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: pods.metrics.k8s.io, annotations: {api-approved.kubernetes.io: "unapproved, for a test"}}
                spec:
                  group: metrics.k8s.io
                  scope: Namespaced
                  names: {plural: pods, kind: PodMetrics}
                  versions:
                    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                """);
        JsonNode pod = plane.pods(web.uid()).get(0);
        eventually(() -> plane.call("POST", "/apis/metrics.k8s.io/v1beta1/namespaces/muster/pods", """
                {"apiVersion": "metrics.k8s.io/v1beta1", "kind": "PodMetrics", "metadata": {"name": "%s", "labels": %s},
                 "containers": [{"name": "main", "usage": {"cpu": "12345678n", "memory": "2048Ki"}}]}
                """.formatted(
                                nameOf(pod), pod.at("/metadata/labels")))
                .ok());

        assertThat(bench.<List<Usage>>call(link -> link.usage(List.of(web))))
                .containsExactly(new Usage(web.uid(), new Cpu(13), new Bytes(2 * Bytes.MIB)));
    }

    private JsonNode setOf(Berth berth) {
        return plane.list(ControlPlane.SETS + "?labelSelector=muster.dev/instance=" + berth.uid())
                .get(0);
    }
}
