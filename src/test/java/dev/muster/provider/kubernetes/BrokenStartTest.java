package dev.muster.provider.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Assignment;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import dev.muster.provider.kubernetes.objects.Manifests;
import dev.muster.provider.kubernetes.objects.PartManifests;
import dev.muster.provider.kubernetes.objects.Parts;
import dev.muster.provider.kubernetes.objects.Patches;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A start takes several calls. Here it breaks off between them, or crosses a stop. */
@Tag("backends")
class BrokenStartTest {
    private static final String JOB = """
        "container": {"image": "batch"}, "restart": "never", "ports": [{"name": "http"}], "files": [{"path": "a", "content": "a"}]
        """;

    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void aStartThatBrokeOffIsNotListedAndTheNextOneCompletesIt() {
        Assignment job = bench.assignment(JOB);
        prepare(job);
        assertThat(bench.listed()).isEmpty();

        bench.running(job);
        assertThat(Stream.of(ControlPlane.SECRETS, ControlPlane.SERVICES, ControlPlane.JOBS, ControlPlane.PODS))
                .allMatch(kind -> plane.list(kind, job.berth().uid()).size() == 1);
    }

    @Test
    void aJobThatWasLaunchedAndNotLetGoStartsAtTheNextListing() {
        Assignment job = bench.assignment(JOB);
        ReplicaSet set = prepare(job);
        String jobUid = plane.list(ControlPlane.JOBS, job.berth().uid())
                .get(0)
                .at("/metadata/uid")
                .asText();
        plane.call(
                        "PATCH",
                        ControlPlane.SETS + "/" + set.name(),
                        Patches.launching(set, jobUid).encode())
                .ok();

        bench.awaitSighting(job.berth(), Sighting::ready);
    }

    @Test
    void aStopClearsAwayWhatWasPreparedAndRefusesItsLaunch() {
        Assignment job = bench.assignment(JOB);
        ReplicaSet set = prepare(job);
        bench.stopAndConfirm(job.berth());

        assertThat(plane.call(
                                "PATCH",
                                ControlPlane.SETS + "/" + set.name(),
                                Patches.launching(set, null).encode())
                        .status())
                .isEqualTo(422);
        assertNothingLeftOf(job);
    }

    @Test
    void ofStartsAndStopsThatCrossTheStopsWin() {
        List<Assignment> all = IntStream.range(0, 12)
                .mapToObj(index -> bench.assignment(index % 2 == 0 ? JOB : JOB.replace("never", "always")))
                .toList();
        bench.room();
        all.forEach(one -> bench.call(link -> Future.join(
                link.start(bench.authority, List.of(one)).otherwiseEmpty(),
                link.start(bench.authority, List.of(one)).otherwiseEmpty(),
                Future.future(turn -> bench.vertx.setTimer(1 + 8L * all.indexOf(one), turn::complete))
                        .compose(due -> link.stop(bench.authority, List.of(one.berth())))
                        .otherwiseEmpty())));

        for (Assignment one : all) {
            bench.stopAndConfirm(one.berth());
            assertThat(bench.start(one).phase()).isEqualTo(InstancePhase.STOPPED);
            assertNothingLeftOf(one);
        }
    }

    /** Makes all that a start makes before its launch. */
    private ReplicaSet prepare(Assignment job) {
        var manifests = new Manifests(
                bench.authority.installation(), new Ref("default", "kube", bench.clusterUid), KubernetesSpec.DEFAULT);
        var empty = new Snapshot("muster", List.of(), List.of(), List.of(), List.of(), List.of());
        JsonObject manifest = manifests.running(job, Parts.of(job, Feature.ALL, 0), empty);
        ReplicaSet set = ReplicaSet.of(
                plane.call("POST", ControlPlane.SETS, manifest.encode()).ok());
        var parts = new PartManifests(manifests, job, set);
        plane.call("POST", ControlPlane.SECRETS, parts.secrets().get(0).encode())
                .ok();
        plane.call("POST", ControlPlane.SERVICES, parts.services().get(0).encode())
                .ok();
        plane.call("POST", ControlPlane.JOBS, parts.job(empty).encode()).ok();
        return set;
    }

    private void assertNothingLeftOf(Assignment one) {
        assertThat(Stream.of(ControlPlane.SECRETS, ControlPlane.SERVICES, ControlPlane.JOBS, ControlPlane.PODS)
                        .flatMap(kind -> plane.list(kind, one.berth().uid()).stream()))
                .isEmpty();
    }
}
