package dev.muster.provider.fake;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.FakeSpec;
import dev.muster.model.HostPort;
import dev.muster.model.Probe;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Samples;
import dev.muster.provider.hosts.simulator.SimulatorServer;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The same promises over gRPC, and what only a simulator apart offers. */
class RemoteFakeContractTest extends FakeContractTest {
    private static final Authority AUTHORITY = new Authority("remote", 1);

    private final SimulatorServer simulator = new SimulatorServer(new HostPort("127.0.0.1", 0));

    @Override
    protected Settings settings() {
        await(vertx.deployVerticle(simulator));
        return remote();
    }

    @Test
    void roomAndFaultsCrossTheWire() {
        assertThat(room().nodes())
                .extracting(node -> node.total().get(Resources.CPU))
                .containsExactly(3334L, 3333L, 3333L);
        assertThat(room().usedByOthers().get(Resources.MEMORY)).isBetween(2 * Bytes.GIB - 3, 2 * Bytes.GIB + 3);
        Probe down = onLoop(() -> link("down", FakeSpec.State.DOWN).poll());
        assertThat(down).isInstanceOf(Probe.Down.class);
        assertThatThrownBy(() ->
                        onLoop(() -> link("cut", FakeSpec.State.UNREACHABLE).poll()))
                .hasMessageContaining("refused the connection");
    }

    @Test
    void hundredsOfHungClustersDelayNoOther() {
        List<Future<Probe>> hung = onLoop(() -> Future.succeededFuture(IntStream.range(0, 300)
                .mapToObj(i -> link("hung-" + i, FakeSpec.State.HUNG).poll())
                .toList()));

        assertThat(room().nodes()).hasSize(3);
        assertThat(hung).noneMatch(Future::isComplete);
    }

    @Test
    void anObserverSeesWhatRunsAndHowOftenItWasStarted() {
        ClusterLink west = link("west", FakeSpec.State.READY);
        List<Assignment> both = List.of(Samples.assignment("kept", "node-1"), Samples.assignment("gone", "node-1"));
        onLoop(() -> west.start(AUTHORITY, both));
        onLoop(() -> west.start(AUTHORITY, both));
        onLoop(() -> west.stop(AUTHORITY, List.of(Samples.berth("gone", "node-1"))));

        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + simulator.address() + "/instances"))
                .build();
        eventually(() -> {
            String body = HttpClient.newHttpClient()
                    .send(request, HttpResponse.BodyHandlers.ofString())
                    .body();
            assertThat(new JsonObject(body)
                            .getJsonArray("items").stream()
                                    .map(JsonObject.class::cast)
                                    .filter(item -> item.getString("cluster").equals("west"))
                                    .map(item -> item.getString("name") + " " + item.getString("phase") + " "
                                            + item.getInteger("starts")))
                    .containsExactlyInAnyOrder("kept Running 1", "gone Stopped 1");
        });
    }

    private ClusterLink link(String name, FakeSpec.State state) {
        var fake = new FakeSpec(state, 1, Duration.ZERO, false, 0, Duration.ofSeconds(1));
        return provider().link(vertx, remote(), Samples.profile(name, 1, "fake", Resources.NONE, fake));
    }

    private Settings remote() {
        return Samples.settings(
                Duration.ofSeconds(5), Duration.ofMinutes(2), new Settings.Providers.Fake(true, simulator.address()));
    }
}
