package dev.muster.format;

import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.resources;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static dev.muster.format.Inputs.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Application;
import dev.muster.model.Component;
import dev.muster.model.Dependencies;
import dev.muster.model.Group;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Needs;
import dev.muster.model.Resource;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class StratosDialectTest {
    private static final String CARTRIDGE = """
            {"type": "kiosk", "category": "framework", "host": "kiosk.example", "description": "Sells tickets",
             "multiTenant": "false", "deployment": {}, "metadataKeys": ["till"],
             "portMapping": [
               {"name": "web", "protocol": "http", "port": "8000", "proxyPort": "80"},
               {"protocol": "https", "port": 8443, "kubernetesPortType": "NodePort"},
               {"port": 9000, "proxyPort": 0, "kubernetesPortType": "ClusterIP"}],
             "iaasProvider": [
               {"type": "ec2", "imageId": "north/ami-1"},
               {"type": "kubernetes", "imageId": "fair/kiosk:2", "networkInterfaces": [],
                "property": [{"name": "payload_parameter.MODE", "value": "pod"}]}],
             "property": [
               {"name": "KUBERNETES_CONTAINER_CPU", "value": "0.5"},
               {"name": "KUBERNETES_CONTAINER_MEMORY", "value": "256Mi"},
               {"name": "IMAGE_PULL_SECRETS", "value": "registry"},
               {"name": "payload_parameter.MODE", "value": "any"},
               {"name": "payload_parameter.Greeting", "value": "hi"}]}
            """;
    private static final String APPLICATION = """
            {"applicationId": "fair", "components": {"cartridges": [
              {"type": "kiosk", "cartridgeMin": 2, "cartridgeMax": 6, "subscribableInfo": {"alias": "gate"}}]}}
            """;

    @Test
    void aCartridgeBecomesAComponent() {
        Resource same = resource("""
                apiVersion: muster/v1
                kind: Component
                metadata: {name: kiosk, annotations: {stratos/category: framework}}
                spec:
                  description: Sells tickets
                  hostName: kiosk.example
                  exports: [till]
                  payload: {MODE: pod, Greeting: hi}
                  resources: {cpu: 500m, memory: 256Mi}
                  run:
                    container: {image: "fair/kiosk:2", pullSecret: registry}
                    ports:
                      - {name: web, port: 8000, expose: public}
                      - {name: https-8443, port: 8443, expose: public}
                      - {name: tcp-9000, port: 9000}
                """);
        assertThat(resource(CARTRIDGE)).isEqualTo(same);
        assertThat(warnings(CARTRIDGE))
                .map(warning -> warning.split(" ", 2)[0])
                .containsExactly("iaasProvider[0]", "portMapping[0].proxyPort");
    }

    @Test
    void keyCaseIsIgnored() {
        for (String text : List.of(CARTRIDGE, APPLICATION)) {
            String shouted = Pattern.compile("\"\\w+\":")
                    .matcher(text)
                    .replaceAll(key -> key.group().toUpperCase(Locale.ROOT));
            assertThat(resource(shouted)).isEqualTo(resource(text));
        }
    }

    @Test
    void anAmountOfZeroIsNoneAndASmallBareSizeIsInMebibytes() {
        assertThat(needs(CARTRIDGE.replace("0.5", "0").replace("256Mi", "0"))).isEqualTo(Needs.NOTHING);
        assertThat(needs(CARTRIDGE.replace("256Mi", "256"))).isEqualTo(needs(CARTRIDGE));
        assertThat(needs(CARTRIDGE.replace("256Mi", "268435456"))).isEqualTo(needs(CARTRIDGE));
        assertThat(warnings(CARTRIDGE.replace("256Mi", "256")))
                .contains("property[1].value has no unit, and is taken as 256Mi.");
    }

    @Test
    void whatCannotBeHonouredIsNamedAndNeverShown() {
        Documents read = taken(read("""
                {"type": "vault", "multiTenant": true, "persistence": {"volume": [{"size": 2}]},
                 "iaasProvider": [{"type": "openstack", "imageId": "one/2", "identity": "s3cr3t", "credential": "s3cr3t"}],
                 "property": [{"name": "keystore", "value": "s3cr3t"}, {"name": "payload_parameter.DB_PASSWORD", "value": "s3cr3t"}]}
                """
                + APPLICATION.replace("\"gate\"", "\"gate\", \"artifactRepository\": {\"repoPassword\": \"s3cr3t\"}")
                + "{\"artifactRepositories\": [{\"repoPassword\": \"s3cr3t\"}]}"));

        assertThat(read.manifests().get(0).warnings().toString())
                .contains("multiTenant", "persistence", "identity", "credential", "imageId", "keystore", "DB_PASSWORD")
                .doesNotContain("s3cr3t");
        assertThat(read.manifests().get(1).toString())
                .contains("components.cartridges[0].subscribableInfo.artifactRepository is ignored")
                .doesNotContain("s3cr3t");
        assertThat(read.warnings())
                .singleElement()
                .asString()
                .contains("sign-up is skipped")
                .doesNotContain("s3cr3t");
    }

    @Test
    void groupsWithinAGroupAreDefinedOnceAndBeforeIt() {
        String inner = "{\"name\": \"tills\", \"cartridges\": [\"kiosk\"]}";
        String north = "{\"name\": \"north\", \"groups\": [" + inner + ", {\"name\": \"stored\"}]}\n";
        List<Resource> read = resources(north + north.replace("north", "south") + inner);

        assertThat(read).map(group -> group.metadata().name()).containsExactly("tills", "north", "south");
        assertThat(((Group) read.get(1)).spec().groups()).containsExactly("tills", "stored");
        assertThat(error(read(north + inner.replace("kiosk", "booth"))))
                .startsWith("2:1")
                .contains("Group tills is not the same here as at in.yaml, line 1");
    }

    @Test
    void filesThatComeTwiceAlikeCountOnceButNotBesideANativeDocument() {
        assertThat(resources(CARTRIDGE + APPLICATION + CARTRIDGE + APPLICATION)).hasSize(2);
        assertThat(error(read(APPLICATION + APPLICATION.replace("6", "7"))))
                .contains("Application fair is not the same");
        assertThat(error(read(APPLICATION + Json.show(resource(APPLICATION))))).contains("repeats Application");
    }

    @Test
    void everySpellingOfDependenciesMeansTheSame() {
        var aliases = List.of(new Dependencies.Aliases(List.of("cartridge.a", "group.b")));
        var meant = new Dependencies(aliases, aliases, Dependencies.Termination.TERMINATE_ALL);
        for (String entry : List.of(
                "{\"aliases\": [\"cartridge.a\", \"group.b\"]}",
                "{\"aliases\": \"cartridge.a,group.b\"}",
                "[\"cartridge.a\", \"group.b\"]",
                "\"cartridge.a, group.b\"")) {
            String usual =
                    "\"dependencies\": {\"startupOrders\": [%s], \"scalingDependents\": [%<s], \"terminationBehaviour\": \"terminate-all\"}"
                            .formatted(entry);
            for (String text :
                    List.of(usual, usual.replace("Dependents", "Dependants").replace("iour", "ior"))) {
                assertThat(((Group) resource("{\"name\": \"g\", \"cartridges\": [\"a\"], " + text + "}"))
                                .spec()
                                .dependencies())
                        .isEqualTo(meant);
                for (String before : List.of("\"components\"", "\"cartridges\""))
                    assertThat(((Application) resource(APPLICATION.replace(before, text + ", " + before)))
                                    .spec()
                                    .dependencies())
                            .isEqualTo(meant);
            }
        }
        assertThat(
                        warnings(
                                "{\"name\": \"g\", \"cartridges\": [\"a\"], \"dependencies\": {\"startupOrders\": [\"a\", \"b\"]}}"))
                .hasSize(2)
                .allMatch(warning -> warning.contains("has one alias"));
    }

    @Test
    void earlyFilesGiveTheNumbersInTheSubscription() {
        assertThat(resource(APPLICATION
                        .replace("\"cartridgeMin\": 2, \"cartridgeMax\": 6, ", "")
                        .replace("\"gate\"", "\"gate\", \"minMembers\": 2, \"maxMembers\": 6")))
                .isEqualTo(resource(APPLICATION));
        assertThat(warnings(APPLICATION.replace("2", "0")))
                .singleElement()
                .asString()
                .contains("cartridgeMin is taken as 1");
    }

    @Test
    void errorsPointAtTheFieldAsStratosCallsIt() {
        assertThat(error(read(APPLICATION.replace("6", "1"))))
                .startsWith("2:56 components.cartridges[0].cartridgeMax must be from 2");
        assertThat(error(read(APPLICATION.replace("gate", "a gate"))))
                .contains("components.cartridges[0].subscribableInfo.alias must be");
        assertThat(error(read(APPLICATION.replace("fair", "f".repeat(64)))))
                .contains("applicationId must be at most 63");
        assertThat(error(read("{\"applicationId\": \"fair\"}"))).contains("components is required");
        assertThat(error(read("{\"name\": \"g\", \"cartridges\": []}"))).contains("cartridges must name a cartridge");
        assertThat(error(read("{\"type\": \"a\", \"iaasProvider\": [{\"type\": \"mock\"}]}")))
                .contains("iaasProvider must have an entry with an imageId");
        assertThat(error(read(CARTRIDGE.replace("9000", "8000")))).contains("portMapping[2].port repeats");
        assertThat(error(read(CARTRIDGE.replace("0.5", "half"))))
                .contains("property[0].value must be a number of cores");
        assertThat(error(read(CARTRIDGE.replace("\"web\"", "\"w b\"")))).contains("portMapping[0].name must be");
    }

    @Test
    void theBodyOfAPostMayBeAStratosDocument() {
        assertThat(taken(Documents.readOne(source(APPLICATION), Kind.APPLICATION, "north", null))
                        .resource()
                        .key())
                .isEqualTo(new Key("north", "fair"));
    }

    private static Needs needs(String cartridge) {
        return ((Component) resource(cartridge)).spec().resources();
    }
}
