package dev.muster.service.grpc;

import dev.muster.bus.Address;
import dev.muster.bus.AgentBus;
import dev.muster.bus.AgentBus.Joined;
import dev.muster.bus.AgentBus.Node;
import dev.muster.bus.MemberBus;
import dev.muster.bus.Unheard;
import dev.muster.core.member.Outlook;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells the other members which agents are connected here, and asks them for theirs. A server that runs alone has none. */
final class AgentExchange {
    /** What the streams' owner does about news from the other members. */
    interface Listener {
        void joinedElsewhere(Joined agent);

        /** Every stream must end, so that its agent goes to another member. */
        void cutOff();
    }

    private final EventBus bus;
    private final AgentRoster roster;
    private final Listener listener;
    private final AgentsElsewhere elsewhere = new AgentsElsewhere();
    private final Map<String, String> versions = new HashMap<>();
    private final Set<String> beingAsked = new HashSet<>();
    private boolean cutOff;

    AgentExchange(EventBus bus, AgentRoster roster, Listener listener) {
        this.bus = bus;
        this.roster = roster;
        this.listener = listener;
    }

    Future<?> start() {
        return Future.all(MemberBus.OUTLOOK.listen(bus, this::follow), AgentBus.CONNECTED.serve(bus, this::tell));
    }

    AgentsElsewhere elsewhere() {
        return elsewhere;
    }

    boolean isCutOff() {
        return cutOff;
    }

    /** Takes a call to the member that has the agent. */
    <Q, A> Future<A> ask(String member, Address<Q, A> address, Q request) {
        return address.askAt(bus, member, request).onFailure(cause -> {
            if (Unheard.explains(cause)) lose(member);
        });
    }

    private Future<AgentBus.Connected> tell(String known) {
        if (cutOff) return Future.failedFuture(new Unheard("it has sent its agents away"));
        String version = roster.version();
        return Future.succeededFuture(new AgentBus.Connected(
                version,
                version.equals(known)
                        ? null
                        : roster.all().stream().map(AgentStream::joined).toList()));
    }

    private void follow(Outlook outlook) {
        long now = MemberBus.now();
        cutOff = outlook.isCutOff(now);
        if (cutOff) {
            elsewhere.displace(roster.all().stream().map(AgentStream::node).toList(), now);
            listener.cutOff();
        }
        if (!outlook.works(now)) elsewhere.prolong(now);
        outlook.contacts().keySet().stream().filter(beingAsked::add).forEach(this::look);
    }

    private void look(String member) {
        AgentBus.CONNECTED
                .askAt(bus, member, versions.getOrDefault(member, ""))
                .onComplete(done -> beingAsked.remove(member))
                .onComplete(connected -> take(member, connected), cause -> lose(member));
    }

    private void take(String member, AgentBus.Connected connected) {
        List<Joined> agents = connected.agents();
        if (agents == null) return;
        versions.put(member, connected.version());
        elsewhere.take(member, agents);
        agents.forEach(listener::joinedElsewhere);
    }

    private void lose(String member) {
        versions.remove(member);
        List<Node> lost = elsewhere.lose(member).stream()
                .filter(node -> roster.find(node) == null)
                .toList();
        elsewhere.displace(lost, MemberBus.now());
    }
}
