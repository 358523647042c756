package dev.muster.provider.nodes;

import dev.muster.bus.AgentBus;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.provider.hosts.Host;
import dev.muster.provider.hosts.HostCluster;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.List;

/** Reaches a cluster through those of its agents that are connected. It dials nothing. */
public final class NodesProvider implements Provider {
    @Override
    public String name() {
        return "nodes";
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    @Override
    public boolean livesInServer(Settings settings) {
        return true;
    }

    /** The agents' streams belong to the gRPC server, so there is nothing to deploy. */
    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return Future.succeededFuture();
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        EventBus bus = vertx.eventBus();
        Key cluster = profile.cluster().key();
        // Shorter than a poll may take, so that one hung host does not make the whole cluster miss it.
        Duration hostTimeout = settings.collector().timeout().multipliedBy(3).dividedBy(4);
        var hosts = new HostCluster(
                vertx, hostTimeout, () -> hosts(bus, cluster), () -> AgentBus.FORGOTTEN.publish(bus, cluster));
        return new RackLink(hosts, () -> AgentBus.AWAITED.ask(bus, cluster), settings.collector(), System::nanoTime);
    }

    private static Future<List<Host>> hosts(EventBus bus, Key cluster) {
        return AgentBus.ROSTER
                .ask(bus, cluster)
                .map(names -> names.stream()
                        .<Host>map(name -> new AgentHost(bus, new AgentBus.Node(cluster, name)))
                        .toList());
    }
}
