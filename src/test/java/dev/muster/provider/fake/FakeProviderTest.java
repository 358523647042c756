package dev.muster.provider.fake;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.Envelope;
import dev.muster.model.Probe;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Samples;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FakeProviderTest {
    @Test
    void aStoredClusterSaysWhyItCannotBeWatchedWhenSimulationIsOff() {
        Vertx vertx = Envelope.install(Vertx.vertx());
        try {
            Settings off = Samples.settings(
                    Duration.ofSeconds(5), Duration.ofSeconds(3), new Settings.Providers.Fake(false, null));
            var provider = new FakeProvider();
            await(provider.start(vertx, off));
            ClusterLink link = provider.link(vertx, off, Samples.profile("east", 1, "fake", Resources.NONE, null));

            assertThat(vertx.deploymentIDs()).isEmpty();
            assertThat(link.poll().result())
                    .isInstanceOfSatisfying(
                            Probe.Unwatchable.class,
                            probe -> assertThat(probe.reason()).contains("providers.fake.enabled"));
            assertThat(link.list(new Authority("test", 1)).failed()).isTrue();
        } finally {
            await(vertx.close());
        }
    }
}
