package dev.muster.provider.proxy;

import static dev.muster.testing.Eventually.await;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.model.Key;
import dev.muster.model.Settings;
import dev.muster.rpc.Peer;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;

/** The same, with a real agent and real processes behind the site. */
@Tag("backends")
class ProxyOverAgentsContractTest extends ProxyContractTest {
    private String agent;

    @Override
    String hosts() {
        return "nodes";
    }

    @Override
    protected void startCluster(Settings settings) throws IOException {
        var site = new Peer(
                started().agents(), Files.readString(started().agentsToken()).strip());
        var options = AgentOptions.of(site, new Key(Key.DEFAULT_NAMESPACE, "site"), "host", data.resolve("host"));
        agent = await(vertx.deployVerticle(new AgentVerticle(options.stoppingInstances())));
    }

    @Override
    protected void stopCluster() throws IOException {
        await(vertx.undeploy(agent));
        super.stopCluster();
    }
}
