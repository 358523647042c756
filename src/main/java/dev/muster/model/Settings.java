package dev.muster.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The server's settings. A key is the path of a component, such as {@code collector.interval}. */
public record Settings(
        @Default("{}") Http http,
        @Default("{}") Grpc grpc,
        @Default("{}") TlsSettings tls,
        @Default("{}") Database database,
        @Default("{}") Collector collector,
        @Default("{}") Deliveries delivery,
        @Default("{}") Failovers failover,
        @Default("{}") Dispatchers dispatchers,
        @Default("{}") Events events,
        @Default("{}") Audit audit,
        @Default("{}") Providers providers,
        @Default("{}") Schedulers scheduler,
        @Default("{}") Controller controller,
        @Default("{}") Site site,
        @Default("{}") Autoscaling autoscale,
        @Default("{}") MetadataService metadata,
        @Default("{}") Clouds clouds,
        @Default("{}") Dial dial,
        @Default("{}") RequestLimits limits,
        @Default("{}") Bridge bridge,
        @Default("{}") Instances instances,
        @Default("{}") MemberSettings members,
        @Default("{}") Metrics metrics) {
    private static final Duration SHORTEST = Duration.ofMillis(1);

    public record Http(@Default("127.0.0.1:8080") HostPort address) {}

    public record Grpc(@Default("127.0.0.1:50053") HostPort address, boolean anonymousCollectors) {}

    /** A record goes when it is older than {@code keepFor}, or no longer among so many of the latest of its sort. */
    public record Audit(
            @Default("2160h") Duration keepFor,
            @Default("10000000") long keepChanges,
            @Default("1000000") long keepRefusals) {
        public Audit {
            Require.between("keepFor", keepFor, Duration.ofSeconds(1), Duration.ofDays(36_500));
            Require.that(keepChanges >= 10, "keepChanges", "must be 10 or more");
            Require.that(keepRefusals >= 10, "keepRefusals", "must be 10 or more");
        }
    }

    /** Whether {@code /metrics} has series for each cluster. */
    public record Metrics(boolean perCluster) {}

    /** Without an address, there is no bridge to the event bus. */
    public record Bridge(@Nullable HostPort address) {}

    /** A finished instance, with its exit code and its logs, is kept for this long. */
    public record Instances(@Default("168h") Duration keepFinished) {
        public Instances {
            Require.atLeast("keepFinished", keepFinished, Duration.ofSeconds(1));
        }
    }

    /** Without a URL, the embedded database is used. */
    public record Database(@Nullable String url) {}

    /** Without an address, the built-in collector is used. The token is sent to another one, if it wants any. */
    public record Collector(
            @Nullable HostPort address,
            @Nullable String token,
            @Default("5s") Duration interval,
            @Default("3s") Duration timeout,
            @Default("3") int misses) {
        public Collector {
            Require.atLeast("interval", interval, SHORTEST);
            Require.atLeast("timeout", timeout, SHORTEST);
            Require.between("misses", misses, 1, 1000);
        }
    }

    /** About schedulers that are other processes. The token is sent to them, and Muster's own then requires it. */
    public record Schedulers(
            @Nullable String token, @Default("5s") Duration timeout) {
        public Schedulers {
            requireToken(token);
            Require.between("timeout", timeout, SHORTEST, Duration.ofSeconds(30));
        }
    }

    /** For a collector that runs alone: the gRPC address of its server, and a token that the server takes. */
    public record Controller(
            @Nullable HostPort address, @Nullable String token) {
        public Controller {
            requireToken(token);
        }
    }

    /**
     * For a site.
     *
     * @param name of the cluster that its agents join, and in the file that registers it
     * @param address where it listens for Muster
     * @param advertise the address in the file that registers it, where that is another
     * @param certificate the path of a PEM file, as is the key; without them it makes its own
     * @param startup the longest that it waits for its nodes after a start
     */
    public record Site(
            @Default("site") String name,
            @Default("127.0.0.1:50070") HostPort address,
            @Nullable HostPort advertise,
            @Default("nodes") Hosts provider,
            @Default("3") int fakeNodes,
            @Nullable String certificate,
            @Nullable String key,
            @Default("30s") Duration startup) {
        /** Each is spelt as its provider is named. */
        public enum Hosts {
            NODES,
            FAKE
        }

        public Site {
            Require.name("name", name);
            Require.that(advertise == null || advertise.port() != 0, "advertise", "must have a port other than 0");
            Require.between("fakeNodes", fakeNodes, 1, 1000);
            Require.keyFiles("site", certificate, key);
            Require.atLeast("startup", startup, SHORTEST);
        }
    }

    /** The interval is that between two looks at the load. */
    public record Autoscaling(@Default("10s") Duration interval) {
        public Autoscaling {
            Require.atLeast("interval", interval, Duration.ofMillis(100));
        }
    }

    /** The URL is the server's, as instances reach it. Without it, they are given the address that it listens on. */
    public record MetadataService(@Nullable String url) {
        public MetadataService {
            Require.that(
                    url == null || url.matches("https?://[!-~]+"),
                    "url",
                    "must be a URL, such as http://muster.example.com:8080");
        }
    }

    /**
     * About calls to clouds.
     *
     * @param timeout for one request
     * @param settle the longest that a cloud takes to list what it has made
     */
    public record Clouds(
            @Default("1m") Duration timeout, @Default("2m") Duration settle) {
        public Clouds {
            Require.atLeast("timeout", timeout, SHORTEST);
            Require.atLeast("settle", settle, SHORTEST);
        }
    }

    /** Which clusters, clouds, machines and schedulers the server may dial. */
    public record Dial(
            boolean loopbackOnly,
            @Default(DenyList.STANDARD) List<String> deny) {
        private static final Pattern LOOPBACK =
                Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])){3}|::1|\\[::1]");

        public Dial {
            deny = List.copyOf(deny);
            var unused = new DenyList(deny);
        }

        /** Why {@code loopbackOnly} forbids this host. It is judged as it is written, so not even its name is looked up. */
        public Optional<String> obstacle(String host) {
            return loopbackOnly && !LOOPBACK.matcher(host).matches()
                    ? Optional.of("%s is not dialled, because the setting dial.loopbackOnly is on.".formatted(host))
                    : Optional.empty();
        }

        private void requireAllowed(String setting, @Nullable HostPort address) {
            Require.that(
                    address == null || obstacle(address.host()).isEmpty(),
                    setting,
                    "must be localhost, 127.x.x.x or [::1] while dial.loopbackOnly is on");
        }
    }

    public record Deliveries(
            @Default("5") int retries, @Default("200ms") Duration backoff) {
        public Deliveries {
            Require.between("retries", retries, 0, 20);
            Require.atLeast("backoff", backoff, SHORTEST);
        }
    }

    public record Failovers(
            @Default("30s") Duration after, @Default("0.55") double holdAbove) {
        public Failovers {
            Require.atLeast("after", after, Duration.ZERO);
            Require.between("holdAbove", holdAbove, 0, 1);
        }
    }

    /** The clusters are shared between this many, named dispatcher-1 and so on. */
    public record Dispatchers(@Default("1") int count) {
        public Dispatchers {
            Require.between("count", count, 1, 64);
        }

        public List<String> names() {
            return IntStream.rangeClosed(1, count)
                    .mapToObj(number -> "dispatcher-" + number)
                    .toList();
        }
    }

    /** The feed keeps this many of the latest events. */
    public record Events(@Default("1000000") long keep) {
        public Events {
            Require.between("keep", keep, 10, 1_000_000_000);
        }
    }

    public record Providers(@Default("{}") Fake fake, Map<String, String> map) {
        public static final String FAKE = "fake";

        /** With a simulator's address, simulated clusters live in that process and not in the server. */
        public record Fake(boolean enabled, @Nullable HostPort simulator) {}

        public Providers {
            map = Map.copyOf(map);
        }

        public boolean fakeAllowed() {
            return fake.enabled() || map.containsValue(FAKE);
        }
    }

    public Settings {
        dial.requireAllowed("collector.address", collector.address());
        dial.requireAllowed("providers.fake.simulator", providers.fake().simulator());
        members.all().forEach((name, address) -> dial.requireAllowed("members.all." + name, address));
    }

    /** With simulated clusters allowed. */
    public Settings withFakes() {
        var allowed = new Providers(new Providers.Fake(true, providers.fake().simulator()), providers.map());
        return new Settings(
                http,
                grpc,
                tls,
                database,
                collector,
                delivery,
                failover,
                dispatchers,
                events,
                audit,
                allowed,
                scheduler,
                controller,
                site,
                autoscale,
                metadata,
                clouds,
                dial,
                limits,
                bridge,
                instances,
                members,
                metrics);
    }

    /** It travels in a header. */
    private static void requireToken(@Nullable String token) {
        Require.that(
                token == null || token.matches("[!-~]{1,1024}"),
                "token",
                "must be 1 to 1024 ASCII letters, digits or signs, without spaces");
    }
}
