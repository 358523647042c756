package dev.muster.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** The virtual clock, the steps that are to come, the one source of chance, and the trace of what has happened. */
final class Timeline {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    final Random random;
    private final PriorityQueue<Step> steps = new PriorityQueue<>();
    private final List<Line> trace = new ArrayList<>();
    private long millis;
    private long planned;

    private record Step(long millis, long number, Runnable action) implements Comparable<Step> {
        @Override
        public int compareTo(Step other) {
            return millis != other.millis ? Long.compare(millis, other.millis) : Long.compare(number, other.number);
        }
    }

    private record Line(long millis, String who, Supplier<String> what) {}

    Timeline(long seed) {
        // Random's first values are much alike for seeds that are close.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    Instant now() {
        return START.plusMillis(millis);
    }

    long millis() {
        return millis;
    }

    void after(long delayMillis, Runnable action) {
        steps.add(new Step(millis + delayMillis, ++planned, action));
    }

    void run(long forMillis, Runnable afterEachStep) {
        long end = millis + forMillis;
        while (!steps.isEmpty() && steps.peek().millis() <= end) {
            Step step = steps.remove();
            millis = step.millis();
            step.action().run();
            afterEachStep.run();
        }
        millis = end;
    }

    void note(String who, String what) {
        note(who, () -> what);
    }

    /** Most traces are never read, so the words are put together only then. */
    void note(String who, Supplier<String> what) {
        trace.add(new Line(millis, who, what));
    }

    List<String> trace() {
        return trace.stream()
                .map(line -> String.format(
                        Locale.ROOT,
                        "%8.3f %-12s %s",
                        line.millis() / 1000.0,
                        line.who(),
                        line.what().get()))
                .toList();
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
