package dev.muster.provider.fake;

import dev.muster.model.Bytes;
import dev.muster.model.FakeSpec;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Settings;
import dev.muster.provider.Samples;
import dev.muster.provider.hosts.HostsContract;
import java.time.Duration;
import java.util.List;

class FakeContractTest extends HostsContract {
    @Override
    protected Profile profile() {
        var fake = new FakeSpec(FakeSpec.State.READY, 3, Duration.ofMillis(20), false, 0.25, Duration.ofMillis(20));
        return Samples.profile("east", 1, "fake", Resources.of(10_000, 8 * Bytes.GIB), fake);
    }

    @Override
    protected Settings settings() throws Exception {
        return Samples.settings(Duration.ofSeconds(5), Duration.ofSeconds(30), new Settings.Providers.Fake(true, null));
    }

    @Override
    protected boolean runsPrograms() {
        return false;
    }

    @Override
    protected Run lastingRun() {
        return new Run(
                null,
                new Run.Container("nginx:1.27", List.of(), List.of(), null),
                null,
                List.of(),
                List.of(new Run.Port("http", 80), new Run.Port("admin", null)),
                null,
                Run.Restart.ALWAYS,
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
    }
}
