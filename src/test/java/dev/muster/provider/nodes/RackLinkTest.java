package dev.muster.provider.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.cluster.HealthTracker;
import dev.muster.model.Health;
import dev.muster.model.Probe;
import dev.muster.model.Settings;
import dev.muster.provider.hosts.HostCluster;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RackLinkTest {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private long nanos;
    private boolean awaited = true;

    /** Polls come a tenth sooner or later than their interval. */
    @ParameterizedTest
    @CsvSource({"1, 4500", "2, 4500", "3, 4500", "3, 5500", "10, 4500"})
    void aClusterIsNeverOutWhileItsAgentsAreAwaitedAndIsAfterwards(int misses, long pauseMillis) {
        var health = new HealthTracker(misses);
        RackLink link = link(misses);

        assertThat(poll(link, health, 50, pauseMillis)).containsExactly(Health.State.STARTING);
        awaited = false;
        assertThat(poll(link, health, misses, pauseMillis)).containsExactly(Health.State.UNREACHABLE);
    }

    @ParameterizedTest
    @CsvSource({"1", "2"})
    void pollsThatWereMissedBeforeAMemberWasKnownToBeLostDoNotMakeItOut(int missedBefore) {
        var health = new HealthTracker(3);
        RackLink link = link(3);

        awaited = false;
        assertThat(poll(link, health, missedBefore, 4500)).isEmpty();
        awaited = true;
        assertThat(poll(link, health, 10, 4500)).containsExactly(Health.State.STARTING);
    }

    @Test
    void aShortWaitChangesNothing() {
        assertThat(poll(link(3), new HealthTracker(3), 2, 5500)).isEmpty();
    }

    private RackLink link(int misses) {
        // With no host to wait for, it sets no timer and needs no Vert.x.
        var nobody = new HostCluster(null, INTERVAL, () -> Future.succeededFuture(List.of()), () -> {});
        return new RackLink(
                nobody,
                () -> Future.succeededFuture(awaited),
                new Settings.Collector(null, null, INTERVAL, Duration.ofSeconds(3), misses),
                () -> nanos);
    }

    private List<Health.State> poll(RackLink link, HealthTracker health, int times, long pauseMillis) {
        var changes = new ArrayList<Health.State>();
        for (int i = 0; i < times; i++) {
            Future<Probe> probe = link.poll();
            (probe.succeeded()
                            ? health.answered(probe.result())
                            : health.missed(probe.cause().getMessage()))
                    .ifPresent(change -> changes.add(change.state()));
            nanos += Duration.ofMillis(pauseMillis).toNanos();
        }
        return changes;
    }
}
