package dev.muster.provider.cloud;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.HostPort;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The simulated cloud outlives the server, which dies each time after the cloud has taken a call and before its answer is back. */
@Tag("backends")
class KilledAtEachStepIT {
    private static final String DEV = "namespaces/default/clusters/dev";
    private static final String REQUEST = """
      {"uuid": "lab", "type": 1, "config": {"auth_url": "http://127.0.0.1:1/v3", "username": "u", "password": "p"}}
      ---
      {"name": "dev", "provider_client_config_uuid": "lab", "num_hosts": 3, "num_masters": 2, "type": 1,
       "infra": {"master_flavor": "big", "worker_flavor": "little", "spec": {"template": "linux"}}}
      """;

    private MusterProcess server;
    private volatile String trap = "list";
    private volatile boolean sprung;

    @Test
    void everyStepResumesAndNothingIsMadeTwiceOrLeft(@TempDir Path data) {
        Vertx vertx = Vertx.vertx();
        try (var simulator = MusterProcess.start("simulator", "--listen", "127.0.0.1:0")) {
            HostPort address = HostPort.parse(simulator.awaitLine("The simulator is listening at "));
            var cloud = new Api("http://" + address, "");
            try (var started = MusterProcess.serve(
                    data,
                    "providers.map.openstack=fake",
                    "providers.fake.simulator=127.0.0.1:" + relay(vertx, address),
                    "dial.loopbackOnly=true",
                    "collector.interval=300ms",
                    "collector.misses=100",
                    "clouds.settle=3s")) {
                server = started;
                Api api = server.api();
                api.apply("# A stream of two documents.\n" + REQUEST).ok();
                api.patch(DEV, "{\"spec\": {\"fake\": {\"state\": \"unreachable\", \"startDelay\": \"2s\"}}}")
                        .ok();
                crashAt("Checking", "reserve");
                crashAt("ReservingAddress", "create");
                crashAt("CreatingMachines", "attach");
                crashAt("CreatingMachines", "delete");
                awaitStep("WaitingForApi");
                server.kill();
                server.restart();
                api.patch(DEV, "{\"spec\": {\"fake\": {\"state\": \"ready\"}}}").ok();
                awaitStep("Done");
                assertThat(cloud.get("/machines").ok().get("made").asInt()).isEqualTo(5);
                assertThat(cloud.get("/machines").ok().get("addresses")).hasSize(2);
                assertThat(muster("describe", "cluster", "dev")).contains("Built on:", "dev-master-2", "127.20.0.1");
                assertThat(muster("kubeconfig", "dev")).contains("server: https://127.20.0.1:6443", "token:");
                assertThat(muster("audit", "--outcome", "Read"))
                        .containsPattern("admin .* getKubeconfig +cluster/dev +Read");

                assertThat(muster("scale", "cluster", "dev", "2")).contains("scaled to 2 workers");
                crashAt("RemovingMachines", "release");
                awaitStep("Done");
                assertThat(cloud.get("/machines").ok().get("machines")).hasSize(4);

                assertThat(api.delete(DEV).status()).isEqualTo(202);
                crashAt("Dismantling", "nothing");
                eventually(() -> assertThat(api.get(DEV).status()).isEqualTo(404));
                assertThat(cloud.get("/machines").body()).isEqualTo("{\"machines\":[],\"addresses\":[],\"made\":5}");

                api.apply("# Again.\n" + REQUEST).ok();
                awaitStep("Done");
                api.delete(DEV + "?force=true");
                assertThat(muster("get", "leftovers").lines().filter(line -> line.contains("no longer registered")))
                        .hasSize(7);
                assertThat(muster("delete", "leftovers", "machine-6"))
                        .contains("(machine-6) removed")
                        .hasLineCount(1);
                muster("delete", "leftovers", "--all");
                assertThat(muster("audit", "--operation", "removeLeftovers")
                                .lines()
                                .skip(1))
                        .hasSize(7)
                        .allMatch(line -> line.endsWith("Deleted"))
                        .anyMatch(line -> line.contains("machine-6"));
                assertThat(cloud.get("/machines").body()).isEqualTo("{\"machines\":[],\"addresses\":[],\"made\":10}");
            }
        } finally {
            await(vertx.close());
        }
    }

    private void crashAt(String step, String nextTrap) {
        eventually(() -> assertThat(sprung).as("a call to " + trap).isTrue());
        assertThat(server.api().get(DEV).ok().at("/status/provision/step").asText())
                .isEqualTo(step);
        server.kill();
        trap = nextTrap;
        sprung = false;
        server.restart();
    }

    private void awaitStep(String step) {
        eventually(() -> assertThat(
                        server.api().get(DEV).ok().at("/status/provision/step").asText())
                .isEqualTo(step));
    }

    private String muster(String... arguments) {
        try (var client =
                MusterProcess.start(Map.of("MUSTER_SERVER", server.url(), "MUSTER_TOKEN", server.token()), arguments)) {
            assertThat(client.awaitExit()).as(client.output()).isZero();
            return client.output();
        }
    }

    /** Once the trap has sprung, no answer of the cloud gets through. */
    private int relay(Vertx vertx, HostPort simulator) {
        NetClient client = vertx.createNetClient();
        return await(vertx.createNetServer()
                        .connectHandler(near -> {
                            near.pause();
                            client.connect(simulator.port(), simulator.host()).onSuccess(far -> {
                                far.handler(bytes -> {
                                            if (!sprung || !bytes.toString().startsWith("HTTP/1.1")) near.write(bytes);
                                        })
                                        .exceptionHandler(broken -> near.close());
                                near.handler(bytes -> {
                                            if (bytes.toString().contains("\"verb\":\"" + trap + "\"")) sprung = true;
                                            far.write(bytes);
                                        })
                                        .exceptionHandler(broken -> far.close())
                                        .closeHandler(closed -> far.close())
                                        .resume();
                            });
                        })
                        .listen(0, "127.0.0.1"))
                .actualPort();
    }
}
