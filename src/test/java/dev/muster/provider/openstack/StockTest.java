package dev.muster.provider.openstack;

import static dev.muster.provider.openstack.ScriptedCloud.LOGIN;
import static dev.muster.provider.openstack.ScriptedCloud.answer;
import static dev.muster.provider.openstack.ScriptedCloud.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Bytes;
import dev.muster.model.Capacity;
import dev.muster.model.Flavor;
import dev.muster.model.Holdings;
import dev.muster.model.Resources;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault.Sort;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StockTest {
    private static final String FLAVORS = "GET /compute/v2.1/flavors/detail";
    private static final String NETWORKS = "GET /network/v2.0/networks";

    @AutoClose
    private final ScriptedCloud cloud = new ScriptedCloud();

    @Test
    void roomIsTheQuotaAndWhatSeldomChangesIsAskedForOnce() {
        cloud.ask(Cloud::stock);
        Stock stock = cloud.ask(Cloud::stock);
        assertThat(stock.total().asMap()).isEqualTo(Map.of("cpu", 20_000L, "eips", 5L));
        assertThat(stock.used().asMap()).isEqualTo(Map.of("cpu", 3000L, "memory", 2 * Bytes.GIB, "eips", 2L));
        assertThat(stock.machinesLeft()).as("the ports that are left").isEqualTo(7);
        assertThat(stock.publicAddresses()).isTrue();
        assertThat(cloud.calls("GET /compute/v2.1/limits")).hasSize(2);
        assertThat(List.of(cloud.calls(FLAVORS), cloud.calls(NETWORKS)))
                .allSatisfy(calls -> assertThat(calls).hasSize(1));
    }

    @Test
    void flavorsComeFromAllPagesOfAnOldNovaToo() {
        cloud.on(FLAVORS, answer(406, ""), ok("""
                {'flavors': [{'id': 'g', 'name': 'gpu', 'vcpus': 2, 'ram': 1024, 'extra_specs': {'resources:VGPU': '1'}}],
                 'flavors_links': [{'rel': 'next', 'href': 'flavors/detail?marker=g'}]}"""), ok("""
                {'flavors': [{'id': 'o', 'name': 'old', 'vcpus': 1, 'ram': 1, 'OS-FLV-DISABLED:disabled': true},
                 {'id': 'p', 'name': 'plain', 'vcpus': 4, 'ram': 8192, 'extra_specs': {'hw:numa_nodes': '1'}}]}"""));
        assertThat(cloud.ask(Cloud::stock).flavors())
                .containsExactly(
                        new Flavor("g", "gpu", Resources.of(2000, Bytes.GIB), false),
                        new Flavor("p", "plain", Resources.of(4000, 8 * Bytes.GIB), true));
        assertThat(cloud.calls(FLAVORS))
                .extracting(call -> call.headers().get("OpenStack-API-Version"))
                .containsExactly("compute 2.61", null, null);
    }

    @Test
    void eachVolumeTypeHasWhatBothItsQuotaAndTheSharedOneLeaveEvenWhileCinderIsDown() {
        cloud.addCinder();
        cloud.on(
                "GET /volume/v3/p1/types",
                ok("{'volume_types': [{'name': 'ssd'}, {'name': 'hdd'}, {'name': 'few'}, {'name': 'no name'}]}"));
        cloud.on("GET /volume/v3/p1/os-quota-sets/p1?usage=true", ok("""
                {'quota_set': {'id': 'p1', 'gigabytes': {'limit': 100, 'in_use': 35, 'reserved': 5}, 'volumes': {'limit': -1, 'in_use': 3},
                 'gigabytes_ssd': {'limit': 20, 'in_use': 10}, 'gigabytes_hdd': {'limit': -1, 'in_use': 24},
                 'gigabytes_few': {'limit': -1, 'in_use': 1}, 'volumes_few': {'limit': 1, 'in_use': 1}}}"""), answer(500, ""));
        Stock stock = cloud.ask(Cloud::stock);
        assertThat(Capacity.of(stock.total()).storage())
                .isEqualTo(Map.of(
                        "ssd",
                        new Bytes(20 * Bytes.GIB),
                        "hdd",
                        new Bytes(84 * Bytes.GIB),
                        "few",
                        new Bytes(Bytes.GIB)));
        assertThat(stock.used().get("storage/hdd")).isEqualTo(24 * Bytes.GIB);
        assertThat(cloud.ask(Cloud::stock)).isEqualTo(stock);
    }

    @Test
    void aCloudWithOneFlatNetworkAndNoRoutersGivesNoPublicAddresses() {
        cloud.on("GET /network/v2.0/extensions", ok("{'extensions': []}"));
        cloud.on("GET /network/v2.0/floatingips", answer(404, ""));
        cloud.on("GET /network/v2.0/quotas/p1/details", answer(404, ""));
        cloud.on(
                NETWORKS,
                ok("{'networks': [{'id': 'n1', 'name': 'provider', 'shared': true, 'router:external': true}]}"));
        Stock stock = cloud.ask(Cloud::stock);
        assertThat(stock.publicAddresses()).isFalse();
        assertThat(stock.machinesLeft()).isEqualTo(8);
        assertThat(cloud.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
        assertThat(cloud.refusal(Sort.INVALID, client -> client.check("debian", true)))
                .contains("no external network");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'internalNetwork': 'inner'    | no network inner. It has: private, common, public.
            'externalNetwork': 'private'  | no external network private. It has: public.
            'sshKeyName': 'mine'          | no key pair mine. It has: ops.
            'zone': 'west'                | no availability zone west. It has: east.
            'securityGroups': ['web']     | 2 security groups named web. Give the id of one: g1, g2.
            """)
    void whatTheSpecNamesMustBeThere(String spec, String expected) {
        cloud.on("GET /compute/v2.1/os-keypairs", ok("{'keypairs': [{'keypair': {'name': 'ops'}}]}"));
        cloud.on("GET /compute/v2.1/os-availability-zone", ok("{'availabilityZoneInfo': [{'zoneName': 'east'}]}"));
        cloud.on(
                "GET /network/v2.0/security-groups",
                ok("{'security_groups': [{'id': 'g1', 'name': 'web'}, {'id': 'g2', 'name': 'web'}]}"));
        cloud.connect(LOGIN, spec);
        assertThat(cloud.refusal(Sort.INVALID, client -> client.check("debian", true)))
                .endsWith(expected);
    }

    @Test
    void amongSeveralNetworksNoneIsGuessed() {
        cloud.on(NETWORKS, ok("""
                {'networks': [{'id': 'n1', 'name': 'a', 'tenant_id': 'p1'}, {'id': 'n2', 'name': 'b', 'tenant_id': 'p1'},
                 {'id': 'n3', 'name': 'x', 'router:external': true}, {'id': 'n4', 'name': 'y', 'router:external': true}]}"""));
        assertThat(cloud.refusal(Sort.INVALID, Cloud::stock)).contains("Set internalNetwork to one of: a, b.");
        cloud.connect(LOGIN, "'internalNetwork': 'n2'");
        cloud.ask(client -> client.check("debian", false));
        assertThat(cloud.refusal(Sort.INVALID, client -> client.reserve(ScriptedCloud.MARK)))
                .contains("Set externalNetwork to one of: x, y.");
    }

    @Test
    void anImageMustBeTheOnlyActiveOneOfItsNameOnAnyPage() {
        cloud.on("GET /image/v2/images", ok("""
                {'images': [{'id': 'i1', 'name': 'a&b c', 'status': 'active'}, {'id': 'i2', 'name': 'new', 'status': 'queued'}],
                 'next': '/v2/images?marker=i2'}"""));
        cloud.on(
                "GET /image/v2/images?marker=i2",
                ok("{'images': [{'id': 'i3', 'name': 'a&b c', 'status': 'active'}]}"));
        assertThat(cloud.refusal(Sort.INVALID, client -> client.check("a&b c", false)))
                .endsWith("Give the id of one: i1, i3.");
        assertThat(cloud.calls("GET /image/v2/images").get(0).query()).isEqualTo("name=a%26b%20c");
        assertThat(cloud.refusal(Sort.INVALID, client -> client.check("new", false)))
                .contains("Image new is queued");
        assertThat(cloud.refusal(Sort.INVALID, client -> client.check("a", false)))
                .contains("no image a.");
    }
}
