package dev.muster.provider.kubernetes.objects;

import static dev.muster.provider.kubernetes.objects.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObserverTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final String READY = "podIP: '192.0.2.7', conditions: [{type: 'Ready', status: 'True'}], ";
    private static final String RUNNING = "state: {running: {startedAt: '2030-01-01T00:00:00Z'}}";
    private static final String BACKING_OFF = "state: {waiting: {reason: 'CrashLoopBackOff'}}, ";

    private final Observer observer = new Observer(Duration.ofSeconds(30));
    private final ObjectNode set = (ObjectNode) Fixtures.set("up");

    @Test
    void aReadyPodHasEndpointsAtItsOwnAddress() {
        assertThat(seen(0, pod("up", READY + container(RUNNING))))
                .isEqualTo(new Sighting(
                        "web",
                        InstancePhase.RUNNING,
                        true,
                        List.of(new Endpoint("http", "192.0.2.7", 80)),
                        null,
                        0,
                        0,
                        ""));
        assertThat(seen(0, pod("up", container(RUNNING))))
                .matches(seen -> seen.phase() == InstancePhase.RUNNING && !seen.ready());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``   | conditions: [{type: 'PodScheduled', status: 'False', message: 'Insufficient cpu'}] | Its pod cannot be scheduled: Insufficient cpu
            up   | containerStatuses: [{name: 'main', state: {waiting: {reason: 'ImagePullBackOff', message: 'denied'}}}] | Its image cannot be pulled: denied
            up   | containerStatuses: [{name: 'main', state: {waiting: {reason: 'CreateContainerError'}}}] | Its container cannot be created: CreateContainerError
            down | conditions: [{type: 'Ready', status: 'True'}] | Its pod is on node down, which is not ready.
            away | conditions: [{type: 'Ready', status: 'True'}] | Its pod is on node away, which is gone.
            """)
    void aStuckPodSaysWhyAtOnceAndCountsAsCrashingLater(String node, String status, String why) {
        JsonNode pod = pod(node, status);
        assertThat(seen(100, pod))
                .isEqualTo(new Sighting("web", InstancePhase.STARTING, false, List.of(), null, 0, 0, why));
        assertThat(seen(129, pod).crashes()).isZero();
        assertThat(seen(130, pod).crashes()).isEqualTo(3);

        assertThat(seen(131, pod("up", READY + container(RUNNING))).crashes()).isZero();
        assertThat(seen(132, pod).crashes()).isZero();
    }

    @Test
    void aPodThatOnlyWaitsItsTurnGetsMoreTimeAndASlowPullAllThatItNeeds() {
        assertThat(seen(0).message()).isEmpty();
        assertThat(seen(299))
                .matches(seen -> seen.crashes() == 0 && seen.message().contains("has not created its pod"));
        assertThat(seen(300).crashes()).isEqualTo(3);

        JsonNode pulling = pod("up", container("state: {waiting: {reason: 'ContainerCreating'}}"));
        assertThat(List.of(seen(301, pulling), seen(9000, pulling)))
                .containsOnly(Sighting.of("web", InstancePhase.STARTING, false));
    }

    @Test
    void aPodThatCannotBeCreatedSaysWhy() {
        set.set("status", json("{conditions: [{type: 'ReplicaFailure', status: 'True', message: 'exceeded quota'}]}"));
        assertThat(seen(0).message()).isEqualTo("Kubernetes cannot create its pod: exceeded quota");
    }

    @Test
    void crashesCountInARowUntilItStaysUp() {
        Sighting crashing = seen(0, pod("up", container(BACKING_OFF + ended(2, 1))));
        assertThat(crashing)
                .isEqualTo(new Sighting(
                        "web",
                        InstancePhase.STARTING,
                        false,
                        List.of(),
                        137,
                        2,
                        3,
                        "Its container exited with code 137 (OOMKilled). Its last output: last"));

        JsonNode restarted = pod("up", READY + container(RUNNING + ", " + ended(3, 1)));
        assertThat(seen(9, restarted).crashes()).isEqualTo(3);
        assertThat(seen(10, restarted))
                .matches(seen -> seen.crashes() == 0
                        && seen.restarts() == 3
                        && seen.message().isEmpty());
        assertThat(seen(99, pod("up", container(BACKING_OFF + ended(4, 1)))).crashes())
                .isEqualTo(2);
    }

    @Test
    void oldRestartsDoNotCountAgainstAContainerThatHadStayedUp() {
        assertThat(seen(0, pod("up", container(BACKING_OFF + ended(40, 50)))).crashes())
                .isEqualTo(1);
    }

    @Test
    void aPodThatIsBeingEvictedNoLongerStandsForItsInstance() {
        ObjectNode evicted = pod("up", READY + container(RUNNING));
        evicted.withObjectProperty("metadata").put("deletionTimestamp", "2030-01-01T00:00:00Z");
        assertThat(seen(0, evicted).ready()).isFalse();
        assertThat(seen(0, evicted, pod("up", READY + container(RUNNING))).ready())
                .isTrue();
    }

    @Test
    void aStopIsOverOnlyWhenTheControllerHasSeenItAndNoPodIsLeft() {
        set.withObjectProperty("spec").put("replicas", 0);
        set.withObjectProperty("metadata")
                .put("generation", 2)
                .withObjectProperty("annotations")
                .put("muster.dev/stopped-at", START.toString());
        set.set("status", json("{observedGeneration: 1}"));
        assertThat(seen(0).phase()).isEqualTo(InstancePhase.STOPPING);

        set.set("status", json("{observedGeneration: 2}"));
        assertThat(seen(0, pod("down", "")).phase()).isEqualTo(InstancePhase.STOPPING);
        assertThat(seen(0).phase()).isEqualTo(InstancePhase.STOPPED);
    }

    private Sighting seen(int seconds, JsonNode... pods) {
        List<Node> nodes = List.of(
                Fixtures.node("up", "True", "unschedulable: true", "cpu: '1'"),
                Fixtures.node("down", "Unknown", "", "cpu: '1'"));
        ReplicaSet read = ReplicaSet.of(set);
        return observer.sighting(
                new Snapshot(
                        "muster", nodes, Stream.of(pods).map(Pod::of).toList(), List.of(read), List.of(), List.of()),
                read,
                START.plusSeconds(seconds));
    }

    private ObjectNode pod(String node, String status) {
        return Fixtures.podOf(set, node, status);
    }

    private static String container(String fields) {
        return "containerStatuses: [{name: 'sidecar', restartCount: 99}, {name: 'main', " + fields + "}]";
    }

    private static String ended(int restarts, int afterSeconds) {
        return "restartCount: %d, lastState: {terminated: {exitCode: 137, reason: 'OOMKilled', message: 'first\\nlast\\n', startedAt: '%s', finishedAt: '%s'}}"
                .formatted(restarts, START.minusSeconds(afterSeconds), START);
    }
}
