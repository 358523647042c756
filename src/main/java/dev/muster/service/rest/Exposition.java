package dev.muster.service.rest;

import dev.muster.bus.meter.Durations;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns samples into what Prometheus's library writes out. */
final class Exposition {
    private static final List<Double> BOUNDS = Stream.concat(
                    Durations.BOUNDS.stream(), Stream.of(Double.POSITIVE_INFINITY))
            .toList();

    private Exposition() {}

    /** Gauges and counters of the same series, as several dispatchers give them, are added up. */
    static MetricSnapshots of(List<Sample> samples) {
        Map<Meter, Map<Labels, Sample>> families = new EnumMap<>(Meter.class);
        for (Sample sample : samples)
            families.computeIfAbsent(sample.meter(), meter -> new HashMap<>())
                    .merge(labelsOf(sample), sample, Sample::plus);
        var snapshots = MetricSnapshots.builder();
        families.forEach((meter, series) -> snapshots.metricSnapshot(family(meter, List.copyOf(series.values()))));
        return snapshots.build();
    }

    private static MetricSnapshot family(Meter meter, List<Sample> series) {
        return switch (meter.type()) {
            case GAUGE -> {
                var family = GaugeSnapshot.builder().name(meter.family()).help(meter.help());
                series.forEach(sample -> family.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labelsOf(sample))
                        .value(sample.value())
                        .build()));
                yield family.build();
            }
            case COUNTER -> {
                var family = CounterSnapshot.builder().name(meter.family()).help(meter.help());
                series.forEach(sample -> family.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .labels(labelsOf(sample))
                        .value(sample.value())
                        .build()));
                yield family.build();
            }
            case HISTOGRAM -> {
                var family = HistogramSnapshot.builder().name(meter.family()).help(meter.help());
                series.forEach(sample -> family.dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS, sample.buckets()))
                        .sum(sample.value())
                        .labels(labelsOf(sample))
                        .build()));
                yield family.build();
            }
        };
    }

    private static Labels labelsOf(Sample sample) {
        Labels own = Labels.of(sample.meter().labels(), sample.labels());
        return sample.member() == null ? own : own.add("member", sample.member());
    }
}
