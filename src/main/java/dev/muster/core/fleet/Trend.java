package dev.muster.core.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One workload's load over time, counted in the replicas that it would keep at their targets. */
public final class Trend {
    private static final int RECENT = 3;
    private static final double MOST_AHEAD = 1.5;

    private record Sample(Instant time, double load) {}

    private final Deque<Double> recent = new ArrayDeque<>();

    /** Falling from the first to the last, so that the first is the highest of the window. */
    private final Deque<Sample> peaks = new ArrayDeque<>();

    private final Set<String> metricsSeen = new HashSet<>();
    private @Nullable Instant watchedSince;
    private boolean wholeWindow;
    private Instant lastStepDown = Instant.EPOCH;
    private String figures = "";

    /**
     * Takes one look.
     *
     * @param least the load for certain
     * @param most the load if every silent instance is at its target
     */
    public void add(Instant now, double least, double most, Duration window, String inWords) {
        if (watchedSince == null) watchedSince = now;
        wholeWindow = !watchedSince.plus(window).isAfter(now);
        figures = inWords;
        recent.addLast(least);
        if (recent.size() > RECENT) recent.removeFirst();
        while (!peaks.isEmpty() && peaks.getLast().load() <= most) peaks.removeLast();
        peaks.addLast(new Sample(now, most));
        while (peaks.getFirst().time().plus(window).isBefore(now)) peaks.removeFirst();
    }

    /** A look found nothing to go by. */
    public void interrupt() {
        watchedSince = null;
        wholeWindow = false;
        recent.clear();
        peaks.clear();
    }

    public void saw(String metric) {
        metricsSeen.add(metric);
    }

    public boolean hasSeen(String metric) {
        return metricsSeen.contains(metric);
    }

    /** The load, or where it is heading in two more looks if it has risen twice in a row. One spike is no trend. */
    public double ahead() {
        List<Double> loads = List.copyOf(recent);
        double now = recent.getLast();
        if (loads.size() < RECENT) return now;
        double rise = Math.min(loads.get(1) - loads.get(0), now - loads.get(1));
        return rise <= 0 ? now : Math.min(now * MOST_AHEAD, now + 2 * rise);
    }

    /** The highest load of the window. Empty until all of the window has been watched. */
    public OptionalDouble peak() {
        return wholeWindow ? OptionalDouble.of(peaks.getFirst().load()) : OptionalDouble.empty();
    }

    /** Whether the last step down is at least that long ago. If so, this is the next. */
    public boolean takeStepDown(Instant now, Duration pause) {
        if (lastStepDown.plus(pause).isAfter(now)) return false;
        lastStepDown = now;
        return true;
    }

    /** Of the last look. */
    public String figures() {
        return figures;
    }
}
