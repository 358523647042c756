package dev.muster.provider.kubernetes;

import static dev.muster.provider.kubernetes.ControlPlane.nameOf;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Plot;
import dev.muster.model.Sighting;
import dev.muster.provider.kubernetes.objects.Claims;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Claims under Kubernetes' real binder, scheduler and protection of claims in use. */
@Tag("backends")
class VolumesTest {
    private static final String STORE = """
        "container": {"image": "store"},
        "volumes": [{"name": "data", "path": "var/data"}, {"name": "files", "path": "/files", "size": "5Gi"}]
        """;

    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void claimsOutliveTheirInstancesServeOneAtATimeAndGoOnlyByAnErase() {
        bench.register(plane.url(), new KubernetesSpec("muster", null, "fast", KubernetesSpec.PublicService.NODE_PORT));
        Assignment first = bench.assignment(STORE, "Store.0", 0);
        Assignment neighbour = bench.assignment(STORE, "store-0", 0);
        bench.start(neighbour);
        bench.running(first);
        bench.awaitSighting(neighbour.berth(), Sighting::ready);
        List<JsonNode> claims = claimsOf(first);
        assertThat(claims)
                .extracting(
                        claim -> claim.at("/spec/resources/requests/storage").asText() + " "
                                + claim.at("/spec/storageClassName").asText())
                .containsExactly("1Gi fast", "5Gi fast");
        JsonNode container = plane.pods(first.berth().uid()).get(0).at("/spec/containers/0");
        assertThat(container.findValuesAsText("mountPath")).containsExactly("/var/data", "/files");
        assertThat(container.path("env").toString()).contains("{\"name\":\"VOLUME_DATA\",\"value\":\"/var/data\"}");

        plane.kubelet().lingering().add(first.berth().uid());
        bench.stop(first.berth());
        Assignment second = bench.assignment(STORE, "Store.0", 0);
        bench.start(second);
        bench.awaitSighting(second.berth(), seen -> seen.message().contains("still has its volume"));
        eventually(() -> assertThat(plane.pods(second.berth().uid())
                        .get(0)
                        .at("/status/conditions")
                        .toString())
                .contains("anti-affinity"));
        plane.kubelet().lingering().remove(first.berth().uid());
        bench.awaitSighting(second.berth(), Sighting::ready);
        assertThat(erase("Store.0")).isEmpty();
        assertThat(claimsOf(second)).isEqualTo(claims);

        bench.stopAndConfirm(second.berth());
        assertThat(claims).allMatch(claim -> status(claim) == 200);
        eventually(() -> assertThat(erase("Store.0")).hasSize(1));
        assertThat(claims).allMatch(claim -> status(claim) == 404);
        assertThat(claimsOf(neighbour))
                .hasSize(2)
                .noneMatch(claim -> claim.path("metadata").has("deletionTimestamp"));
        assertThat(erase("never-was")).hasSize(1);
    }

    @Test
    void aClaimThatIsNotOursIsNeitherUsedNorErased() {
        Assignment store = bench.assignment(STORE, "taken", 0);
        String name = new Claims(bench.authority.installation(), new Key("shop", "taken"))
                .nameOf(store.run().volumes().get(0));
        JsonNode theirs =
                plane.call("POST", ControlPlane.CLAIMS, """
        {"metadata": {"name": "%s"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
        """.formatted(name)).ok();

        Sighting refused = bench.start(store);
        assertThat(refused.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(refused.message()).contains("that Muster did not create", name);
        assertThat(erase("taken")).hasSize(1);
        assertThat(plane.get(ControlPlane.CLAIMS + "/" + nameOf(theirs))
                        .path("metadata")
                        .has("deletionTimestamp"))
                .isFalse();
    }

    private List<Plot> erase(String volume) {
        return bench.call(link -> link.erase(bench.authority, List.of(new Plot("shop", volume, null))));
    }

    private List<JsonNode> claimsOf(Assignment assignment) {
        return plane.pods(assignment.berth().uid()).get(0).at("/spec/volumes").findValuesAsText("claimName").stream()
                .map(name -> plane.get(ControlPlane.CLAIMS + "/" + name))
                .toList();
    }

    private int status(JsonNode claim) {
        return plane.call("GET", ControlPlane.CLAIMS + "/" + nameOf(claim), "").status();
    }
}
