package dev.muster.service.store;

import static dev.muster.service.store.StoreClient.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.StoreBus;
import dev.muster.bus.StoreBus.EventQuery;
import dev.muster.bus.StoreBus.ListQuery;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.LabelTest;
import dev.muster.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks the answers with a million instances, and prints how long they took. */
@Tag("backends")
class StoreScaleTest {
    private static final int INSTANCES = Integer.getInteger("instances", 1_000_000);
    private static final int BATCH = 1000;

    @Test
    void aMillionInstancesAreWrittenListedAndLoaded() {
        try (var store = new StoreClient(TestDatabase.create())) {
            store.takeOver();
            timed(
                    "insert them all",
                    () -> IntStream.range(0, INSTANCES / BATCH)
                            .forEach(batch -> store.save(batch(batch, InstancePhase.RUNNING))));
            timed(
                    "update 100,000",
                    () -> IntStream.range(0, 100).forEach(batch -> store.save(batch(batch, InstancePhase.STOPPING))));
            timed(
                    "1,000 commits of one",
                    () -> batch(150, InstancePhase.FAILED).forEach(one -> store.save(List.of(one))));
            String late = new Cursor(Kind.INSTANCE, new Key("default", "w98")).text();
            List<LabelTest> rare = List.of(new LabelTest("app", List.of("w99"), false));

            list(store, "first page", query(List.of(), null, null, null, null), 500);
            list(store, "late page", query(List.of(), null, null, null, late), 500);
            list(store, "by workload", query(List.of(), "w99", null, null, null), 500);
            list(store, "by cluster", query(List.of(), null, "c77", null, null), INSTANCES / 10_000);
            list(store, "by a rare phase", query(List.of(), null, null, "Failed", null), 500);
            list(store, "by a rare label", query(rare, null, null, null, null), 500);
            timed(
                    "events of one name",
                    () -> assertThat(value(store.ask(
                                            StoreBus.EVENTS,
                                            new EventQuery(null, 20, Kind.INSTANCE, "default", "w150-1")))
                                    .items())
                            .hasSize(2));
            timed(
                    "load them all",
                    () -> assertThat(store.takeOver().snapshot().resources().size())
                            .isEqualTo(INSTANCES));
        }
    }

    private static List<Instance> batch(int number, InstancePhase phase) {
        String workload = "w" + number;
        return IntStream.range(0, BATCH)
                .mapToObj(i -> StoreClient.instance(
                        new Key("default", workload + "-" + i),
                        workload,
                        "c" + (number * BATCH + i) % 10_000,
                        Map.of("app", workload)))
                .map(instance -> instance.withStatus(instance.status().moveTo(phase, "")))
                .toList();
    }

    private static ListQuery query(
            List<LabelTest> selector, String workload, String cluster, String phase, String cursor) {
        return new ListQuery(Kind.INSTANCE, "default", selector, workload, cluster, phase, 500, cursor);
    }

    private static void list(StoreClient store, String what, ListQuery query, int expected) {
        timed(
                what,
                () -> assertThat(value(store.ask(StoreBus.LIST, query)).items()).hasSize(expected));
    }

    /** Processor time says more than the clock does on a busy machine. */
    private static void timed(String what, Runnable work) {
        long start = System.nanoTime();
        long java = cpuMillis(ProcessHandle.current());
        Map<ProcessHandle, Long> postgres = ProcessHandle.current()
                .descendants()
                .collect(Collectors.toMap(process -> process, StoreScaleTest::cpuMillis));
        work.run();
        System.out.printf(
                "%-22s %,7d ms; processor: %,7d ms in Java, %,7d ms in PostgreSQL%n",
                what,
                Duration.ofNanos(System.nanoTime() - start).toMillis(),
                cpuMillis(ProcessHandle.current()) - java,
                ProcessHandle.current()
                        .descendants()
                        .mapToLong(process -> cpuMillis(process) - postgres.getOrDefault(process, 0L))
                        .sum());
    }

    private static long cpuMillis(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    }
}
