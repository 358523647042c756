package dev.muster.provider.hosts;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.InstancePhase;
import dev.muster.model.NetworkMap;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.FeatureContract;
import dev.muster.provider.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a cluster of hosts promises besides: it names and measures its instances, and shows them the network map. */
public abstract class HostsContract extends FeatureContract {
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

    @Test
    void anInstanceSeesTheLatestMapOfItsOwnNamespace() {
        Assignment reader = draft().script(
                        "trap exit TERM; until grep -s latest $MUSTER_NETWORK_MAP; do sleep 0.05; done; sleep 600 & wait")
                .build();
        publish(Samples.map(1, "default", "first"));
        start(reader);
        awaitReady(reader);

        var both = new ArrayList<>(Samples.map(0, "default", "latest").endpoints());
        both.addAll(Samples.map(0, "other", "foreign").endpoints());
        publish(new NetworkMap(3, both, false));
        publish(Samples.map(2, "default", "late"));

        if (runsPrograms())
            eventually(() -> assertThat(logs(reader.berth()))
                    .contains("\"workload\":\"latest\"")
                    .doesNotContain("foreign"));
    }

    @Test
    @Tag("backends")
    void aBatchThatIsLargerThanAnyMessageArrives() {
        String half = "x".repeat(512 << 10);
        var waiting = new ArrayList<Assignment>();
        for (int i = 0; i < 18; i++)
            waiting.add(draft().script("exit 0")
                    .job(Run.Restart.NEVER, 0)
                    .file("a", half, null)
                    .secretFile("b", half)
                    .build());
        List<Assignment> all = List.copyOf(waiting);

        while (!waiting.isEmpty()) {
            List<Sighting> shown = call(link -> link.start(authority(), List.copyOf(waiting)));
            assertThat(shown).isNotEmpty();
            shown.forEach(one -> waiting.removeIf(sent -> sent.berth().uid().equals(one.uid())));
        }

        assertThat(all).allSatisfy(job -> assertThat(awaitEnd(job).phase()).isEqualTo(InstancePhase.SUCCEEDED));
    }

    private void publish(NetworkMap map) {
        call(link -> link.publish(authority(), map));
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
