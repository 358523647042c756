package dev.muster.format;

import static dev.muster.format.Inputs.CLUSTER;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.refusal;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.resources;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Location;
import dev.muster.model.Manifest;
import dev.muster.model.Needs;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Placement;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentsTest {
    @Test
    void scalarsStayWhatWasTyped() {
        var cluster = (Cluster) resource(CLUSTER);
        assertThat(cluster.metadata().labels()).containsEntry("version", "1.10");
        assertThat(cluster.spec().location()).isEqualTo(new Location("Oslo", null, null, "NO", 59.91, 10.75));
        assertThat(cluster.spec().description()).isEqualTo("Tromsø 北 🛰");
        assertThat(cluster.spec().capacity().asMap())
                .isEqualTo(Map.of(
                        "cpu",
                        64_000L,
                        "memory",
                        256L << 30,
                        "eips",
                        3L,
                        "storage/ssd",
                        3_000_000_000_000L,
                        "device/gpu",
                        4L));
    }

    @Test
    void whatIsLeftOutGetsItsDefault() {
        var workload = (Workload) resource(
                "{apiVersion: muster/v1, kind: Workload, metadata: {name: w}, spec: {run: {process: {command: [x]}}}}");
        assertThat(workload.spec())
                .isEqualTo(WorkloadSpec.of(null, Run.ofProcess("x"), Needs.NOTHING, Placement.ANYWHERE));
        assertThat(workload.status()).isEqualTo(WorkloadStatus.NEW);
    }

    @Test
    void allErrorsComeAtOnceWithTheirPlaces() {
        Outcome<Documents> outcome = read(WORKLOAD.replace("replicas: 6", "replicas: -1")
                .replace("process:", "proces:")
                .replace("port: 80", "port: 70000")
                .replace("256Mi", "512m")
                .replace("atMostOne", "atMostOn"));
        assertThat(errors(outcome))
                .containsExactly(
                        "5:13 spec.replicas must be from 0 to 100000, was -1",
                        "7:5 spec.run.proces is not a known field; did you mean process?",
                        "9:32 spec.run.ports[0].port must be from 1 to 65535, was 70000",
                        "11:34 spec.resources.memory is \"512m\", which means thousandths of a byte; write 512Mi (powers of 1024) or 512M (powers of 1000)",
                        "14:20 spec.failover.mode must be one of replace, atMostOne, never; was \"atMostOn\"; did you mean atMostOne?");
        assertThat(refusal(outcome).detail())
                .isEqualTo(
                        "in.yaml, line 5, column 13: spec.replicas must be from 0 to 100000, was -1. There are 5 errors in all.");
        assertThat(refusal(outcome).errors()).allMatch(each -> "in.yaml".equals(each.file()));
    }

    @Test
    void severalBadFieldsOfOneRecordAreAllNamed() {
        assertThat(refusal(read(CLUSTER.replace("state: ready", "nodes: 0, load: 2")))
                        .errors())
                .extracting(Problem.FieldError::path)
                .containsExactly("spec.fake.nodes", "spec.fake.load");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            replicas: 6           | replicas: 6.5              | spec.replicas must be a whole number
            replicas: 6           | replicas: 4294967297       | spec.replicas is too large
            replicas: 6           | replicas: 1e999999999      | spec.replicas must be a whole number
            replicas: 6           | replicas: [6]              | spec.replicas must be a whole number, but is a list
            replicas: 6           | horizon: {max: 9}          | spec.horizon is not a known field; the fields here are replicas,
            replicas: 6           | ports: []                  | spec.ports is not a known field; it may belong under run
            {name: web}           | {name: web, name: api}     | metadata.name is given twice, first on line 3
            {name: web}           | {labels: {}}               | metadata.name is required
            {name: web}           | {name: a/b}                | metadata.name must be 1 to 128 letters
            value: live           | value: "a\\0"              | spec.run.env[0].value must not contain a NUL character
            value: live           | value: "\\ud83d"           | spec.run.env[0].value must not contain half of a surrogate pair
            value: live           | value: !Ref other          | spec.run.env[0].value has a YAML tag
            value: live           | value:live                 | put a space after the ':'
            [eu-west, eu-north]   | eu-west                    | spec.placement.where.region must be a list
            {port: http}          | {port: web}                | spec.run.readiness.http.port must be a number or the name
            after: 10s            | after: 10                  | spec.failover.after must be a duration with a unit
            kind: Workload        | kind: Worklaod             | did you mean Workload?
            kind: Workload        | Kind: Workload             | Kind is not a known field; did you mean kind?
            apiVersion: muster/v1 | apiVersion: apps/v1        | apiVersion must be muster/v1; was "apps/v1"
            apiVersion: muster/v1 | `#`                        | apiVersion is required
            """)
    void oneMistakeGivesOneErrorThatNamesIt(String good, String bad, String expected) {
        assertThat(error(read(WORKLOAD.replace(good, bad)))).contains(expected);
    }

    @Test
    void aMessageHoldsNothingThatATerminalWouldObey() {
        Problem problem = refusal(read(WORKLOAD.replace("name: web", "name: \"\\e[2J\", \"\\e]0;x\\n\": 1")));
        assertThat(problem.toString()).doesNotContain("\u001b", "\n").contains("\\u001b");
    }

    @Test
    void theSameResourceTwiceIsRefusedAcrossFiles() {
        Outcome<Documents> outcome =
                Documents.read(List.of(source(CLUSTER), new Source("b.yaml", CLUSTER.getBytes(UTF_8))));
        assertThat(refusal(outcome).detail())
                .startsWith("b.yaml, line 4")
                .contains("repeats Cluster osl-1, first given at in.yaml, line 1");
    }

    @Test
    void oneNameMayServeTwoKindsAndTwoNamespaces() {
        assertThat(resources(String.join(
                        "---\n",
                        CLUSTER,
                        WORKLOAD.replace("web", "osl-1"),
                        WORKLOAD.replace("web", "osl-1, namespace: b"))))
                .hasSize(3);
    }

    @Test
    void whatGetReturnsCanBeAppliedWithoutWhatTheServerOwns() {
        var wanted = (Cluster) resource(CLUSTER);
        Resource stored = wanted.withStatus(ClusterStatus.registered("fake"))
                .withMetadata(wanted.metadata().created("uid-1", Instant.EPOCH).withRevision(5));
        String list = Json.show(new Page<>(List.of(stored), "more", 5));
        assertThat(List.of(Json.show(stored), list, Yaml.fromJson(list)))
                .allSatisfy(text -> assertThat(resource(text)).isEqualTo(wanted));
    }

    @Test
    void nothingAtAllIsRefusedButOneEmptyFileOnlyWarns() {
        assertThat(error(read("# nothing\n---\n"))).contains("there are no documents");
        assertThat(taken(Documents.read(List.of(source(CLUSTER), new Source("empty.yaml", new byte[0]))))
                        .warnings())
                .containsExactly("empty.yaml has no documents.");
    }

    @Test
    void aBodyMayLeaveOutWhatTheRouteSays() {
        Manifest manifest =
                taken(Documents.readOne(source("{\"spec\": {\"provider\": \"fake\"}}"), Kind.CLUSTER, "team", "c1"));
        assertThat(manifest.resource().key()).isEqualTo(new Key("team", "c1"));
        assertThat(error(Documents.readOne(source("spec: {provider: fake}"), Kind.CLUSTER, "team", null)))
                .contains("metadata.name is required");
    }

    @Test
    void aBodyMustNotContradictTheRoute() {
        assertThat(refusal(Documents.readOne(
                                source(WORKLOAD.replace("web", "web, namespace: a")), Kind.CLUSTER, "b", "api"))
                        .errors())
                .extracting(Problem.FieldError::path)
                .containsExactlyInAnyOrder("kind", "metadata.name", "metadata.namespace");
        assertThat(error(Documents.readOne(source(CLUSTER + "---\n" + CLUSTER), Kind.CLUSTER, "default", null)))
                .contains("a second document");
    }

    @Test
    void theBodyOfAnActionIsReadAsStrictly() {
        assertThat(taken(Documents.readBody(source("{\"phase\": \"running\", \"ready\": true}"), Sighting.class)))
                .isEqualTo(Sighting.of("", InstancePhase.RUNNING, true));
        assertThat(error(Documents.readBody(source(""), Sighting.class))).contains("phase is required");
        assertThat(error(Documents.readBody(source("[]"), Sighting.class))).contains("must be a mapping");
    }

    @Test
    void aPatchMergesMappingsReplacesListsAndRemovesNulls() {
        Resource patched = taken(MergePatch.apply(resource(WORKLOAD), """
                {"spec": {"resources": {"cpu": 2}, "failover": null, "placement": {"where": {"region": ["us"]}}}, "status": {"ready": 9}}"""));
        assertThat(patched)
                .isEqualTo(resource(WORKLOAD.replace("500m", "2")
                        .replace("eu-west, eu-north", "us")
                        .replaceAll("  failover.*", "")));
    }

    @Test
    void aPatchIsCheckedLikeADocument() {
        assertThat(error(MergePatch.apply(resource(WORKLOAD), "{\"spec\": {\"replica\": 2}}")))
                .isEqualTo("1:11 spec.replica is not a known field; did you mean replicas?");
        assertThat(error(MergePatch.apply(resource(WORKLOAD), "{\"metadata\": {\"name\": \"api\"}}")))
                .contains("the URL says \"web\"");
        assertThat(error(MergePatch.apply(resource(WORKLOAD), "{\"spec\": {\"run\": null}}")))
                .contains("spec.run is required");
    }
}
