package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.Envelope;
import dev.muster.format.SettingsReader;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.Probe;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.testing.Loopback;
import io.vertx.core.Vertx;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoopbackOnlyTest {
    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final AtomicInteger connections = new AtomicInteger();

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void aClusterThatMayNotBeDialledIsUnwatchableAndIsSentNothing() {
        ClusterLink link = link("dial.loopbackOnly=true");

        assertThat(await(link.poll())).isEqualTo(new Probe.Unwatchable(Loopback.REFUSAL));
        assertThatThrownBy(() -> await(link.retire(new Authority("one", 1), "node")))
                .hasMessage(Loopback.REFUSAL);
        assertThat(connections).hasValue(0);
    }

    @Test
    void withoutTheSettingTheSameAddressIsDialled() {
        await(link("dial.loopbackOnly=false").poll().otherwiseEmpty());

        assertThat(connections).hasPositiveValue();
    }

    @Test
    void aClusterAtADeniedAddressIsUnwatchableAndNotUnreachable() {
        assertThat(await(link("dial.deny=127.0.0.1").poll()))
                .isInstanceOfSatisfying(
                        Probe.Unwatchable.class,
                        probe -> assertThat(probe.toString()).contains("the setting dial.deny"));
        assertThat(connections).hasValue(0);
    }

    private ClusterLink link(String setting) {
        int port = await(vertx.createNetServer()
                        .connectHandler(socket -> {
                            connections.incrementAndGet();
                            socket.close();
                        })
                        .listen(0, "127.0.0.1"))
                .actualPort();
        LinkBench.serve(
                vertx, () -> new Credentials.Kubernetes(null, null, true, new Confidential("token"), null, null, null));
        Settings settings = SettingsReader.with(setting, "collector.timeout=30s");
        var provider = new KubernetesProvider();
        await(provider.start(vertx, settings));
        return provider.link(
                vertx, settings, LinkBench.profile("uid", 1, "https://" + Loopback.inDisguise(port), null));
    }
}
