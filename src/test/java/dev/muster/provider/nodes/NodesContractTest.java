package dev.muster.provider.nodes;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.ContainerOptions;
import dev.muster.bus.AgentBus;
import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Readiness;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Settings;
import dev.muster.provider.Samples;
import dev.muster.provider.hosts.HostsContract;
import dev.muster.rpc.Peer;
import dev.muster.service.grpc.AgentService;
import dev.muster.service.grpc.GrpcVerticle;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Two real agents, over real gRPC, with real processes. */
class NodesContractTest extends HostsContract {
    private static final String TOKEN = "token";

    @TempDir
    static Path data;

    private final List<String> agents = new ArrayList<>();

    protected ContainerOptions containers() {
        return ContainerOptions.NONE;
    }

    @Override
    protected Profile profile() {
        return Samples.profile("rack", 1, "nodes", Resources.NONE, null);
    }

    @Override
    protected Settings settings() {
        return Samples.settings(
                Duration.ofSeconds(5), Duration.ofSeconds(30), new Settings.Providers.Fake(false, null));
    }

    @Override
    protected void startCluster(Settings settings) {
        var grpc = new GrpcVerticle(settings, new Gate(TOKEN), List.of(AgentService::new));
        await(vertx.deployVerticle(grpc));
        var server = new Peer(new HostPort("127.0.0.1", grpc.port()), TOKEN);
        Key cluster = profile().cluster().key();
        for (String node : List.of("node-1", "node-2")) {
            var options = AgentOptions.of(server, cluster, node, data.resolve(node))
                    .withContainers(containers())
                    .stoppingInstances();
            agents.add(await(vertx.deployVerticle(new AgentVerticle(options))));
        }
        eventually(() -> assertThat(await(AgentBus.ROSTER.ask(vertx.eventBus(), cluster)))
                .hasSize(2));
    }

    @Override
    protected void stopCluster() {
        agents.forEach(agent -> await(vertx.undeploy(agent)));
    }

    @Override
    protected boolean runsPrograms() {
        return true;
    }

    @Override
    protected Run lastingRun() {
        return new Run(
                new Run.Command(List.of("sh", "-c", "echo one; echo two; : >up; exec sleep 600")),
                null,
                null,
                List.of(new Run.Variable("MODE", "live")),
                List.of(new Run.Port("http", null), new Run.Port("admin", null)),
                new Readiness(null, null, List.of("test", "-e", "up"), Duration.ofSeconds(2), Duration.ofSeconds(30)),
                Run.Restart.ALWAYS,
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
    }
}
