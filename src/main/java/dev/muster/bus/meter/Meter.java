package dev.muster.bus.meter;

import java.util.List;
import java.util.Locale;

/** A family of series. Its name is its constant's, after {@code muster_}. */
public enum Meter {
    STORE_UP(Type.GAUGE, "1 if the store answered this scrape"),
    RESOURCES(Type.GAUGE, "Resources by kind and phase", "kind", "phase"),
    FAILOVER_HELD(Type.GAUGE, "1 while failover is held"),
    EVENT_STREAMS(Type.GAUGE, "Open event streams"),
    PART_UP(Type.GAUGE, "1 if this part of the process answered this scrape", "part"),
    QUEUE_DEPTH(Type.GAUGE, "What waits in each queue", "queue"),
    CONTROLLER_ACTIVE(Type.GAUGE, "1 while this process is the active controller"),
    CONTROLLER_LOADS(Type.COUNTER, "Times that this process has loaded the fleet and become the active controller"),
    COMMIT_SECONDS(Type.HISTOGRAM, "Time until the database confirms a batch"),
    COMMIT_FAILURES(Type.COUNTER, "Batches that the database did not confirm"),
    COMMIT_RESOURCES(Type.COUNTER, "Resources that commits saved or removed"),
    COMMIT_EVENTS(Type.COUNTER, "Events that commits appended to the feed"),
    PLACEMENT_ROUND_SECONDS(Type.HISTOGRAM, "Time until all schedulers have answered a round"),
    PLACEMENT_DEMANDS(Type.COUNTER, "Demands for room that were put to the schedulers"),
    PLACEMENT_ANSWERS(Type.COUNTER, "Answers of schedulers", "result"),
    PLACEMENT_INSTANCES(Type.COUNTER, "New instances that were stored with a place"),
    PLACEMENT_WAITING_WORKLOADS(Type.GAUGE, "Workloads with an instance for which no place was found"),
    BREAKERS(Type.GAUGE, "Circuit breakers of the profiles that a collector has not yet accepted", "state"),
    POLLS(Type.COUNTER, "Polls of clusters", "result"),
    POLL_SECONDS(Type.HISTOGRAM, "Time until a cluster answers a poll"),
    POLLED_CLUSTERS(Type.GAUGE, "Clusters that this process polls"),
    DISPATCH_CALLS(Type.COUNTER, "Calls to clusters that start, stop or list instances", "result"),
    DISPATCH_CALLS_IN_FLIGHT(Type.GAUGE, "Such calls that have no answer yet"),
    CLUSTER_PHASE(Type.GAUGE, "1 for the phase that a cluster is in", "cluster_namespace", "cluster", "phase"),
    CLUSTER_INSTANCES(Type.GAUGE, "Instances that hold room in a cluster", "cluster_namespace", "cluster"),
    CLUSTER_CPU_CORES(
            Type.GAUGE, "CPU that Muster may reserve in a cluster, and has", "cluster_namespace", "cluster", "amount"),
    CLUSTER_MEMORY_BYTES(
            Type.GAUGE,
            "Memory that Muster may reserve in a cluster, and has",
            "cluster_namespace",
            "cluster",
            "amount");

    public enum Type {
        GAUGE,
        COUNTER,
        HISTOGRAM
    }

    private final Type type;
    private final String help;
    private final String labels;

    Meter(Type type, String help, String... labels) {
        this.type = type;
        this.help = help;
        this.labels = String.join(",", labels);
    }

    /** A counter's series has {@code _total} after it. */
    public String family() {
        return "muster_" + name().toLowerCase(Locale.ROOT);
    }

    public Type type() {
        return type;
    }

    public String help() {
        return help;
    }

    public List<String> labels() {
        return labels.isEmpty() ? List.of() : List.of(labels.split(","));
    }

    public Sample at(double value, String... labelValues) {
        return new Sample(this, List.of(labelValues), value, List.of());
    }

    public Sample at(boolean value, String... labelValues) {
        return at(value ? 1 : 0, labelValues);
    }
}
