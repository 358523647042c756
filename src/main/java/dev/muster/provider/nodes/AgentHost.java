package dev.muster.provider.nodes;

import dev.muster.bus.AgentBus;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.hosts.Host;
import dev.muster.rpc.site.Features;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.List;

/** A host, reached through its agent's stream. */
record AgentHost(EventBus bus, AgentBus.Node node) implements Host {
    @Override
    public String name() {
        return node.name();
    }

    @Override
    public Future<Host.Inventory> inventory() {
        return AgentBus.INVENTORY
                .ask(bus, node)
                .map(offer -> new Host.Inventory(
                        offer.total(), offer.usedByOthers(), offer.runs(), Features.among(offer.paths())));
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return AgentBus.START.ask(bus, new AgentBus.Start(caller(authority), List.copyOf(assignments)));
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return AgentBus.STOP.ask(bus, new AgentBus.Stop(caller(authority), List.copyOf(berths)));
    }

    @Override
    public Future<List<Sighting>> list(Authority authority) {
        return AgentBus.LIST.ask(bus, caller(authority));
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return AgentBus.LOGS.ask(bus, new AgentBus.LogQuery(node, berth, lines));
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return AgentBus.BERTHS.ask(bus, caller(authority));
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        return AgentBus.USAGE.ask(bus, new AgentBus.UsageQuery(node, List.copyOf(berths)));
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return AgentBus.ERASE.ask(bus, new AgentBus.Erase(caller(authority), List.copyOf(plots)));
    }

    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        return AgentBus.PUBLISH
                .ask(bus, new AgentBus.Publish(caller(authority), map))
                .mapEmpty();
    }

    private AgentBus.Caller caller(Authority authority) {
        return new AgentBus.Caller(node, authority.installation(), authority.epoch());
    }
}
