package dev.muster.agent;

import dev.muster.model.Key;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.rpc.Peer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one agent runs.
 *
 * @param servers one, or the members of a clustered control plane
 * @param node its name in the cluster
 */
public record AgentOptions(
        List<Peer> servers,
        Key cluster,
        String node,
        Path data,
        Hosts hosts,
        Limits limits,
        Stopping stopping,
        ContainerOptions containers) {

    /**
     * The hosts in its instances' endpoints.
     *
     * @param inCluster without it, the address from which the agent reaches Muster
     * @param outside for public ports; without it, the other
     */
    public record Hosts(
            @Nullable String inCluster, @Nullable String outside) {
        static final Hosts USUAL = new Hosts(null, null);

        public Hosts {
            requireHost("advertise", inCluster);
            requireHost("public-address", outside);
        }

        private static void requireHost(String option, @Nullable String host) {
            Require.that(
                    host == null || host.matches("[A-Za-z0-9_.-]{1,253}|[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,7}"),
                    option,
                    "must be a host name or an IP address, without a port; was \"" + host + "\"");
        }
    }

    /**
     * How much of the host it gives.
     *
     * @param offered the most that it offers of each counter named here
     * @param instances the most that it runs. Instances that reserve nothing would otherwise fit without end.
     */
    public record Limits(Resources offered, int instances) {
        public static final Limits USUAL = new Limits(Resources.NONE, 250);

        public Limits {
            Require.that(instances >= 1, "max-instances", "must be 1 or more, was " + instances);
        }
    }

    /**
     * How its instances end.
     *
     * @param grace between TERM and KILL
     * @param withAgent whether they end when it does. They stay assigned, and run again at its next start.
     */
    public record Stopping(Duration grace, boolean withAgent) {
        public static final Stopping USUAL = new Stopping(Duration.ofSeconds(10), false);

        public Stopping {
            Require.atLeast("stop-grace", grace, Duration.ZERO);
        }
    }

    public AgentOptions {
        Require.name("namespace", cluster.namespace());
        Require.name("cluster", cluster.name());
        Require.name("name", node);
        data = data.toAbsolutePath().normalize();
    }

    public static AgentOptions of(Peer server, Key cluster, String node, Path data) {
        return of(List.of(server), cluster, node, data);
    }

    public static AgentOptions of(List<Peer> servers, Key cluster, String node, Path data) {
        return new AgentOptions(
                servers, cluster, node, data, Hosts.USUAL, Limits.USUAL, Stopping.USUAL, ContainerOptions.NONE);
    }

    public AgentOptions advertising(String host) {
        return advertising(host, null);
    }

    public AgentOptions advertising(@Nullable String inCluster, @Nullable String outside) {
        return new AgentOptions(
                servers, cluster, node, data, new Hosts(inCluster, outside), limits, stopping, containers);
    }

    public AgentOptions limitedTo(Resources offered, int instances) {
        return new AgentOptions(
                servers, cluster, node, data, hosts, new Limits(offered, instances), stopping, containers);
    }

    public AgentOptions withContainers(ContainerOptions how) {
        return new AgentOptions(servers, cluster, node, data, hosts, limits, stopping, how);
    }

    public AgentOptions withStopGrace(Duration grace) {
        return with(new Stopping(grace, stopping.withAgent()));
    }

    public AgentOptions stoppingInstances() {
        return with(new Stopping(stopping.grace(), true));
    }

    private AgentOptions with(Stopping how) {
        return new AgentOptions(servers, cluster, node, data, hosts, limits, how, containers);
    }

    Duration graceOf(Run run) {
        return Objects.requireNonNullElse(run.stop().grace(), stopping.grace());
    }
}
