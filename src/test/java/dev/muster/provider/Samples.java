package dev.muster.provider;

import dev.muster.format.SettingsReader;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Expose;
import dev.muster.model.FakeSpec;
import dev.muster.model.HostPort;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.NetworkMap;
import dev.muster.model.Profile;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Small values for tests of providers and of the dispatcher. An instance's name is also its uid. */
public final class Samples {
    private Samples() {}

    public static Profile profile(
            String name, long revision, String provider, Resources capacity, @Nullable FakeSpec fake) {
        var spec = ClusterSpec.of(provider).offering(capacity, null, null).simulatedAs(fake);
        return new Profile(new Ref(Key.DEFAULT_NAMESPACE, name, name + "-uid"), revision, provider, spec, false);
    }

    public static Settings settings(Duration interval, Duration timeout, Settings.Providers.Fake fake) {
        var anyPort = new HostPort("127.0.0.1", 0);
        return new Settings(
                new Settings.Http(anyPort),
                new Settings.Grpc(anyPort, false),
                SettingsReader.with().tls(),
                new Settings.Database(null),
                new Settings.Collector(null, null, interval, timeout, 3),
                new Settings.Deliveries(5, Duration.ofMillis(200)),
                new Settings.Failovers(Duration.ofSeconds(30), 0.55),
                new Settings.Dispatchers(1),
                new Settings.Events(1000),
                SettingsReader.with().audit(),
                new Settings.Providers(fake, Map.of()),
                new Settings.Schedulers(null, Duration.ofSeconds(5)),
                new Settings.Controller(null, null),
                SettingsReader.with().site(),
                SettingsReader.with().autoscale(),
                SettingsReader.with().metadata(),
                SettingsReader.with().clouds(),
                SettingsReader.with("dial.loopbackOnly=true").dial(),
                SettingsReader.with().limits(),
                SettingsReader.with().bridge(),
                SettingsReader.with().instances(),
                SettingsReader.with().members(),
                SettingsReader.with().metrics());
    }

    public static Berth berth(String uid, @Nullable String node) {
        return new Berth(new Ref(Key.DEFAULT_NAMESPACE, uid, uid), node);
    }

    public static Assignment assignment(String uid, @Nullable String node) {
        return new Assignment(berth(uid, node), "web", 0, Run.ofProcess("server"), Resources.NONE);
    }

    public static Sighting running(String uid) {
        return Sighting.of(uid, InstancePhase.RUNNING, true);
    }

    public static Sighting shown(String uid, InstancePhase phase) {
        return Sighting.of(uid, phase, false);
    }

    /** With one endpoint. */
    public static NetworkMap map(long sequence, String namespace, String workload) {
        var endpoint = new ReadyEndpoint(
                namespace,
                workload,
                workload + "-0",
                0,
                "rack",
                "default",
                "http",
                "127.0.0.1",
                20_000,
                Expose.CLUSTER);
        return new NetworkMap(sequence, List.of(endpoint), false);
    }
}
