package dev.muster.provider.hosts;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.InstancePhase;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.CalledProviderContract;
import dev.muster.provider.Samples;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a cluster of hosts promises besides: it names and measures its instances. */
public abstract class HostsContract extends CalledProviderContract {
    @Test
    void anInstanceIsNamedWithItsNodeAndMeasuredWhileItRuns() {
        var authority = new Authority("measured", 1);
        var instance = new Ref("shop", "web-0", UUID.randomUUID().toString());
        var berth = new Berth(instance, "node-2");
        List<Berth> asked = List.of(berth, Samples.berth("never-started", "node-1"));
        call(link -> link.start(
                authority, List.of(new Assignment(berth, "web", 0, lastingRun(), Resources.of(500, 64 * Bytes.MIB)))));
        try {
            assertThat(berths(authority)).containsExactly(berth);
            assertThat(berths(new Authority("stranger", 1))).isEmpty();
            eventually(() -> assertThat(usage(asked)).singleElement().satisfies(usage -> {
                assertThat(usage.uid()).isEqualTo(instance.uid());
                assertThat(usage.memory().count()).isBetween(1L, 64 * Bytes.MIB);
            }));
            assertThat(usage(List.of(new Berth(instance, null)))).hasSize(1);
        } finally {
            eventually(() -> assertThat(stop(authority, berth))
                    .extracting(Sighting::phase)
                    .containsExactly(InstancePhase.STOPPED));
        }
        assertThat(usage(asked)).isEmpty();
        assertThat(berths(authority)).isEmpty();
    }

    private List<Berth> berths(Authority authority) {
        return call(link -> link.berths(authority));
    }

    private List<Usage> usage(List<Berth> berths) {
        return call(link -> link.usage(berths));
    }

    private List<Sighting> stop(Authority authority, Berth berth) {
        return call(link -> link.stop(authority, List.of(berth)));
    }
}
