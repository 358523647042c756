package dev.muster.provider;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Plot;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What a provider promises that supports every {@link Feature}. */
public abstract class FeatureContract extends CalledProviderContract {
    private static final String STAY = "trap exit TERM; sleep 600 & wait";

    /** Whether an instance's shell script really runs, so that what it prints can be checked too. */
    protected abstract boolean runsPrograms();

    @Test
    void itDeclaresEveryFeature() {
        assertThat(room().supports()).isEqualTo(Feature.ALL);
    }

    @Test
    void secretsAndFilesArriveAndARepeatedStartKeepsWhatRuns() {
        Berth berth = bound().berth();
        Function<String, Assignment> holding = value -> new Draft(berth, lastingRun())
                .script("echo \"$PASSWORD/`cat conf/key`/`cat conf/app.yaml`\"; " + STAY)
                .secretVariable("PASSWORD", value + " 1")
                .secretFile("conf/key", value + " 2")
                .file("conf/app.yaml", "debug: ü", "0444")
                .build();
        start(holding.apply("hush"));
        awaitReady(holding.apply("hush"));
        List<Sighting> before = live(holding.apply("hush"));

        assertThat(start(holding.apply("newer"))).isEqualTo(before);
        assertThat(before.toString()).doesNotContain("hush");
        awaitOutput(berth, "hush 1/hush 2/debug: ü\n");
    }

    @Test
    void anUnexposedPortHasNoEndpoint() {
        Assignment web = new Draft(bound().berth(), lastingRun())
                .ports(
                        new Run.Port("http", null, Expose.CLUSTER),
                        new Run.Port("probe", null, Expose.NONE),
                        new Run.Port("shop", null, Expose.PUBLIC))
                .grace(Duration.ofSeconds(5))
                .build();
        start(web);
        awaitReady(web);

        eventually(() -> assertThat(live(web).get(0).endpoints())
                .extracting(Endpoint::name)
                .containsExactlyInAnyOrder("http", "shop"));
    }

    @Test
    void aFinishedJobKeepsItsResultAndLogsUntilItIsStopped() {
        Assignment job = draft().script("echo done").job(Run.Restart.NEVER, 0).build();
        start(job);

        Sighting result = awaitEnd(job);
        assertThat(result.phase()).isEqualTo(InstancePhase.SUCCEEDED);
        assertThat(result.exitCode()).isZero();
        assertThat(result.endpoints()).isEmpty();
        assertThat(start(job)).containsExactly(result);
        assertThat(logs(job.berth())).isNotBlank();
        awaitOutput(job.berth(), "done\n");

        stopAndConfirm(job.berth());
        assertThat(list().sightings())
                .extracting(Sighting::uid)
                .doesNotContain(job.berth().uid());
    }

    @Test
    void aVolumeHasOneUserAtATimeOutlivesItAndGoesOnlyWhenErased() {
        String name = "v-" + UUID.randomUUID();
        Supplier<Assignment> counting =
                () -> draft().script("echo -n x >>$VOLUME_DATA/runs; cat data/runs; echo; " + STAY)
                        .volume(name, "data")
                        .build();
        Assignment first = counting.get();
        Assignment second = counting.get();
        List<Plot> plots =
                List.of(new Plot(Key.DEFAULT_NAMESPACE, name, first.berth().node()));
        start(first);
        awaitReady(first);
        awaitOutput(first.berth(), "x\n");

        start(second);
        eventually(() -> assertThat(live(second))
                .singleElement()
                .matches(shown -> shown.phase() == InstancePhase.STARTING
                        && shown.message().contains("volume")));
        assertThat(erase(plots)).isEmpty();
        stopAndConfirm(first.berth());
        awaitReady(second);
        awaitOutput(second.berth(), "xx\n");

        stopAndConfirm(second.berth());
        var deposed = new Authority(authority().installation(), authority().epoch() - 1);
        assertThatThrownBy(() -> call(link -> link.erase(deposed, plots))).hasMessageContaining("epoch");
        eventually(() -> assertThat(erase(plots)).isEqualTo(plots));
        Assignment third = counting.get();
        start(third);
        awaitReady(third);
        awaitOutput(third.berth(), "x\n");
    }

    @Test
    void aVolumeThatNeverWasIsErased() {
        List<Plot> plots = List.of(new Plot(Key.DEFAULT_NAMESPACE, "never-made", null));

        assertThat(erase(plots)).isEqualTo(plots);
    }

    protected final Draft draft() {
        return new Draft(bound().berth(), lastingRun());
    }

    protected final Sighting awaitEnd(Assignment job) {
        return eventuallyGet(() -> list().sightings().stream()
                .filter(shown ->
                        shown.uid().equals(job.berth().uid()) && shown.phase().isFinal())
                .findAny()
                .orElseThrow());
    }

    protected final String logs(Berth berth) {
        return call(link -> link.logs(berth, 100)).fold(text -> text, problem -> "");
    }

    private void awaitOutput(Berth berth, String all) {
        if (runsPrograms()) eventually(() -> assertThat(logs(berth)).isEqualTo(all));
    }

    private List<Plot> erase(List<Plot> plots) {
        return call(link -> link.erase(authority(), plots));
    }
}
