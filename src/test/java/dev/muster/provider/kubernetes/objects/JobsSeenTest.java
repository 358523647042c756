package dev.muster.provider.kubernetes.objects;

import static dev.muster.provider.kubernetes.objects.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is made of the states of a job that only a real kubelet brings about. */
class JobsSeenTest {
    private static final String RUNNING =
            "phase: 'Running', containerStatuses: [{name: 'main', state: {running: {startedAt: '2030-01-01T00:00:00Z'}}}]";
    private static final JobState FAILED_ONCE = new JobState("job", false, true, 0, 1, false, true);

    private final Observer observer = new Observer(Duration.ofSeconds(30));
    private final JsonNode set = launched();

    @Test
    void onlyAJobThatCannotHaveRunIsGivenUpOn() {
        var active = new JobState("job", false, true, 0, 0, false, false);
        JsonNode unpulled = Fixtures.podOf(
                set, "up", "containerStatuses: [{name: 'main', state: {waiting: {reason: 'ErrImagePull'}}}]");
        seen(0, active, unpulled);
        assertThat(seen(30, active, unpulled).crashes()).isEqualTo(3);

        JsonNode cutOff = Fixtures.podOf(set, "down", RUNNING);
        assertThat(List.of(seen(31, active, cutOff), seen(9000, active, cutOff)))
                .allMatch(seen -> seen.crashes() == 0 && seen.message().contains("not ready"));
        assertThat(List.of(seen(9001, active), seen(19_000, active))).allMatch(seen -> seen.crashes() == 0);
    }

    @Test
    void itStaysRunningUntilItsEndIsKnownAndSaysWhenItWaitsForItsNextTry() {
        var first = new JobState("job", false, true, 2, 0, false, false);
        seen(0, first, Fixtures.podOf(set, "up", RUNNING));
        assertThat(seen(1, first)).isEqualTo(Sighting.of("web", InstancePhase.RUNNING, false));
        assertThat(seen(2, new JobState("job", false, true, 2, 1, false, false)))
                .matches(seen -> seen.phase() == InstancePhase.STARTING
                        && seen.restarts() == 1
                        && seen.message().contains("pauses"));
    }

    @Test
    void aPodThatItsNodeRejectedHasNotRunAndOneThatItLostHas() {
        assertThat(result("phase: 'Failed', reason: 'OutOfcpu', message: 'Pod was rejected: Node is full'"))
                .get()
                .matches(seen -> !seen.hasRun() && seen.message().endsWith("Node is full"));
        assertThat(
                        result(
                                "phase: 'Failed', containerStatuses: [{name: 'main', state: {terminated: {exitCode: 137, reason: 'ContainerStatusUnknown'}}}]"))
                .get()
                .matches(seen -> seen.hasRun() && seen.exitCode() == null);
        assertThat(result("phase: 'Failed'")).get().matches(Sighting::hasRun);
        assertThat(result(RUNNING)).isEmpty();
    }

    private Optional<Sighting> result(String status) {
        return JobResult.of(FAILED_ONCE, InstancePod.among(List.of(Fixtures.podOf(set, "up", status))))
                .map(result -> result.sighting("web"));
    }

    private Sighting seen(int seconds, JobState job, JsonNode... pods) {
        List<Node> nodes =
                List.of(Fixtures.node("up", "True", "", "cpu: '1'"), Fixtures.node("down", "Unknown", "", "cpu: '1'"));
        ReplicaSet read = ReplicaSet.of(set);
        return observer.sighting(
                new Snapshot(
                        "muster", nodes, Stream.of(pods).map(Pod::of).toList(), List.of(read), List.of(job), List.of()),
                read,
                Instant.EPOCH.plusSeconds(seconds));
    }

    private static JsonNode launched() {
        Run run = Json.read(
                json("{container: {image: 'batch'}, restart: 'never'}").toString(), Run.class);
        var job = new Assignment(Samples.berth("web", "up"), "web", 0, run, Resources.NONE);
        JsonNode set = json(Fixtures.MANIFESTS
                .running(job, Parts.of(job, Feature.ALL, 0), Fixtures.EMPTY)
                .encode());
        set.withObject("/metadata/annotations").put(ReplicaSet.JOB_UID, "job").remove(ReplicaSet.PREPARING);
        return set;
    }
}
