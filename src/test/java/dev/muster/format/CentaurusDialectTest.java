package dev.muster.format;

import static dev.muster.format.Inputs.PROFILE;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.taken;
import static org.assertj.core.api.Assertions.assertThat;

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
        assertThat(error(read(OBJECT.replace("kind: Cluster", "kind: Allocation"))))
                .contains("kind must be Cluster");
    }

    private static List<String> warnings(String text) {
        return taken(read(text)).manifests().get(0).warnings();
    }
}
