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
 * @param advertise the host in its instances' endpoints; without it, the address from which it reaches Muster
 * @param limits the most that it offers of each counter named here
 * @param maxInstances the most that it runs. Instances that reserve nothing would otherwise fit without end.
 * @param stopGrace between TERM and KILL
 * @param stopsInstances whether its instances end with it. They stay assigned, and run again at its next start.
 * @param publicAddress the host in the endpoints of public ports; without it, the one in the others
 */
public record AgentOptions(
        List<Peer> servers,
        Key cluster,
        String node,
        Path data,
        @Nullable String advertise,
        Resources limits,
        int maxInstances,
        Duration stopGrace,
        boolean stopsInstances,
        ContainerOptions containers,
        @Nullable String publicAddress) {
    public AgentOptions {
        Require.name("namespace", cluster.namespace());
        Require.name("cluster", cluster.name());
        Require.name("name", node);
        requireHost("advertise", advertise);
        requireHost("public-address", publicAddress);
        Require.that(maxInstances >= 1, "max-instances", "must be 1 or more, was " + maxInstances);
        Require.atLeast("stop-grace", stopGrace, Duration.ZERO);
        data = data.toAbsolutePath().normalize();
    }

    public static AgentOptions of(Peer server, Key cluster, String node, Path data) {
        return of(List.of(server), cluster, node, data);
    }

    public static AgentOptions of(List<Peer> servers, Key cluster, String node, Path data) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                null,
                Resources.NONE,
                250,
                Duration.ofSeconds(10),
                false,
                ContainerOptions.NONE,
                null);
    }

    public AgentOptions advertising(@Nullable String host) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                host,
                limits,
                maxInstances,
                stopGrace,
                stopsInstances,
                containers,
                publicAddress);
    }

    public AgentOptions limitedTo(Resources most) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                advertise,
                most,
                maxInstances,
                stopGrace,
                stopsInstances,
                containers,
                publicAddress);
    }

    public AgentOptions withMaxInstances(int most) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                advertise,
                limits,
                most,
                stopGrace,
                stopsInstances,
                containers,
                publicAddress);
    }

    public AgentOptions withStopGrace(Duration grace) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                advertise,
                limits,
                maxInstances,
                grace,
                stopsInstances,
                containers,
                publicAddress);
    }

    public AgentOptions withContainers(ContainerOptions how) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                advertise,
                limits,
                maxInstances,
                stopGrace,
                stopsInstances,
                how,
                publicAddress);
    }

    public AgentOptions stoppingInstances() {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                advertise,
                limits,
                maxInstances,
                stopGrace,
                true,
                containers,
                publicAddress);
    }

    public AgentOptions withPublicAddress(@Nullable String host) {
        return new AgentOptions(
                servers,
                cluster,
                node,
                data,
                advertise,
                limits,
                maxInstances,
                stopGrace,
                stopsInstances,
                containers,
                host);
    }

    Duration graceOf(Run run) {
        return Objects.requireNonNullElse(run.stop().grace(), stopGrace);
    }

    private static void requireHost(String option, @Nullable String host) {
        Require.that(
                host == null || host.matches("[A-Za-z0-9_.-]{1,253}|[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,7}"),
                option,
                "must be a host name or an IP address, without a port; was \"" + host + "\"");
    }
}
