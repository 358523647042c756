package dev.muster.service.rest;

import dev.muster.bus.StoreBus;
import dev.muster.model.ClusterPhase;
import dev.muster.model.InstancePhase;
import dev.muster.model.Kind;
import dev.muster.model.Purview;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import dev.muster.model.WorkloadPhase;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code /metrics} shows: the JVM, the requests and the fleet. Making one blocks. */
final class Metrics implements AutoCloseable {
    private static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";
    private static final Duration[] BUCKETS = IntStream.of(1, 5, 20, 100, 500, 2000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Map<Series, Timer> timers = new HashMap<>();
    private final MultiGauge resources = MultiGauge.builder("muster.resources")
            .description("Resources by kind and phase")
            .register(registry);
    private final MultiGauge held = MultiGauge.builder("muster.failover.held")
            .description("1 while failover is held")
            .register(registry);
    private volatile boolean storeUp;
    private volatile int streams;

    private record Series(String operation, int status) {}

    Metrics() {
        List.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        Gauge.builder("muster.store.up", () -> storeUp ? 1 : 0)
                .description("1 if the store answered this scrape")
                .register(registry);
        Gauge.builder("muster.event.streams", () -> streams)
                .description("Open event streams")
                .register(registry);
    }

    /** Call on the event loop only. */
    void answered(String operation, int status, long nanos) {
        timers.computeIfAbsent(
                        new Series(operation, status),
                        series -> Timer.builder("muster.http.requests")
                                .description("Time until a request is answered, or its stream begins")
                                .tags("operation", operation, "status", Integer.toString(status))
                                .serviceLevelObjectives(BUCKETS)
                                .register(registry))
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    /** While the store is away, the fleet's series are left out and the others are still served. */
    Future<?> serve(Call call, Backend backend, int openStreams) {
        streams = openStreams;
        return backend.ask("store", StoreBus.SUMMARY, Purview.ALL)
                .timeout(3, TimeUnit.SECONDS)
                .transform(summary -> call.context().vertx().executeBlocking(() -> scrape(summary.result()), false))
                .compose(text -> call.answer().bytes(200, MEDIA_TYPE, text));
    }

    private synchronized byte[] scrape(@Nullable Summary summary) {
        storeUp = summary != null;
        var phases = new ArrayList<MultiGauge.Row<?>>();
        var holds = new ArrayList<MultiGauge.Row<?>>();
        if (summary != null) {
            phases.addAll(rows(Kind.CLUSTER, ClusterPhase.values(), summary.clusters()));
            phases.addAll(rows(Kind.WORKLOAD, WorkloadPhase.values(), summary.workloads()));
            phases.addAll(rows(Kind.INSTANCE, InstancePhase.values(), summary.instances()));
            holds.add(MultiGauge.Row.of(Tags.empty(), summary.failover().held() ? 1 : 0));
        }
        resources.register(phases, true);
        held.register(holds, true);
        return registry.scrape().getBytes(StandardCharsets.UTF_8);
    }

    /** Empty phases are shown as 0, so that an alert on one has a series to look at. */
    private static List<MultiGauge.Row<Number>> rows(Kind kind, Enum<?>[] phases, Map<String, Long> counts) {
        return Arrays.stream(phases)
                .map(Spelling::of)
                .map(phase -> MultiGauge.Row.of(
                        Tags.of("kind", Spelling.of(kind), "phase", phase), counts.getOrDefault(phase, 0L)))
                .toList();
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
