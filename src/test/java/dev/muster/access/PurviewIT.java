package dev.muster.access;

import static dev.muster.access.Guarded.document;
import static dev.muster.access.Guarded.names;
import static dev.muster.access.Guarded.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.service.bridge.Client;
import dev.muster.testing.Api;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a token is shown and can change through the operations that span namespaces. Each test has namespaces of its own. */
@Tag("backends")
class PurviewIT {
    private static final String IDLE = "replicas: 0, run: {container: {image: web}}";

    private static Guarded server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new Guarded(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void pagesAreFullThoughForeignNamespacesLieBetween() {
        var documents = new StringBuilder();
        for (String namespace : List.of("p1", "p2", "p3", "p4", "p5")) {
            documents.append(document("Namespace", "", namespace, ""));
            for (int i = 0; i < 3; i++) documents.append(document("Workload", namespace, namespace + "-" + i, IDLE));
        }
        server.admin.apply(documents.toString()).ok();
        Api two = server.as(server.token("pager", "role: viewer, namespaces: [p4, p2]"));

        JsonNode first = two.get("workloads?limit=4").ok();
        JsonNode second = two.get(
                        "workloads?limit=4&cursor=" + first.get("next").asText())
                .ok();
        assertThat(first.findValuesAsText("name")).containsExactly("p2-0", "p2-1", "p2-2", "p4-0");
        assertThat(second.findValuesAsText("name")).containsExactly("p4-1", "p4-2");
        assertThat(second.has("next")).isFalse();
        String borrowed = server.admin
                .get("namespaces/p1/workloads?limit=1")
                .ok()
                .get("next")
                .asText();
        assertThat(two.get("workloads?limit=1&cursor=" + borrowed).ok().findValuesAsText("name"))
                .containsExactly("p2-0");
        assertThat(names(two.list("namespaces"))).containsExactly("p2", "p4");
        assertThat(two.get("summary")
                        .ok()
                        .get("workloads")
                        .valueStream()
                        .mapToLong(JsonNode::asLong)
                        .sum())
                .isEqualTo(6);
    }

    @Test
    void theFeedHasOnlyTheTokensNamespacesOnEveryWayIn() throws Exception {
        String secret = server.token("follower", "role: viewer, namespaces: [mine]");
        try (Client bridge = server.bridge(secret);
                InputStream stream = server.open(secret, "GET", "/api/v1/events/stream?limit=1", null)
                        .body()) {
            Client.ok(bridge.register("muster.events"));
            server.admin
                    .apply(document("Secret", "theirs", "hidden", "data: {a: b}")
                            + document("Namespace", "", "theirs", ""))
                    .ok();
            server.token("mine", "role: collector");
            server.admin
                    .apply(document("Secret", "mine", "shown", "data: {a: b}"))
                    .ok();

            assertThat(new String(stream.readAllBytes(), UTF_8))
                    .contains("shown")
                    .doesNotContain("theirs", "Token");
            assertThat(Client.ok(bridge.next()).getString("name")).isEqualTo("shown");
            assertThat(Client.ok(bridge.ask("listEvents", null)).getJsonArray("items"))
                    .hasSize(1);
        }
        assertThat(server.as(secret).events())
                .map(event -> event.get("name").asText())
                .containsExactly("shown");
        refused(server.as(secret).get("events?namespace=theirs"), 403);
        assertThat(server.as(server.token("overseer", "role: operator, namespaces: ['*']"))
                        .events())
                .map(event -> event.path("kind").asText())
                .contains("Secret", "Namespace")
                .doesNotContain("Token");
    }

    @Test
    void oneDocumentBeyondTheTokenStopsTheWholeApplyAndItsPlan() {
        Api operator = server.as(server.token("deployer", "role: operator, namespaces: [shop]"));
        String own = document("Workload", "shop", "web", IDLE);
        for (String beyond : List.of(
                document("Workload", "bank", "web", IDLE),
                document("Workload", "", "web", IDLE),
                document("Cluster", "shop", "rack", "provider: external"),
                document("ProviderConfig", "shop", "keys", "proxy: {token: t}"),
                document("Namespace", "", "shop", "quota: {instances: 9999}"),
                document("Scheduler", "", "mine", ""),
                document("Token", "", "root", "role: admin, namespaces: ['*']"))) {
            assertThat(refused(operator.apply(own + beyond), 403)).contains("Nothing was stored", "Token deployer");
            refused(operator.send("POST", "plan", own + beyond), 403);
        }
        assertThat(operator.list("workloads")).isEmpty();

        operator.apply(own).ok();
        refused(operator.patch("namespaces/shop/workloads/web", "{\"metadata\": {\"namespace\": \"bank\"}}"), 400);
        refused(operator.send("POST", "namespaces/shop/workloads", document("Workload", "bank", "web", IDLE)), 400);
        assertThat(server.admin.list("namespaces/bank/workloads")).isEmpty();
    }

    @Test
    void aPruneNeitherTouchesNorNamesWhatTheTokenCouldNotDelete() {
        server.admin
                .send(
                        "POST",
                        "apply?owner=git",
                        document("Workload", "left", "old", IDLE)
                                + document("Workload", "right", "kept", IDLE)
                                + document("Cluster", "left", "kept", "provider: external"))
                .ok();
        Api operator = server.as(server.token("pruner", "role: operator, namespaces: [left]"));
        for (String route : List.of("plan", "apply")) {
            assertThat(operator.send(
                                    "POST",
                                    route + "?owner=git&prune&pruneClusters",
                                    document("Workload", "left", "new", IDLE))
                            .ok()
                            .toString())
                    .contains("\"old\"")
                    .doesNotContain("\"kept\"");
        }
        assertThat(names(server.admin.list("workloads?selector=muster/owner=git")))
                .containsExactly("new", "kept");
        server.admin.get("namespaces/left/clusters/kept").ok();
    }

    @Test
    void aClustersTokenKnowsOnlyWhatRunsOnItWhicheverNamespaceThatIsIn() {
        server.cluster("host", "rack", "sharedWith: [guest]");
        server.cluster("twin", "rack", "");
        String guest = server.workload("guest", "visitor", "rack");
        String twin = server.workload("twin", "lookalike", "rack");
        server.admin.patch("namespaces/twin/instances/" + twin, """
                        {"metadata": {"annotations": {"cluster": "rack", "clusterNamespace": "host",
                          "x\\"spec": "\\"spec\\":{\\"clusterNamespace\\":\\"host\\""}}}""").ok();
        Api rack = server.as(server.token("rack", "role: cluster, cluster: rack, clusterNamespace: host"));

        assertThat(names(rack.list("instances?cluster=rack"))).containsExactly(guest);
        assertThat(names(rack.list("workloads"))).containsExactly("visitor");
        assertThat(rack.list("clusters"))
                .map(each -> each.at("/metadata/namespace").asText())
                .containsExactly("host");
        assertThat(rack.events()).map(event -> event.get("name").asText()).containsOnly("rack", guest);
        assertThat(rack.events())
                .noneMatch(event -> event.get("namespace").asText().equals("twin"));

        String running = "{\"phase\": \"Running\"}";
        rack.post("namespaces/guest/instances/" + guest + "/report", running).ok();
        refused(rack.post("namespaces/twin/instances/" + twin + "/report", running), 404);
        refused(rack.post("namespaces/host/clusters/other/report", "{\"health\": \"Down\"}"), 403);
        Api tenant = server.as(server.token("tenant", "role: admin, namespaces: [guest]"));
        assertThat(refused(
                        tenant.post("namespaces/guest/instances/" + guest + "/report", "{\"phase\": \"Stopped\"}"),
                        403))
                .contains("Only its cluster reports");
    }

    @Test
    void aReportOnOnesOwnClusterReachesNoOtherByItsUid() {
        server.cluster("near", "site", "");
        server.cluster("far", "site", "");
        String secret = server.token("site", "role: cluster, cluster: site, clusterNamespace: near");

        reportDown(secret, "far");
        assertThat(site("far").at("/status/health/state").asText()).isEqualTo("Ready");
        assertThat(site("near").at("/status/health/state").asText()).isEqualTo("Ready");

        reportDown(secret, "near");
        assertThat(site("near").at("/status/health/state").asText()).isEqualTo("Down");
    }

    private static void reportDown(String secret, String withUidOf) {
        var state = ClusterState.newBuilder()
                .setNameSpace("near")
                .setName("site")
                .setState(2)
                .setUid(site(withUidOf).at("/metadata/uid").asText())
                .setIncarnation("one")
                .setSequence(1)
                .build();
        try (GrpcCall call = server.grpc(secret, "proto.ResourceCollectorProtocol/UpdateClusterStatus", state)) {
            assertThat(call.status()).isEqualTo(GrpcCall.OK);
        }
    }

    private static JsonNode site(String namespace) {
        return server.admin.get("namespaces/" + namespace + "/clusters/site").ok();
    }

    @Test
    void aSchedulersTokenEnrolsOnlyItself() {
        Api west = server.as(server.token("west", "role: scheduler"));
        west.put("schedulers/west", "{}").ok();
        assertThat(refused(west.delete("schedulers/scheduler-1"), 403)).contains("of its own name");
        assertThat(west.delete("schedulers/west").status()).isEqualTo(204);
    }

    @Test
    void aCollectorsTokenCannotHaveAnUnregisteredAddressPolled() {
        var madeUp = ClusterProfile.newBuilder()
                .setClusterNameSpace("default")
                .setClusterName("made-up")
                .setClusterSpec(ClusterProfile.ClusterSpecInfo.newBuilder().setClusterIpAddress("127.0.0.1:1"))
                .build();
        try (GrpcCall poll =
                server.grpc(server.token("poller", "role: collector"), "muster.v1.PollRelay/Poll", madeUp)) {
            assertThat(poll.status()).isEqualTo(GrpcCall.NOT_FOUND);
        }
    }
}
