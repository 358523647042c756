package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Delivery;
import dev.muster.model.Health;
import dev.muster.model.Room;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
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
    private int notFailedOver;
    private boolean held;
    private Instant watchingSince;
    private Instant holdEnded = Instant.EPOCH;

    /**
     * An instance's cluster or node is out.
     *
     * @param countsFrom the start of the failover delay; {@code null} while failover is held
     */
    public record Outage(String what, @Nullable Instant countsFrom) {}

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

    public void setHeld(boolean value, Instant now) {
        held = value;
        if (!value) holdEnded = now;
    }

    /** Muster itself was stalled until now. */
    public void startAfresh(Instant now) {
        watchingSince = now;
    }

    public void heardFrom(Cluster cluster, Instant now) {
        if (cluster.spec().heartbeat() != null) lastHeard.put(cluster.uid(), now);
    }

    public void track(@Nullable Cluster before, @Nullable Cluster after, Instant now) {
        if (before != null && !before.status().health().failedOver()) notFailedOver--;
        if (after == null) {
            if (before != null) forget(before.uid());
            return;
        }
        Health health = after.status().health();
        if (!health.failedOver()) notFailedOver++;
        if (health.state() == Health.State.UNREACHABLE && !health.failedOver()) suspects.add(after.uid());
        else suspects.remove(after.uid());
        if (before == null
                || !Objects.equals(before.status().room(), after.status().room())) trackNodes(after, now);
        if (before != null
                && !Objects.equals(before.spec().heartbeat(), after.spec().heartbeat())) heardFrom(after, now);
    }

    private @Nullable Instant countsFrom(Cluster cluster) {
        Instant from = latest(watchingSince, cluster.status().health().since());
        if (!suspects.contains(cluster.uid())) return from;
        return held ? null : latest(from, holdEnded);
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
        // Keeps the memory of departed nodes bounded. One that is dropped has been gone for longer than any delay
        // matters.
        unready.values().removeIf(since -> since.isBefore(now.minus(Duration.ofDays(30))));
        Objects.requireNonNullElse(readyNodes.put(cluster.uid(), ready), Set.<String>of())
                .forEach(node -> unready.put(node, now));
        unready.keySet().removeAll(ready);
        if (unready.isEmpty()) unreadyNodes.remove(cluster.uid());
        else unreadyNodes.put(cluster.uid(), unready);
    }

    private void forget(String uid) {
        suspects.remove(uid);
        lastHeard.remove(uid);
        readyNodes.remove(uid);
        unreadyNodes.remove(uid);
    }

    private static Instant latest(Instant one, @Nullable Instant other) {
        return other != null && other.isAfter(one) ? other : one;
    }
}
