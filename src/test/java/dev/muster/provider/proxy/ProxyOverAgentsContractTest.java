package dev.muster.provider.proxy;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.LinkState;
import dev.muster.model.Key;
import dev.muster.model.Settings;
import dev.muster.rpc.Peer;
import io.vertx.core.Promise;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The same, with two real agents and real processes behind the site. */
@Tag("backends")
class ProxyOverAgentsContractTest extends ProxyContractTest {
    private final List<String> agents = new ArrayList<>();

    @Override
    String hosts() {
        return "nodes";
    }

    @Override
    protected void startCluster(Settings settings) throws IOException {
        var site = new Peer(
                started().agents(), Files.readString(started().agentsToken()).strip());
        for (String node : List.of("node-1", "node-2")) {
            var options = AgentOptions.of(site, new Key(Key.DEFAULT_NAMESPACE, "site"), node, data.resolve(node));
            var joined = Promise.<LinkState>promise();
            agents.add(await(vertx.deployVerticle(
                    new AgentVerticle(options.stoppingInstances(), System.getenv(), joined::tryComplete))));
            assertThat(await(joined.future()).kind()).isEqualTo(LinkState.Kind.JOINED);
        }
    }

    @Override
    protected void stopCluster() throws IOException {
        agents.forEach(agent -> await(vertx.undeploy(agent)));
        super.stopCluster();
    }
}
