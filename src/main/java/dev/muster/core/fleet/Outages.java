package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Delivery;
import dev.muster.model.Failover;
import dev.muster.model.Health;
import dev.muster.model.Room;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which clusters and nodes are out, and from when their failover delay counts. None of this is stored: a controller that
 * was away has not watched, so every delay starts afresh with it.
 */
public final class Outages {
    private static final int FEWEST_FOR_HOLD = 3;

    private final Set<String> suspects = new LinkedHashSet<>();
    private final Map<String, Instant> lastHeard = new HashMap<>();
    private final Map<String, Map<String, Instant>> unreadyNodes = new HashMap<>();
    private final Map<String, Set<String>> readyNodes = new HashMap<>();
    private final Map<String, Owner> owners = new LinkedHashMap<>();

    /** Those whose hold may have begun or ended. */
    private final Set<Owner> stirred = new LinkedHashSet<>();

    private int notFailedOver;
    private boolean held;
    private Instant watchingSince;

    /** A namespace's clusters that have not failed over. The fleet's hold reaches them only if they bear it out. */
    private static final class Owner {
        final Set<String> suspects = new LinkedHashSet<>();
        int notFailedOver;
        boolean held;
        Instant holdEnded = Instant.EPOCH;
    }

    /**
     * An instance's cluster or node is out.
     *
     * @param countsFrom the start of the failover delay; {@code null} while failover is held
     */
    public record Outage(String what, @Nullable Instant countsFrom) {
        /** When the workload's failover delay ends; {@code null} while failover is held. */
        public @Nullable Instant due(Failover own, Policy policy) {
            return countsFrom == null
                    ? null
                    : countsFrom.plus(Objects.requireNonNullElse(
                            own.after(), policy.failover().after()));
        }
    }

    public Outages(Instant now) {
        watchingSince = now;
    }

    public @Nullable Outage of(Cluster cluster, @Nullable String node) {
        Health health = cluster.status().health();
        if (health.state().isOut()) {
            return new Outage("cluster " + cluster.key() + " is " + Spelling.of(health.state()), countsFrom(cluster));
        }
        if (node == null || !hasLostNode(cluster, node)) return null;
        Instant since = unreadyNodes.getOrDefault(cluster.uid(), Map.of()).getOrDefault(node, watchingSince);
        return new Outage(
                "node %s of cluster %s does not answer".formatted(node, cluster.key()),
                latest(latest(since, health.since()), watchingSince));
    }

    /** That moment, or the later one since which Muster has been watching without a break. */
    public Instant watchedSince(Instant moment) {
        return latest(watchingSince, moment);
    }

    /** From when a cluster that reports on itself counts as silent. */
    public Instant silentSince(Cluster cluster) {
        return latest(latest(watchingSince, cluster.status().health().since()), lastHeard.get(cluster.uid()));
    }

    /** The uids of the clusters that are unreachable and not yet failed over. */
    public Set<String> suspects() {
        return Collections.unmodifiableSet(suspects);
    }

    public boolean held() {
        return held;
    }

    public boolean callsForHold(double holdAbove) {
        return suspects.size() >= FEWEST_FOR_HOLD && suspects.size() > holdAbove * notFailedOver;
    }

    public Summary.Hold hold() {
        if (!held) return Summary.Hold.NONE;
        return new Summary.Hold(
                true,
                ("Failover is held: %d of %d clusters are Unreachable at once, so the fault may be in Muster's own network. "
                                + "If they are really gone, run `muster failover resume`.")
                        .formatted(suspects.size(), notFailedOver));
    }

    public void setHeld(boolean value) {
        held = value;
        stirred.addAll(owners.values());
    }

    /** Begins and ends the holds of namespaces, and gives the uids of the clusters that this concerns. */
    public List<String> spreadHold(double holdAbove, Instant now) {
        if (stirred.isEmpty()) return List.of();
        var concerned = new ArrayList<String>();
        for (Owner owner : stirred) {
            boolean hold = held && owner.suspects.size() > holdAbove * owner.notFailedOver;
            if (hold == owner.held) continue;
            owner.held = hold;
            if (!hold) owner.holdEnded = now;
            concerned.addAll(owner.suspects);
        }
        stirred.clear();
        return concerned;
    }

    /** Muster itself was stalled until now. */
    public void startAfresh(Instant now) {
        watchingSince = now;
    }

    public void heardFrom(Cluster cluster, Instant now) {
        if (cluster.spec().heartbeat() != null) lastHeard.put(cluster.uid(), now);
    }

    public void track(@Nullable Cluster before, @Nullable Cluster after, Instant now) {
        if (after == null) {
            if (before != null) {
                count(before, -weightOf(before), false);
                forget(before.uid());
            }
            return;
        }
        Health health = after.status().health();
        count(
                after,
                weightOf(after) - weightOf(before),
                health.state() == Health.State.UNREACHABLE && !health.failedOver());
        if (before == null
                || !Objects.equals(before.status().room(), after.status().room())) trackNodes(after, now);
        if (before != null
                && !Objects.equals(before.spec().heartbeat(), after.spec().heartbeat())) heardFrom(after, now);
    }

    private static int weightOf(@Nullable Cluster cluster) {
        return cluster == null || cluster.status().health().failedOver() ? 0 : 1;
    }

    private void count(Cluster cluster, int more, boolean suspect) {
        boolean turned = suspect ? suspects.add(cluster.uid()) : suspects.remove(cluster.uid());
        if (more == 0 && !turned) return;
        String namespace = cluster.metadata().namespace();
        Owner owner = owners.computeIfAbsent(namespace, first -> new Owner());
        notFailedOver += more;
        owner.notFailedOver += more;
        if (suspect) owner.suspects.add(cluster.uid());
        else owner.suspects.remove(cluster.uid());
        if (owner.notFailedOver == 0) owners.remove(namespace);
        if (held) stirred.add(owner);
    }

    private @Nullable Instant countsFrom(Cluster cluster) {
        Instant from = latest(watchingSince, cluster.status().health().since());
        Owner owner = owners.get(cluster.metadata().namespace());
        if (owner == null || !owner.suspects.contains(cluster.uid())) return from;
        return owner.held ? null : latest(from, owner.holdEnded);
    }

    /** Only a cluster that is being watched can tell that a node is gone. */
    private boolean hasLostNode(Cluster cluster, String node) {
        ClusterStatus status = cluster.status();
        Set<String> ready = readyNodes.get(cluster.uid());
        return ready != null
                && !ready.contains(node)
                && status.health().state() == Health.State.READY
                && status.delivery().state() != Delivery.State.FAILED;
    }

    private void trackNodes(Cluster cluster, Instant now) {
        Room room = cluster.status().room();
        if (room == null || room.nodes().isEmpty()) {
            readyNodes.remove(cluster.uid());
            unreadyNodes.remove(cluster.uid());
            return;
        }
        Set<String> ready = room.nodes().stream()
                .filter(Room.Node::ready)
                .map(Room.Node::name)
                .collect(Collectors.toUnmodifiableSet());
        var unready = new HashMap<>(unreadyNodes.getOrDefault(cluster.uid(), Map.of()));
        // Bounds the memory of departed nodes. One that is dropped has been gone for longer than any delay.
        unready.values().removeIf(since -> since.isBefore(now.minus(Duration.ofDays(30))));
        Objects.requireNonNullElse(readyNodes.put(cluster.uid(), ready), Set.<String>of())
                .forEach(node -> unready.put(node, now));
        unready.keySet().removeAll(ready);
        if (unready.isEmpty()) unreadyNodes.remove(cluster.uid());
        else unreadyNodes.put(cluster.uid(), unready);
    }

    private void forget(String uid) {
        lastHeard.remove(uid);
        readyNodes.remove(uid);
        unreadyNodes.remove(uid);
    }

    private static Instant latest(Instant one, @Nullable Instant other) {
        return other != null && other.isAfter(one) ? other : one;
    }
}
