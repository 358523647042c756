package dev.muster.provider.kubernetes;

import static dev.muster.provider.kubernetes.ControlPlane.nameOf;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.InstancePhase;
import dev.muster.model.Outcome;
import dev.muster.model.Sighting;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs under Kubernetes' real job controller and garbage collector. */
@Tag("backends")
class JobsTest {
    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void aJobKeepsItsLogsUntilItIsStoppedAndHoldsNoPortOrSecretMeanwhile() {
        Assignment job = bench.assignment("""
        "container": {"image": "batch"}, "restart": "never", "ports": [{"name": "http", "expose": "public"}],
        "env": [{"name": "KEY", "secret": {"name": "db", "key": "key"}}]
        """);
        String uid = job.berth().uid();
        assertThat(bench.running(job).endpoints()).hasSize(1);
        JsonNode pod = plane.pods(uid).get(0);

        plane.kubelet().end(pod, 0);
        Sighting result = awaitEnd(job);
        assertThat(result).isEqualTo(new Sighting(uid, InstancePhase.SUCCEEDED, false, List.of(), 0, 0, 0, ""));
        assertThat(bench.start(job)).isEqualTo(result);
        assertThat(bench.<Outcome<String>>call(link -> link.logs(job.berth(), 1)))
                .isEqualTo(new Outcome.Ok<>("three from /containerLogs/muster/%s/main\n".formatted(nameOf(pod))));
        assertThat(Stream.of(ControlPlane.SERVICES, ControlPlane.SECRETS))
                .allMatch(kind -> plane.list(kind, uid).isEmpty());

        bench.stopAndConfirm(job.berth());
        assertThat(bench.start(job).phase()).isEqualTo(InstancePhase.STOPPED);
        assertThat(Stream.of(ControlPlane.JOBS, ControlPlane.PODS))
                .allMatch(kind -> plane.list(kind, uid).isEmpty());
        assertThat(bench.listed()).isEmpty();
    }

    @Test
    void aFailureIsRetriedOnlyOnFailureAndItsExitCodeOutlivesTheJob() {
        Assignment once = job("exit-3", "never");
        Assignment thrice = job("exit-4", "onFailure");
        bench.start(once);
        bench.start(thrice);

        Sighting result = awaitEnd(once);
        assertThat(result).isEqualTo(failed(once, 3, 0, "Its container exited with code 3."));
        assertThat(awaitEnd(thrice)).isEqualTo(failed(thrice, 4, 2, "Its container exited with code 4."));
        assertThat(plane.pods(once.berth().uid())).hasSize(1);
        assertThat(plane.pods(thrice.berth().uid())).hasSize(3);

        deleteJob(once);
        bench.register(plane.url() + "/", null);
        assertThat(bench.start(once)).isEqualTo(result);
        assertThat(plane.list(ControlPlane.JOBS, once.berth().uid())).isEmpty();
    }

    @Test
    void aJobWhosePodOrJobIsDeletedHasRunAndDoesNotRunAgain() {
        Assignment evicted = job("batch", "never");
        Assignment deleted = job("batch", "never");
        bench.start(evicted);
        bench.running(deleted);
        bench.awaitSighting(evicted.berth(), Sighting::ready);

        plane.call(
                        "DELETE",
                        ControlPlane.PODS + "/"
                                + nameOf(plane.pods(evicted.berth().uid()).get(0)),
                        "")
                .ok();
        deleteJob(deleted);
        for (Assignment job : List.of(evicted, deleted)) {
            eventually(() -> assertThat(plane.pods(job.berth().uid())).isEmpty());
            Sighting result = awaitEnd(job);
            assertThat(result)
                    .matches(seen -> seen.phase() == InstancePhase.FAILED
                            && seen.crashes() == 1
                            && seen.message().contains("was deleted"));
            assertThat(bench.start(job)).isEqualTo(result);
            assertThat(plane.pods(job.berth().uid())).isEmpty();
        }
    }

    @Test
    void aRunningJobIsStoppedOnlyOnceItsPodIsGone() {
        Assignment job = job("batch", "onFailure");
        String uid = job.berth().uid();
        bench.running(job);
        plane.kubelet().lingering().add(uid);
        bench.stop(job.berth());
        eventually(() -> assertThat(plane.pods(uid).get(0).path("metadata").has("deletionTimestamp"))
                .isTrue());
        assertThat(bench.start(job).phase()).isEqualTo(InstancePhase.STOPPING);

        plane.kubelet().lingering().remove(uid);
        bench.stopAndConfirm(job.berth());
        assertThat(Stream.of(ControlPlane.JOBS, ControlPlane.PODS))
                .allMatch(kind -> plane.list(kind, uid).isEmpty());
    }

    private Assignment job(String image, String restart) {
        return bench.assignment(
                "\"container\": {\"image\": \"%s\"}, \"restart\": \"%s\"".formatted(image, restart), "none", 2);
    }

    private Sighting awaitEnd(Assignment job) {
        return bench.awaitSighting(job.berth(), seen -> seen.phase().isFinal());
    }

    private void deleteJob(Assignment job) {
        plane.call(
                        "DELETE",
                        ControlPlane.JOBS + "/"
                                + nameOf(plane.list(
                                                ControlPlane.JOBS, job.berth().uid())
                                        .get(0)) + "?propagationPolicy=Background",
                        "")
                .ok();
    }

    private static Sighting failed(Assignment job, int exitCode, int restarts, String message) {
        return new Sighting(
                job.berth().uid(), InstancePhase.FAILED, false, List.of(), exitCode, restarts, restarts + 1, message);
    }
}
