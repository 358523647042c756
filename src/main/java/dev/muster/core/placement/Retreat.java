package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Resources;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PriorityQueue;

/** The reverse of the planner: which replicas to give up first. Last tier, most crowded place, worst flavor, lowest score. */
public final class Retreat<T> {
    private final Shape shape;
    private final Headcount headcount;
    private final Map<String, Holding> byCluster = new LinkedHashMap<>();
    private final Map<Position, PriorityQueue<Holding>> positions = new LinkedHashMap<>();

    /** One cluster's replicas, the one to go first on top. */
    private final class Holding {
        final Cluster cluster;
        final Resources limit;
        final Deque<Map.Entry<T, Resources>> replicas = new ArrayDeque<>();
        Resources reserved;
        int fallback;
        double score;

        Holding(Cluster cluster, Resources reserved) {
            this.cluster = cluster;
            this.reserved = reserved;
            limit = cluster.limit();
        }

        /** Scores the cluster as the planner would, if the top replica were still to be placed. */
        void weigh() {
            Resources need = replicas.element().getValue();
            fallback = Pick.fallbackOf(shape, cluster, need);
            score = Scores.of(shape.placement(), cluster, limit, limit.minus(reserved.minus(need)), need);
        }
    }

    /** The headcount has every replica that stays, and loses those that {@link #next} gives. */
    public Retreat(Shape shape, Headcount headcount) {
        this.shape = shape;
        this.headcount = headcount;
    }

    /** Of two on one cluster, the one added later goes first. {@code reserved} is all that Muster holds there. */
    public void add(T replica, Resources need, Cluster cluster, Resources reserved) {
        byCluster
                .computeIfAbsent(cluster.uid(), uid -> new Holding(cluster, reserved))
                .replicas
                .push(Map.entry(replica, need));
    }

    /** There must be one left. Nothing may be added after the first call. */
    public T next() {
        byCluster.values().forEach(this::enqueue);
        byCluster.clear();
        PriorityQueue<Holding> worst = positions.values().stream()
                .filter(position -> !position.isEmpty())
                .min((one, other) -> worseFirst(one.element(), other.element()))
                .orElseThrow();
        Holding holding = worst.remove();
        Map.Entry<T, Resources> replica = holding.replicas.pop();
        holding.reserved = holding.reserved.minus(replica.getValue());
        headcount.remove(holding.cluster);
        if (!holding.replicas.isEmpty()) enqueue(holding);
        return replica.getKey();
    }

    private void enqueue(Holding holding) {
        holding.weigh();
        positions
                .computeIfAbsent(
                        Position.of(shape.placement(), holding.cluster),
                        position -> new PriorityQueue<>(this::worseFirst))
                .add(holding);
    }

    private int worseFirst(Holding one, Holding other) {
        int order = headcount.compare(other.cluster, one.cluster);
        if (order == 0) order = Integer.compare(other.fallback, one.fallback);
        if (order == 0) order = Double.compare(one.score, other.score);
        if (order == 0)
            order = Integer.compare(other.replicas.size(), one.replicas.size())
                    * (shape.placement().pack() ? -1 : 1);
        return order != 0 ? order : other.cluster.key().compareTo(one.cluster.key());
    }
}
