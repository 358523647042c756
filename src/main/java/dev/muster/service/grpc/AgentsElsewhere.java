package dev.muster.service.grpc;

import dev.muster.bus.AgentBus.Joined;
import dev.muster.bus.AgentBus.Node;
import dev.muster.model.Key;
import dev.muster.rpc.AgentPace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The agents that are connected to the other members, and those that have lost their member and are not back yet. Times are
 * milliseconds on a monotonic clock.
 */
final class AgentsElsewhere {
    /** An agent takes 15 s to give up on a frozen member, and may dial it once more. */
    static final long RETURN_MILLIS = 60_000;

    record Place(String member, Joined agent) {}

    private final Map<String, List<Joined>> byMember = new HashMap<>();
    private final Map<Key, Map<String, Place>> places = new HashMap<>();

    /** With the time until which each is waited for. */
    private final Map<Key, Map<String, Long>> displaced = new HashMap<>();

    /** All that a member has now. Where two have an agent, it is at the one that it joined later. */
    void take(String member, List<Joined> agents) {
        byMember.put(member, agents);
        index();
        agents.forEach(agent -> arrived(agent.node()));
    }

    /** Gives the agents that it had. */
    List<Node> lose(String member) {
        List<Joined> had = byMember.remove(member);
        if (had == null) return List.of();
        index();
        return had.stream().map(Joined::node).filter(node -> find(node) == null).toList();
    }

    void displace(List<Node> nodes, long now) {
        long until = now + RETURN_MILLIS + AgentPace.spreadFor(nodes.size()).toMillis();
        nodes.forEach(node -> displaced
                .computeIfAbsent(node.cluster(), none -> new HashMap<>())
                .put(node.name(), until));
    }

    /** For as long as this member would not see them come back. */
    void prolong(long now) {
        displaced.values().forEach(nodes -> nodes.replaceAll((name, until) -> Math.max(until, now + RETURN_MILLIS)));
    }

    void arrived(Node node) {
        displaced.computeIfPresent(node.cluster(), (cluster, nodes) -> {
            nodes.remove(node.name());
            return nodes.isEmpty() ? null : nodes;
        });
    }

    /** Whether the cluster lacks a node because a member was lost. */
    boolean awaits(Key cluster, long now) {
        return displaced.computeIfPresent(cluster, (key, nodes) -> {
                    nodes.values().removeIf(until -> until <= now);
                    return nodes.isEmpty() ? null : nodes;
                })
                != null;
    }

    @Nullable
    Place find(Node node) {
        return places.getOrDefault(node.cluster(), Map.of()).get(node.name());
    }

    Set<String> namesIn(Key cluster) {
        return places.getOrDefault(cluster, Map.of()).keySet();
    }

    private void index() {
        places.clear();
        byMember.forEach((member, agents) -> agents.forEach(agent -> places.computeIfAbsent(
                        agent.node().cluster(), none -> new HashMap<>())
                .merge(
                        agent.node().name(),
                        new Place(member, agent),
                        (one, other) ->
                                other.agent().since().isAfter(one.agent().since()) ? other : one)));
    }
}
