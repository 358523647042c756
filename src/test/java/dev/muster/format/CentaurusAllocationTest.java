package dev.muster.format;

import static dev.muster.format.Inputs.ALLOCATION;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.errors;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.resources;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static dev.muster.format.Inputs.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Placement;
import dev.muster.model.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

class CentaurusAllocationTest {
    private static final String REGIONS = "[{region: nordic, availability_zone: [nordic-2]}]";
    private static final String EXPECTED = """
            apiVersion: muster/v1
            kind: Workload
            metadata:
              name: shop-%s
              namespace: north
              labels: {team: retail, centaurus/allocation: shop}
              annotations: {centaurus/resource-group: tills}
            spec:
              replicas: 3
              run: {vm: {image: %s}}
              resources: {flavors: %s}
              placement:
                where: {city: [Trondheim], country: [NO], region: [nordic], zone: [nordic-2], operator: [fjord]}
                prefer: {room: 1}
            """;

    @Test
    void eachEntryBecomesAVmWorkloadThatReservesOnlyAFlavor() {
        assertThat(resources(ALLOCATION))
                .containsExactly(
                        resource(EXPECTED.formatted("front", "debian-12", "[7, large]")),
                        resource(EXPECTED.formatted("2", "ledger", "[7]")));
    }

    @Test
    void eachWorkloadIsWarnedOfWhatItsOwnEntryAsksInVain() {
        List<Manifest> manifests = taken(read(ALLOCATION)).manifests();
        assertThat(manifests.get(0).warnings()).isEmpty();
        assertThat(manifests.get(1).warnings())
                .map(warning -> warning.replaceAll("spec.resource_group.resources\\[1].| is ignored: .*", ""))
                .containsExactly(
                        "flavors[0].spot",
                        "storage",
                        "need_eip",
                        "virtual_machine.security_group_id",
                        "virtual_machine.nic_name");
        assertThat(warnings(ALLOCATION + "  lease: 1h\n"))
                .singleElement()
                .asString()
                .startsWith("spec.lease is not a field");
    }

    @Test
    void centralizePacksAndNoStrategyLeavesTheDefault() {
        Placement packed = placement(ALLOCATION.replace("discrete", "Centralize"));
        assertThat(packed.pack()).isTrue();
        assertThat(packed.prefer()).isNull();
        Placement plain = placement(ALLOCATION.replace("discrete", "\"\""));
        assertThat(plain.pack()).isFalse();
        assertThat(plain.prefer()).isNull();
        assertThat(placement(ALLOCATION.substring(0, ALLOCATION.indexOf("  selector:"))))
                .isEqualTo(Placement.ANYWHERE);
    }

    @Test
    void keysMayBeInAnyCaseAndNumbersInQuotes() {
        assertThat(resources(ALLOCATION
                        .replace("resource_group", "ResourceGroup")
                        .replace("geo_location", "geolocation")
                        .replace("flavor_id: 7", "FlavorID: 7.0")
                        .replace("[nordic-2]", "nordic-2")
                        .replace("replicas: 3", "Replicas: \"3\"")))
                .isEqualTo(resources(ALLOCATION));
    }

    @Test
    void aFlavorThatComesTwiceIsOneAlternative() {
        var workload = (Workload) resources(ALLOCATION.replace("large", "7")).get(0);
        assertThat(workload.spec().resources().flavors()).containsExactly("7");
    }

    @Test
    void zonesThatDifferByRegionAreJoinedWithAWarning() {
        String same =
                ALLOCATION.replace(REGIONS, "[{region: a, availability_zone: z1}, {region: b, availability_zone: z1}]");
        assertThat(placement(same).where().region()).containsExactly("a", "b");
        assertThat(placement(same).where().zone()).containsExactly("z1");
        assertThat(warnings(same)).isEmpty();

        String different = same.replace("z1}]", "z2}]");
        assertThat(placement(different).where().zone()).containsExactly("z1", "z2");
        assertThat(warnings(different)).singleElement().asString().contains("any of these zones will do");

        String open = same.replace(", availability_zone: z1}]", "}]");
        assertThat(placement(open).where().zone()).isEmpty();
        assertThat(warnings(open)).singleElement().asString().contains("any zone will do");
    }

    @Test
    void errorsUseTheFilesOwnNames() {
        assertThat(errors(read(ALLOCATION
                        .replace("type: vm", "type: pod")
                        .replace("image: ledger, ", "")
                        .replace("discrete", "discreet"))))
                .containsExactly(
                        "10:24 spec.resource_group.resources[0].resource_type must be vm; was \"pod\"",
                        "18:26 spec.resource_group.resources[1].virtual_machine.image is required",
                        "23:35 spec.selector.strategy.location_strategy must be one of centralize, discrete; was \"discreet\"; did you mean discrete?");
        assertThat(error(read(ALLOCATION.replace("name: 2", "name: front")))).contains("resources[1].name repeats");
        assertThat(error(read(ALLOCATION.replace("replicas: 3", "replicas: -1"))))
                .contains("spec.replicas must be from 0");
        assertThat(error(read(ALLOCATION.replace("shop", "s".repeat(125))))).contains("metadata.name is too long");
        assertThat(error(read(ALLOCATION.replace("resources:", "things:"))))
                .contains("resources must have from 1 to 1000 entries");
    }

    @Test
    void aRouteForOneWorkloadDoesNotDropTheOthers() {
        assertThat(error(Documents.readOne(source(ALLOCATION), Kind.WORKLOAD, "north", null)))
                .contains("stands for 2 resources", "send it to apply");
    }

    private static Placement placement(String text) {
        return ((Workload) resources(text).get(0)).spec().placement();
    }
}
