package dev.muster.provider.kubernetes;

import static dev.muster.provider.kubernetes.ControlPlane.nameOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Sighting;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Endpoints, as a real API server allocates them. None is dialled, since no proxy runs. */
@Tag("backends")
class ServicesTest {
    private static final String WEB = """
        "container": {"image": "web"}, "readiness": {"tcp": {"port": "health"}},
        "ports": [{"name": "http", "port": 80, "expose": "public"}, {"name": "admin"}, {"name": "health", "expose": "none"}]
        """;

    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void onlyPublicPortsGetANodePortAndAServiceThatIsDeletedIsMissed() {
        Assignment web = bench.assignment(WEB);
        Sighting seen = bench.running(web);
        JsonNode inside = service(web, "ClusterIP");
        JsonNode outside = service(web, "NodePort");

        assertThat(seen.endpoints())
                .containsExactly(
                        new Endpoint(
                                "http",
                                "127.0.0.1",
                                outside.at("/spec/ports/0/nodePort").asInt()),
                        new Endpoint("admin", inside.at("/spec/clusterIP").asText(), 20_000));
        assertThat(outside.findValuesAsText("targetPort")).containsExactly("80");
        assertThat(inside.findValuesAsText("targetPort")).containsExactly("20000");
        String selector = inside.at("/spec/selector")
                .propertyStream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(Collectors.joining(","));
        assertThat(plane.list(ControlPlane.PODS + "?labelSelector=" + selector))
                .isEqualTo(plane.pods(web.berth().uid()));

        plane.call("DELETE", ControlPlane.SERVICES + "/" + nameOf(outside), "").ok();
        assertThat(bench.awaitSighting(web.berth(), now -> now.crashes() == 3))
                .matches(now -> !now.ready() && now.message().endsWith("is gone."));
    }

    @Test
    void anInstanceIsNotReadyUntilItsLoadBalancerHasAnAddress() {
        bench.register(
                plane.url(), new KubernetesSpec("muster", null, null, KubernetesSpec.PublicService.LOAD_BALANCER));
        Assignment web = bench.assignment(WEB);
        bench.start(web);
        assertThat(bench.awaitSighting(web.berth(), seen -> seen.phase() == InstancePhase.RUNNING))
                .matches(seen -> !seen.ready()
                        && seen.endpoints().isEmpty()
                        && seen.message().contains("has no address yet"));

        plane.call(
                        "PATCH",
                        ControlPlane.SERVICES + "/" + nameOf(service(web, "LoadBalancer")) + "/status",
                        "{\"status\": {\"loadBalancer\": {\"ingress\": [{\"hostname\": \"balancer.invalid\"}]}}}")
                .ok();
        assertThat(bench.awaitSighting(web.berth(), Sighting::ready).endpoints())
                .contains(new Endpoint("http", "balancer.invalid", 80));
    }

    private JsonNode service(Assignment web, String type) {
        return plane.list(ControlPlane.SERVICES, web.berth().uid()).stream()
                .filter(service -> service.at("/spec/type").asText().equals(type))
                .findFirst()
                .orElseThrow();
    }
}
