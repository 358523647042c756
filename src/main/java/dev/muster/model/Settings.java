package dev.muster.model;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The server's settings. A key is the path of a component, such as {@code collector.interval}. */
public record Settings(
        @Default("{}") Http http,
        @Default("{}") Grpc grpc,
        @Default("{}") Tls tls,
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
        @Default("{}") Members members,
        @Default("{}") Metrics metrics) {
    private static final Duration SHORTEST = Duration.ofMillis(1);

    public record Http(@Default("127.0.0.1:8080") HostPort address) {}

    public record Grpc(@Default("127.0.0.1:50053") HostPort address, boolean anonymousCollectors) {}

    /**
     * For the HTTP and gRPC ports, and the bridge.
     *
     * @param certificate the path of a PEM file, as is the key; without them Muster's own authority signs one
     * @param names more for that certificate
     * @param lifetime of the certificates that Muster signs
     */
    public record Tls(
            @Default("auto") Mode mode,
            @Nullable String certificate,
            @Nullable String key,
            List<String> names,
            @Default("2160h") Duration lifetime,
            @Default("{}") Trusted trust) {
        public enum Mode {
            /** Beyond loopback, or with a certificate. */
            AUTO,
            ALWAYS,
            NEVER
        }

        /** The authority of each kind of peer: a digest, or the path of a PEM file. */
        public record Trusted(
                @Nullable String server,
                @Nullable String collector,
                @Nullable String scheduler) {}

        public Tls {
            Require.that(certificate == null || key != null, "certificate", "needs tls.key too");
            Require.that(key == null || certificate != null, "key", "needs tls.certificate too");
            if (certificate != null) Site.requirePath("certificate", certificate);
            if (key != null) Site.requirePath("key", key);
            names = List.copyOf(names);
            for (String name : names)
                Require.that(
                        isName(name),
                        "names",
                        "must be host names or IP addresses, without ports; was \"" + name + "\"");
            Require.between("lifetime", lifetime, Duration.ofSeconds(3), Duration.ofDays(3650));
        }

        /** Whether a certificate can hold it. */
        public static boolean isName(String name) {
            return name.matches("(\\*\\.)?[A-Za-z0-9][A-Za-z0-9.-]{0,252}|[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,7}");
        }
    }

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

    /**
     * For a clustered control plane. A member listens for the others at its address, and at the port after that.
     *
     * @param self which of them this process is
     * @param lease how long a member may be silent before the others take over its work
     * @param privateNetwork says that only members reach the first of those ports, which has no TLS
     */
    public record Members(
            @Nullable String self,
            Map<String, HostPort> all,
            @Default("5s") Duration lease,
            boolean privateNetwork) {
        private static final int LONGEST_NAME = 63;

        public Members {
            all = Collections.unmodifiableMap(new TreeMap<>(all));
            all.forEach((name, address) -> {
                Require.name("all", name);
                Require.that(
                        name.length() <= LONGEST_NAME,
                        "all." + name,
                        "must have a name of at most " + LONGEST_NAME + " characters");
                Require.that(
                        address.port() > 0 && address.port() < 65_535,
                        "all." + name,
                        "must have a port from 1 to 65534");
                Require.that(
                        !Set.of("0.0.0.0", "::").contains(address.host()),
                        "all." + name,
                        "must be an address at which the others reach it");
            });
            var taken = new HashSet<HostPort>();
            all.forEach((name, address) -> Require.that(
                    taken.add(address) && taken.add(busAt(address)),
                    "all." + name,
                    "shares a port with another member: each uses its own and the next"));
            Require.that(
                    self == null || all.containsKey(self),
                    "self",
                    "must be one of the names in members.all: " + all.keySet());
            Require.between("lease", lease, Duration.ofSeconds(1), Duration.ofMinutes(1));
        }

        /** Where the member with this address has its event bus. */
        public static HostPort busAt(HostPort member) {
            return new HostPort(member.host(), member.port() + 1);
        }

        public List<String> others() {
            return all.keySet().stream().filter(name -> !name.equals(self)).toList();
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
            Require.that(certificate == null || key != null, "certificate", "needs site.key too");
            Require.that(key == null || certificate != null, "key", "needs site.certificate too");
            if (certificate != null) requirePath("certificate", certificate);
            if (key != null) requirePath("key", key);
            Require.atLeast("startup", startup, SHORTEST);
        }

        /** So that a key that was pasted is not repeated as the name of a missing file. */
        private static void requirePath(String field, String path) {
            Require.that(
                    !path.contains("-----BEGIN") && path.chars().noneMatch(Character::isISOControl),
                    field,
                    "must be the path of a PEM file, not its text");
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
