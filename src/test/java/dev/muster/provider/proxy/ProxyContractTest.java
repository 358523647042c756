package dev.muster.provider.proxy;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.CredentialsBus;
import dev.muster.format.SettingsReader;
import dev.muster.model.Profile;
import dev.muster.model.Run;
import dev.muster.model.Settings;
import dev.muster.provider.hosts.HostsContract;
import dev.muster.server.LoneSite;
import dev.muster.server.TestKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Muster's own site, over TLS, with simulated nodes. */
class ProxyContractTest extends HostsContract {
    @TempDir
    static Path data;

    private LoneSite site;
    private LoneSite.Started started;

    @Override
    protected Profile profile() {
        return Dialling.profile(started.address(), TestKeys.first().certificate(), "edge");
    }

    @Override
    protected Settings settings() throws Exception {
        Settings settings = SettingsReader.with(
                "site.provider=" + hosts(),
                "site.address=127.0.0.1:0",
                "grpc.address=127.0.0.1:0",
                "collector.timeout=30s");
        TestKeys.first().putIn(data.resolve("site"));
        site = new LoneSite(settings, data.resolve("site"));
        started = site.start();
        String token = Files.readString(data.resolve("site/site.token"));
        await(CredentialsBus.OF.serve(vertx.eventBus(), key -> Dialling.holding(token)));
        return settings;
    }

    @Override
    protected void stopCluster() throws IOException {
        site.close();
    }

    @Override
    protected boolean runsPrograms() {
        return hosts().equals("nodes");
    }

    @Override
    protected Run lastingRun() {
        return new Run(
                new Run.Command(List.of("sh", "-c", "echo up; exec sleep 600")),
                null,
                null,
                List.of(new Run.Variable("MODE", "live")),
                List.of(new Run.Port("http", null)),
                null,
                Run.Restart.ALWAYS,
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
    }

    String hosts() {
        return "fake";
    }

    final LoneSite.Started started() {
        return started;
    }
}
