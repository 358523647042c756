package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.fleet.Trend;
import dev.muster.model.Autoscale;
import dev.muster.model.Bytes;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Membership;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.Usage;
import dev.muster.model.Workload;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what instances bear into a number of replicas. It goes by their total, which more replicas do not change, so it
 * does not overshoot while new ones start. Between the load that adds one and the load that takes it away lies a wide gap.
 */
public final class Autoscaler {
    /** Fewer replicas must leave this much of their targets spare. */
    public static final double HEADROOM = 0.9;

    private static final double TOLERANCE = 1.1;
    private static final int LOOKS_A_READING_LASTS = 3;
    private static final Duration PUSH_LASTS = Duration.ofMinutes(1);
    private static final int STEPS_IN_A_WINDOW = 5;

    private record Load(double least, double most, String figures) {}

    private Autoscaler() {}

    /** One look. A part of an application only says what it needs, and its monitor scales it. */
    public static List<Change> review(Situation situation, Workload workload) {
        Autoscale terms = workload.spec().autoscale();
        if (terms == null || workload.status().deleting()) return List.of();
        List<Change> seed = MetricsKeys.seedFor(situation, workload);
        if (!seed.isEmpty()) return seed;
        Trend trend = situation.gauges().trendOf(workload);
        Load load = measure(situation, workload, terms, trend);
        if (load == null) {
            trend.interrupt();
            return List.of();
        }
        trend.add(situation.now(), load.least(), load.most(), terms.scaleDownAfter(), load.figures());
        Membership part = workload.status().part();
        int before = part == null ? workload.wanted() : Objects.requireNonNullElse(part.demand(), terms.least());
        // A need beyond the maximum holds only while it lasts, or its group would go on growing.
        int current = terms.clamp(before);
        int demand = Math.min(next(situation.now(), terms, trend, current), terms.most() + (part == null ? 0 : 1));
        if (demand == before) return List.of();
        if (part != null)
            return new Changes()
                    .save(workload.withStatus(workload.status().withPart(part.withDemand(demand))))
                    .list();
        return scale(workload, demand, explain(trend, demand > current));
    }

    /** It never waits for the schedulers: what has no room yet follows when there is some. */
    public static List<Change> scale(Workload workload, int replicas, String why) {
        var scaled = new Workload(
                workload.metadata().changedTo(workload.metadata(), true),
                workload.spec().withReplicas(replicas),
                workload.status());
        return new Changes()
                .save(
                        scaled,
                        EventType.WORKLOAD_SCALED,
                        "Scaled from %d to %s: %s."
                                .formatted(workload.wanted(), Spelling.count(replicas, "replica"), why))
                .list();
    }

    public static String explain(Trend trend, boolean up) {
        if (trend.figures().isEmpty()) return "that is what its load last called for";
        if (up || trend.peak().isEmpty()) return trend.figures();
        return "%s, and %s replicas would have been enough for all of scaleDownAfter"
                .formatted(trend.figures(), number(trend.peak().getAsDouble()));
    }

    /** The instances whose use of CPU or memory is wanted. */
    public static Stream<Instance> toMeasure(Fleet fleet) {
        return fleet.autoscaled().stream()
                .filter(workload -> Objects.requireNonNull(workload.spec().autoscale()).targets().keySet().stream()
                        .anyMatch(Autoscale::isMeasured))
                .flatMap(workload -> fleet.instancesOf(workload).stream())
                .filter(instance -> instance.status().ready());
    }

    public static void measured(Situation situation, Instance instance, Usage usage) {
        Resources asked = instance.spec().resources();
        long cpu = asked.get(Resources.CPU) > 0 ? asked.get(Resources.CPU) : 1000;
        long memory = asked.get(Resources.MEMORY) > 0 ? asked.get(Resources.MEMORY) : Bytes.GIB;
        situation.gauges().note(instance, Resources.CPU, 100.0 * usage.cpu().millis() / cpu, situation.now());
        situation
                .gauges()
                .note(instance, Resources.MEMORY, 100.0 * usage.memory().count() / memory, situation.now());
    }

    /** Those that its workload has no target for are not kept, and get a warning. */
    public static Decision pushed(Situation situation, Instance instance, Map<String, Double> metrics, boolean dryRun) {
        Set<String> wanted = situation
                .fleet()
                .workloadOf(instance)
                .map(workload -> workload.spec().autoscale())
                .map(terms -> terms.targets().keySet())
                .orElse(Set.of());
        var warnings = new ArrayList<String>();
        new TreeMap<>(metrics).forEach((metric, value) -> {
            if (!wanted.contains(metric))
                warnings.add("Workload %s has no autoscaling target for %s.".formatted(instance.workloadKey(), metric));
            else if (!dryRun) situation.gauges().note(instance, metric, value, situation.now());
        });
        return Decision.of(new Changes(), Reply.Effect.UNCHANGED, null, warnings);
    }

    private static int next(Instant now, Autoscale terms, Trend trend, int current) {
        double ahead = trend.ahead();
        if (ahead > current * TOLERANCE)
            return (int) Math.min(Math.ceil(ahead), Math.max(2.0 * current, current + 4.0));
        if (trend.peak().isEmpty()) return current;
        int enough = (int)
                Math.max(terms.least(), Math.ceil(Math.max(ahead, trend.peak().getAsDouble()) / HEADROOM));
        if (enough >= current || !trend.takeStepDown(now, terms.scaleDownAfter().dividedBy(STEPS_IN_A_WINDOW)))
            return current;
        return Math.max(enough, current - Math.max(1, current / 4));
    }

    /** Silence never scales down. Only a pushed metric that nobody has sent yet is left out. */
    private static @Nullable Load measure(Situation situation, Workload workload, Autoscale terms, Trend trend) {
        List<Instance> present = situation.fleet().instancesOf(workload).stream()
                .filter(instance -> instance.status().ready()
                        || (instance.status().outOfContact() && instance.phase().isActive()))
                .toList();
        Duration lasts = situation.policy().applications().scalingInterval().multipliedBy(LOOKS_A_READING_LASTS);
        Load highest = null;
        double most = 0;
        for (Map.Entry<String, Double> target : terms.targets().entrySet()) {
            String metric = target.getKey();
            boolean measured = Autoscale.isMeasured(metric);
            Instant fresh = situation.now().minus(measured || lasts.compareTo(PUSH_LASTS) > 0 ? lasts : PUSH_LASTS);
            DoubleSummaryStatistics seen = present.stream()
                    .filter(instance -> instance.status().ready())
                    .flatMapToDouble(instance -> situation.gauges().reading(instance, metric, fresh).stream())
                    .summaryStatistics();
            if (seen.getCount() > 0) trend.saw(metric);
            if (!measured && !trend.hasSeen(metric)) continue;
            double load = seen.getSum() / target.getValue();
            most = Math.max(most, load + (present.size() - seen.getCount()));
            if (seen.getCount() == 0 || (highest != null && load <= highest.least())) continue;
            String unit = measured ? "%" : "";
            highest = new Load(
                    load,
                    load,
                    "%s is %s%s on average over %s, and its target is %s%s"
                            .formatted(
                                    metric,
                                    number(seen.getAverage()),
                                    unit,
                                    Spelling.count(seen.getCount(), "instance"),
                                    number(target.getValue()),
                                    unit));
        }
        return highest == null ? null : new Load(highest.least(), most, highest.figures());
    }

    private static String number(double value) {
        return BigDecimal.valueOf(Math.rint(value * 100) / 100)
                .stripTrailingZeros()
                .toPlainString();
    }
}
