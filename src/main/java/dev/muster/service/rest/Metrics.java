package dev.muster.service.rest;

import dev.muster.bus.MemberBus;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import dev.muster.core.member.Outlook;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code /metrics} shows: the JVM, the requests, the parts and the fleet. Making one blocks. */
final class Metrics implements AutoCloseable {
    private static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";
    private static final Duration[] BUCKETS = IntStream.of(1, 5, 20, 100, 500, 2000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Map<Series, Timer> timers = new HashMap<>();
    private final Sampling sampling;
    private @Nullable Outlook outlook;
    /** Of the scrape that is being written. */
    private volatile MetricSnapshots sampled = MetricSnapshots.of();

    private record Series(String operation, int status) {}

    Metrics(Sampling sampling) {
        this.sampling = sampling;
        List.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        registry.getPrometheusRegistry().register((MultiCollector) () -> sampled);
    }

    /** Call on the event loop. */
    Future<Void> followMembers(EventBus bus) {
        return MemberBus.OUTLOOK.listen(bus, latest -> outlook = latest);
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

    Future<?> serve(Call call, Backend backend, int openStreams) {
        return sampling.gather(backend, outlook)
                .compose(samples -> call.context().vertx().executeBlocking(() -> scrape(samples, openStreams), false))
                .compose(text -> call.answer().bytes(200, MEDIA_TYPE, text));
    }

    private synchronized byte[] scrape(List<Sample> samples, int openStreams) {
        sampled = Exposition.of(Stream.concat(samples.stream(), Stream.of(Meter.EVENT_STREAMS.at(openStreams)))
                .toList());
        try {
            return registry.scrape().getBytes(StandardCharsets.UTF_8);
        } finally {
            sampled = MetricSnapshots.of();
        }
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
