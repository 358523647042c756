package dev.muster.benchmark;

import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Pick;
import dev.muster.core.placement.Shape;
import dev.muster.model.Key;
import dev.muster.model.Placement;
import dev.muster.model.Resources;
import dev.muster.model.RunKind;
import dev.muster.model.Where;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One operation places one workload: the pool's offer, the merge, and the change that this makes to the pool. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:+UseParallelGC", "-Xmx2g"})
public class PlacementBenchmark {
    private static final Key WORKLOAD = new Key(Key.DEFAULT_NAMESPACE, "web");
    private static final long CPU_MILLIS = 100;
    private static final long MEMORY_BYTES = 128 << 20;

    @Param({"1000", "10000", "100000"})
    public int clusters;

    private BusyFleet fleet;
    private long turn;

    @Setup
    public void makeFleet() {
        fleet = new BusyFleet(clusters);
    }

    @Benchmark
    public List<Pick> plain() {
        return place(1, MEMORY_BYTES, Placement.ANYWHERE);
    }

    /** The regions take turns. */
    @Benchmark
    public List<Pick> inRegion() {
        List<String> any = List.of();
        var where =
                new Where(any, List.of(Tenancy.region(turn++)), any, any, any, any, any, any, any, Map.of(), List.of());
        return place(1, MEMORY_BYTES, placement(where, List.of(), null, null));
    }

    /** Three replicas, because one has nothing to spread. */
    @Benchmark
    public List<Pick> spreadNearAndCheap() {
        var spread = List.of(new Placement.Spread("region", null), new Placement.Spread(Placement.BY_CLUSTER, null));
        var near = new Placement.Near(50.1, 8.7, null);
        return place(3, MEMORY_BYTES, placement(Where.ANYWHERE, spread, near, new Placement.Weights(2, 1, 1, 0)));
    }

    @Benchmark
    public List<Pick> hundredReplicas() {
        return place(100, MEMORY_BYTES, Placement.ANYWHERE);
    }

    /** Each workload wants one byte more than the last, so the pool has no ranking for its shape. */
    @Benchmark
    public List<Pick> cold() {
        return place(1, MEMORY_BYTES + turn++, Placement.ANYWHERE);
    }

    /** The shape is made anew, as it is for each workload that the server reads. */
    private List<Pick> place(int replicas, long memoryBytes, Placement placement) {
        Resources need = Resources.of(CPU_MILLIS, memoryBytes);
        var shape = new Shape(
                WORKLOAD.namespace(), RunKind.CONTAINER, need, List.of(), List.of(), placement, List.of(), List.of());
        return fleet.place(Demand.of(WORKLOAD, shape, replicas));
    }

    private static Placement placement(
            Where where,
            List<Placement.Spread> spread,
            Placement.@Nullable Near near,
            Placement.@Nullable Weights prefer) {
        return new Placement(
                where,
                spread,
                List.of(),
                near,
                prefer,
                false,
                List.of(),
                List.of(),
                List.of(),
                Placement.WhenFull.REFUSE);
    }
}
