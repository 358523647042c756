package dev.muster.service.grpc;

import dev.muster.bus.AgentBus.Node;
import dev.muster.model.Key;
import dev.muster.rpc.AgentPace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets agents join at a bounded rate. One that comes too soon is given a time at which it will be let in, so a crowd is
 * turned away once and returns in single file. Times are milliseconds since the server began to listen.
 */
final class Admission {
    static final int BURST = 250;

    /** Longer than the longest pause of an agent in a small fleet. In a large one, others arrive in the meantime. */
    static final long QUIET_MILLIS = 7000;

    private static final long GAP_MILLIS = 1000 / AgentPace.JOINS_A_SECOND;
    private static final long LATE_MILLIS = 15_000;
    private static final long LONGEST_RETURN_MILLIS = AgentPace.LONGEST_WAIT.toMillis();
    private static final int MOST_WAITING = 100_000;

    /** The earliest first. */
    private final Map<Node, Long> places = new LinkedHashMap<>();

    private final Map<Key, Integer> waitingByCluster = new HashMap<>();
    private long nextFree = Long.MIN_VALUE;

    /** Those that have joined, until the fleet is back. */
    private final Set<Node> returned = new HashSet<>();

    private long quietAt = QUIET_MILLIS;

    /** Gives 0 if it may join now, and else how long it must wait. */
    long ask(Node node, long now) {
        forgetOverdue(now);
        Long place = places.get(node);
        if (place == null) {
            place = Math.max(nextFree, now - (BURST - 1) * GAP_MILLIS);
            if (place > now && places.size() >= MOST_WAITING) return place - now;
            nextFree = place + GAP_MILLIS;
            places.put(node, place);
            waitingByCluster.merge(node.cluster(), 1, Integer::sum);
        }
        if (place > now) return place - now;
        arrived(node, now);
        return 0;
    }

    /** It has joined, here or at another member. */
    void arrived(Node node, long now) {
        if (places.containsKey(node)) leave(node);
        if (isFleetReturning(now) && returned.add(node)) quietAt = Math.min(now + QUIET_MILLIS, LONGEST_RETURN_MILLIS);
    }

    /** Whether the server is new, and agents that it has not seen are still arriving. */
    boolean isFleetReturning(long now) {
        if (now < quietAt) return true;
        if (!returned.isEmpty()) returned.clear();
        return false;
    }

    /**
     * Whether the cluster may lack a node through our own doing.
     *
     * @param earlier the nodes that it had before the server started
     */
    boolean awaits(Key cluster, List<String> earlier, long now) {
        forgetOverdue(now);
        return waitingByCluster.containsKey(cluster)
                || (isFleetReturning(now)
                        && earlier.stream().anyMatch(name -> !returned.contains(new Node(cluster, name))));
    }

    private void forgetOverdue(long now) {
        while (!places.isEmpty()) {
            Map.Entry<Node, Long> first = places.entrySet().iterator().next();
            if (now <= first.getValue() + LATE_MILLIS) return;
            leave(first.getKey());
        }
    }

    private void leave(Node node) {
        places.remove(node);
        waitingByCluster.computeIfPresent(node.cluster(), (cluster, count) -> count == 1 ? null : count - 1);
    }
}
