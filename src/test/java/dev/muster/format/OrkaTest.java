package dev.muster.format;

import static dev.muster.format.Inputs.ORKA;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static dev.muster.format.Inputs.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Endpoint;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Resources;
import dev.muster.model.Sighting;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OrkaTest {
    private static final String ENVIRONMENT = "[MODE=fast, FLAGS=a=b]";

    @Test
    void aFileIsAContainerTemplateThatLeavesItsReplicasAlone() {
        var expected = (Workload) resource("""
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: cache}
                spec:
                  run:
                    container: {image: "ghcr.io/acme/cache:7"}
                    env: [{name: MODE, value: fast}, {name: FLAGS, value: a=b}]
                    ports: [{name: main, port: 6379}]
                """);
        assertThat(workload(ORKA).spec()).isEqualTo(expected.spec());
        assertThat(workload(ORKA).wanted()).isZero();
        assertThat(warnings(ORKA)).isEmpty();
    }

    @Test
    void aBodyAsksForNoReplicas() {
        assertThat(posted(ORKA).spec()).isEqualTo(workload(ORKA).spec().withReplicas(0));
        assertThat(posted(ORKA).metadata()).isEqualTo(workload(ORKA).metadata());
    }

    @Test
    void everyClientsSpellingMeansTheSame() {
        assertThat(workload("""
                {"Version": "1", "Workload": {"Kind": "Container", "Name": "cache", "Image": "acme/cache:7",
                 "Registry": "Ghcr", "Port": "6379", "Environment": ["MODE=fast", "FLAGS=a=b"], "network": []}}
                """).spec()).isEqualTo(workload(ORKA).spec());
        for (String environment : List.of(
                "[{name: MODE, value: fast}, {Key: FLAGS, Value: a=b}]",
                "[{MODE: fast}, FLAGS=a=b]",
                "{MODE: fast, FLAGS: a=b}"))
            assertThat(workload(ORKA.replace(ENVIRONMENT, environment)))
                    .as(environment)
                    .isEqualTo(workload(ORKA));
    }

    @Test
    void variablesKeepTheirValuesToTheLetter() {
        String text = ORKA.replace(ENVIRONMENT, "['A= x ', B=, {name: bob}, {name: C, value: null}, {D: 1.10}, B=2]");
        assertThat(shown(text).environment()).containsExactly("A= x ", "B=2", "name=bob", "C=", "D=1.10");
        assertThat(warnings(text)).containsExactly("workload.environment[5] sets B again, and the last value is used.");
    }

    @Test
    void onlyKindNameAndImageAreRequired() {
        assertThat(Json.show(Orka.show(posted("workload: {kind: container, name: a, image: b, port: ''}"))
                        .orElseThrow()))
                .isEqualTo(
                        "{\"id\":\"a\",\"version\":\"1\",\"workload\":{\"kind\":\"container\",\"name\":\"a\",\"image\":\"b\",\"registry\":\"docker\",\"environment\":[],\"networks\":[]}}");
        assertThat(errors(read("workload: {}")))
                .containsExactly(
                        "1:11 workload.kind is required",
                        "1:11 workload.name is required",
                        "1:11 workload.image is required");
        assertThat(error(Orka.readWorkload(source("")))).endsWith("workload is required");
    }

    @Test
    void theRegistryGoesBeforeAnImageThatNamesNone() {
        assertThat(image(ORKA.replace("ghcr", "docker"))).isEqualTo("docker.io/acme/cache:7");
        assertThat(image(ORKA.replace("  registry: ghcr\n", ""))).isEqualTo("acme/cache:7");

        String podman = ORKA.replace("ghcr", "podman");
        assertThat(image(podman)).isEqualTo("acme/cache:7");
        assertThat(warnings(podman)).singleElement().asString().contains("names no one registry");

        String same = ORKA.replace("acme", "ghcr.io/acme");
        assertThat(image(same)).isEqualTo("ghcr.io/acme/cache:7");
        assertThat(warnings(same)).isEmpty();

        String other = ORKA.replace("acme", "localhost:5000");
        assertThat(image(other)).isEqualTo("localhost:5000/cache:7");
        assertThat(warnings(other)).singleElement().asString().startsWith("workload.registry is ignored");
    }

    @Test
    void networksAreKeptToBeShownAndWarnedOf() {
        for (String key : List.of("network", "networks")) {
            String text = ORKA + "  " + key + ": [front, 'back, inner']\n";
            assertThat(warnings(text)).singleElement().asString().startsWith("workload." + key + " is ignored");
            assertThat(shown(text).networks()).containsExactly("front", "back, inner");
        }
    }

    @Test
    void aReplyShowsWhatWasGivenAndCanBeSentBack() {
        String text = ORKA.replace("container", "Container") + "  networks: [front]\n";
        assertThat(shown(text))
                .isEqualTo(new Orka.Definition(
                        "Container",
                        "cache",
                        "acme/cache:7",
                        "ghcr",
                        "6379",
                        List.of("MODE=fast", "FLAGS=a=b"),
                        List.of("front")));
        assertThat(posted(Json.show(Orka.show(posted(text)).orElseThrow()))).isEqualTo(posted(text));
    }

    @Test
    void aReplyFollowsAChangeThatCameAnotherWay() {
        var changed = (Workload) taken(MergePatch.apply(
                posted(ORKA), "{\"spec\": {\"run\": {\"container\": {\"image\": \"example.org/c:8\"}}}}"));
        assertThat(Orka.show(changed).orElseThrow().workload().image()).isEqualTo("example.org/c:8");
        assertThat(Orka.show(workload(WORKLOAD))).isEmpty();
    }

    @Test
    void aNetworkIsRefusedByName() {
        String network = "version: 1\nworkload: {kind: Network, name: inner, egress: []}";
        assertThat(error(read(network)))
                .startsWith("2:18 workload.kind is network, but Muster does not manage networks");
        assertThat(error(Orka.readWorkload(source(network)))).isEqualTo(error(read(network)));
    }

    @Test
    void badFieldsAreNamedWithTheirPlaces() {
        assertThat(errors(read(ORKA.replace("ghcr", "quay").replace("6379", "70000"))))
                .containsExactly(
                        "6:13 workload.registry must be docker, ghcr or podman, or be left out and written in the image; was \"quay\"",
                        "7:9 workload.port must be from 1 to 65535, was 70000");
        assertThat(error(read(ORKA.replace("container", "vm")))).contains("workload.kind must be container");
        assertThat(error(read(ORKA + "  network: a\n  networks: b\n"))).contains("keep one");
        assertThat(errors(read(ORKA.replace(ENVIRONMENT, "[hunter2, 1A=x, {B: [c]}]"))))
                .hasSize(3)
                .allMatch(each -> each.matches("8:\\d+ workload.environment\\[\\d] .*"))
                .noneMatch(each -> each.contains("hunter2"));
        assertThat(warnings(ORKA.replace("version: 1", "version: 2")))
                .containsExactly("version \"2\" is not known, and is read as 1.");
    }

    @Test
    void anInstanceIsAskedForByTheIdOfItsWorkload() {
        for (String key : List.of("workload-id", "workload_id", "workloadId"))
            assertThat(taken(Orka.readInstanceRequest(source("{\"" + key + "\": \"cache\"}"))))
                    .isEqualTo(new Key("default", "cache"));
        assertThat(error(Orka.readInstanceRequest(source("{}")))).endsWith("workload_id is required");
        assertThat(error(Orka.readInstanceRequest(source("{\"workload-id\": \"a/b\"}"))))
                .contains("workload-id must be 1 to 128");
    }

    @Test
    void anInstanceIsShownUnderOrkasNames() {
        var instance = new Instance(
                Metadata.of(new Key("default", "cache-0"), Map.of())
                        .created("u", Instant.parse("2030-01-02T03:04:05Z")),
                new InstanceSpec(
                        "cache", "w", 0, 1, "c", "default", "k", null, Resources.NONE, List.of(), null, null, null),
                InstanceStatus.SCHEDULED);
        var seen = new Sighting(
                "u", InstancePhase.RUNNING, true, List.of(new Endpoint("main", "192.0.2.4", 31000)), null, 2, 0, "");
        assertThat(Json.show(Orka.show(instance.withStatus(instance.status().seenAs(seen)), posted(ORKA))))
                .isEqualTo("""
                        {"id":"cache-0","name":"cache-0","workload_id":"cache","workload_name":"cache",\
                        "start_time":"2030-01-02T03:04:05Z","ready":true,"status":"Running","restarts":2,\
                        "IP":"192.0.2.4","port":6379,"host_port":31000}""");
        assertThat(Json.show(Orka.show(instance, null))).endsWith("\"IP\":\"\",\"port\":0,\"host_port\":0}");
    }

    private static Workload workload(String text) {
        return (Workload) resource(text);
    }

    private static Workload posted(String text) {
        return (Workload) taken(Orka.readWorkload(source(text))).resource();
    }

    private static Orka.Definition shown(String text) {
        return Orka.show(posted(text)).orElseThrow().workload();
    }

    private static String image(String text) {
        return workload(text).spec().run().container().image();
    }

    @Test
    void aVariableFromASecretIsNotShownAsEmpty() {
        Workload workload = Json.read("""
                {"metadata": {"name": "web"}, "spec": {"run": {"container": {"image": "web"}, "restart": "never",
                 "env": [{"name": "MODE", "value": "live"}, {"name": "KEY", "secret": {"name": "db", "key": "key"}}]}}}""", Workload.class);

        assertThat(Orka.show(workload).orElseThrow().workload().environment()).containsExactly("MODE=live");
    }
}
