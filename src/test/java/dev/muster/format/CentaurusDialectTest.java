package dev.muster.format;

import static dev.muster.format.Inputs.PROFILE;
import static dev.muster.format.Inputs.SCHEDULER;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.taken;
import static dev.muster.format.Inputs.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;

class CentaurusDialectTest {
    private static final String OBJECT = """
            apiVersion: globalscheduler.com/v1
            kind: Cluster
            metadata: {name: trd-1, namespace: north}
            spec:
              ipaddress: 192.0.2.7
              geolocation: {city: Trondheim, country: NO}
              region: {region: nordic, availabilityzone: [nordic-2]}
              operator: {operator: fjord}
              flavors: [{flavorid: "7", totalcapacity: "12"}]
              storage: [{typeid: nvme, storagecapacity: 900}]
              eipcapacity: 2
              cpucapacity: 24
              memcapacity: 96
              serverprice: 4
              homescheduler: s-north
            """;

    private static final String DISPATCHER = """
            apiVersion: globalscheduler.com/v1
            kind: Dispatcher
            metadata: {name: d-1}
            spec: {clusterRange: {start: "0", end: "9"}}
            """;

    private static final Resource EXPECTED = resource("""
            apiVersion: muster/v1
            kind: Cluster
            metadata: {name: trd-1, namespace: north}
            spec:
              provider: external
              address: 192.0.2.7
              location: {city: Trondheim, country: NO}
              region: nordic
              zones: [nordic-2]
              operator: fjord
              price: 4
              capacity: {cpu: 24, memory: 96Gi, eips: 2, storage: {nvme: 900Gi}, flavors: {7: 12}}
              homeScheduler: s-north
            """);

    @Test
    void bothFormatsGiveAnExternalClusterAndSaySo() {
        for (String text : List.of(PROFILE, OBJECT)) {
            assertThat(resource(text)).isEqualTo(EXPECTED);
            assertThat(warnings(text)).singleElement().asString().contains("spec.provider", "external");
        }
    }

    @Test
    void keysMayHaveAnyCaseOrTheProtocolsNames() {
        assertThat(resource(PROFILE.replace("ipaddress", "ClusterIpAddress")
                        .replace("flavors", "Flavor")
                        .replace("cpucapacity", "CPU_Capacity")))
                .isEqualTo(EXPECTED);
        assertThat(resource(OBJECT.replace("apiVersion", "APIVERSION").replace("spec:", "Spec:")))
                .isEqualTo(EXPECTED);
    }

    @Test
    void strayFractionsAndSpacesDoNotChangeAnId() {
        assertThat(resource(PROFILE.replace(": 7,", ": 7.0,").replace("\"nordic\"", "\" nordic \"")))
                .isEqualTo(EXPECTED);
    }

    @Test
    void eachFieldThatIsNotHonouredIsNamed() {
        assertThat(warnings(OBJECT.replace("fjord", "fjord, tier: 2") + "  memcapcity: 1\n"))
                .anyMatch(warning -> warning.startsWith("spec.operator.tier is not a field"))
                .anyMatch(warning ->
                        warning.startsWith("spec.memcapcity") && warning.contains("did you mean memCapacity?"));
        assertThat(warnings(PROFILE.replace("ready", "Deleted")))
                .anyMatch(warning -> warning.startsWith("clusterstatus \"Deleted\" is ignored"));
    }

    @Test
    void errorsUseTheFilesOwnNames() {
        assertThat(errors(read(OBJECT.replace("96", "-1").replace("900", "lots"))))
                .containsExactly(
                        "10:45 spec.storage[0].storagecapacity must be a number such as 12 or 0.5; was \"lots\"",
                        "13:16 spec.memcapacity must be from 0 to 1073741824, was -1");
        assertThat(error(read(OBJECT + "  CpuCapacity: 1\n"))).contains("is given twice, also as cpucapacity");
        assertThat(error(read(OBJECT.replace("900}", "900}, {typeid: nvme}"))))
                .contains("spec.storage[1].typeid repeats");
    }

    @Test
    void otherKindsOfTheGroupAreRefusedByName() {
        assertThat(error(read(OBJECT.replace("kind: Cluster", "kind: Alocation"))))
                .contains("kind must be one of Cluster, Allocation, Scheduler", "did you mean Allocation?");
    }

    @Test
    void aSchedulerIsBuiltInWhateverItsAddress() {
        assertThat(resource(SCHEDULER))
                .isEqualTo(resource("{apiVersion: muster/v1, kind: Scheduler, metadata: {name: s-north}}"));
        assertThat(warnings(SCHEDULER))
                .containsExactly(
                        "spec.tag is not a field that Muster can honour, and is ignored.",
                        "spec.ipaddress is never used: the scheduler is built in.",
                        "spec.portnumber is never used: the scheduler is built in.");
    }

    @Test
    void aSchedulersNamespaceIsDropped() {
        String text = SCHEDULER.replace("s-north", "s-north, namespace: north");
        assertThat(resource(text)).isEqualTo(resource(SCHEDULER));
        assertThat(warnings(text)).contains("metadata.namespace is ignored: a scheduler is in no namespace.");
    }

    @Test
    void dispatchersAndDistributorsAreSkippedWithAWarningEvenWhenAlone() {
        Documents alone = taken(read(DISPATCHER + "---\n" + DISPATCHER.replace("Dispatcher", "distributor")));
        assertThat(alone.manifests()).isEmpty();
        assertThat(alone.warnings())
                .containsExactly(
                        "in.yaml, line 1, column 1: Dispatcher \"d-1\" is skipped: Muster shares the clusters among dispatchers of its own.",
                        "in.yaml, line 6, column 1: Distributor \"d-1\" is skipped: Muster asks its schedulers itself.");

        Documents mixed = taken(read(DISPATCHER + "---\n" + OBJECT));
        assertThat(mixed.warnings()).hasSize(1);
        assertThat(mixed.manifests()).isEqualTo(taken(read(OBJECT)).manifests());
    }

    @Test
    void theWarningsOfSkippedDocumentsAreBounded() {
        assertThat(taken(read((DISPATCHER + "---\n").repeat(130))).warnings())
                .hasSize(101)
                .endsWith("And 30 more like these.");
    }

    @Test
    void aSkippedDocumentIsNoBodyForARoute() {
        assertThat(error(Documents.readOne(Inputs.source(DISPATCHER), Kind.SCHEDULER, Key.NO_NAMESPACE, null)))
                .contains("stands for 0 resources", "send it to apply");
    }
}
