package dev.muster.provider.openstack;

import static dev.muster.provider.openstack.ScriptedCloud.LOGIN;
import static dev.muster.provider.openstack.ScriptedCloud.MACHINE;
import static dev.muster.provider.openstack.ScriptedCloud.MARK;
import static dev.muster.provider.openstack.ScriptedCloud.answer;
import static dev.muster.provider.openstack.ScriptedCloud.blueprint;
import static dev.muster.provider.openstack.ScriptedCloud.json;
import static dev.muster.provider.openstack.ScriptedCloud.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Bytes;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.PublicAddress;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.provider.CloudFault.Sort;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinesTest {
    private static final String LIST = "GET /compute/v2.1/servers/detail";
    private static final String CREATE = "POST /compute/v2.1/servers";
    private static final String ACT = "POST /compute/v2.1/servers/s1/action";
    private static final String POINT = "PUT /network/v2.0/floatingips/f1";
    private static final PublicAddress ADDRESS = new PublicAddress("f1", "127.20.0.1", MARK, null);

    @AutoClose
    private final ScriptedCloud cloud = new ScriptedCloud();

    @Test
    void allPagesAreReadAtTheCatalogsUrlAndOnlyWhatIsMarkedCounts() {
        cloud.on(LIST, ok("""
                {'servers': [%s, {'id': 'theirs', 'status': 'ACTIVE', 'metadata': {'muster': 'yes'}}],
                 'servers_links': [{'rel': 'next', 'href': 'http://127.0.0.1:1/v2.1/servers/detail?marker=theirs'}]}""".formatted(server("s1", "ACTIVE", """
                'addresses': {'private': [{'addr': '::1', 'version': 6}, {'addr': '127.20.0.1', 'version': 4, 'OS-EXT-IPS:type': 'floating'},
                 {'addr': '127.10.0.5', 'version': 4}]}"""))));
        cloud.on(
                LIST + "?marker=theirs",
                ok("{'servers': [%s]}"
                        .formatted(String.join(
                                ",",
                                server("s2", "ERROR", "'fault': {'message': 'No valid host was found.'}"),
                                server("s3", "ACTIVE", "'OS-EXT-STS:task_state': 'deleting'"),
                                server("s4", "SHUTOFF", "'OS-EXT-STS:task_state': null"),
                                server("s5", "SHUTOFF", "'OS-EXT-STS:task_state': 'powering-on'"),
                                server("s6", "DELETED", "'addresses': {}")))));
        List<Machine> machines = cloud.ask(Cloud::holdings).machines();
        assertThat(machines)
                .startsWith(MACHINE)
                .extracting(Machine::state)
                .containsExactly(
                        Machine.State.RUNNING,
                        Machine.State.FAILED,
                        Machine.State.DELETING,
                        Machine.State.OFF,
                        Machine.State.BUILDING);
        assertThat(machines.get(1).message()).contains("No valid host was found.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            500 | {'computeFault': {'message': 'No database.'}}                             | No database.
            400 | {'badRequest': {'message': 'marker not found'}}                           | changed while it was read
            200 | <html>Maintenance</html>                                                  | has no "servers"
            200 | {'servers': [{'id': 'a'}], 'servers_links': [{'rel': 'next', 'href': '?marker=a'}]} | does not end
            """)
    void aPageThatFailsFailsTheListing(int status, String body, String expected) {
        cloud.on(
                LIST,
                ok("{'servers': [{'id': 'a'}], 'servers_links': [{'rel': 'next', 'href': '?marker=a'}]}"),
                answer(status, body));
        assertThat(cloud.failure(Cloud::holdings)).hasMessageContaining(expected);
    }

    @Test
    void aMachineThatDropsOutOfTheListIsGoneOnlyWhenNovaSaysSo() {
        String server = server("s1", "ACTIVE", "'addresses': {}");
        cloud.on(LIST, ok("{'servers': [" + server + "]}"), ok("{'servers': []}"));
        cloud.on(
                "GET /compute/v2.1/servers/s1",
                answer(500, "The cell is down."),
                ok("{'server': " + server + "}"),
                answer(404, ""));
        Holdings before = cloud.ask(Cloud::holdings);
        assertThat(cloud.failure(Cloud::holdings)).hasMessageContaining("The cell is down.");
        assertThat(cloud.ask(Cloud::holdings)).isEqualTo(before);
        assertThat(cloud.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
    }

    @Test
    void anErrorIsAskedForItsReasonWhichMayComeLate() {
        String bare = server("s1", "ERROR", "'addresses': {}");
        cloud.on(LIST, ok("{'servers': [" + bare + "]}"));
        cloud.on(
                "GET /compute/v2.1/servers/s1",
                ok("{'server': " + bare + "}"),
                ok("{'server': " + server("s1", "ERROR", "'fault': {'message': 'No host.'}") + "}"),
                ok("{'server': " + bare + "}"));
        assertThat(cloud.ask(Cloud::holdings).machines())
                .extracting(Machine::state)
                .containsExactly(Machine.State.BUILDING);
        assertThat(cloud.ask(Cloud::holdings).machines())
                .extracting(Machine::message)
                .containsExactly("Nova reports an error: No host.");
        assertThat(cloud.ask(Cloud::holdings).machines())
                .extracting(Machine::state)
                .containsExactly(Machine.State.FAILED);
    }

    @Test
    void addressesOfOtherProjectsAreLeftOutThoughNeutronIgnoresTheFilter() {
        cloud.on("GET /network/v2.0/floatingips", ok("""
                {'floatingips': [{'id': 'f0', 'project_id': 'p2', 'description': '%s'}, {'id': 'mine', 'project_id': 'p1', 'description': null}],
                 'floatingips_links': [{'rel': 'previous', 'href': '?marker=f0'}, {'rel': 'next', 'href': '?limit=2&marker=mine'}]}""".formatted(MARK.text())));
        cloud.on("GET /network/v2.0/floatingips?limit=2&marker=mine", ok("""
                {'floatingips': [{'id': 'f1', 'project_id': 'p1', 'description': '%s', 'floating_ip_address': '127.20.0.1', 'port_id': null},
                 {'id': 'f2', 'project_id': 'p1', 'description': '%1$s', 'floating_ip_address': '127.20.0.2', 'port_id': 'port'}]}""".formatted(MARK.text())));
        cloud.on("GET /network/v2.0/ports", ok("{'ports': [{'id': 'port', 'device_id': 's1'}]}"));
        assertThat(cloud.ask(Cloud::holdings).addresses())
                .containsExactly(ADDRESS, new PublicAddress("f2", "127.20.0.2", MARK, "s1"));
    }

    @Test
    void anAddressLeadsOnlyToAPortOfItsMachine() {
        String foreign = "{'id': 'other', 'device_id': 's2', 'fixed_ips': [{'ip_address': '127.10.0.9'}]}";
        cloud.on(
                "GET /network/v2.0/ports",
                ok("{'ports': [" + foreign + "]}"),
                ok(
                        "{'ports': [" + foreign
                                + ", {'id': 'own', 'device_id': 's1', 'fixed_ips': [{'ip_address': '::1'}, {'ip_address': '127.10.0.5'}]}]}"));
        cloud.on(
                POINT,
                answer(
                        404,
                        "{'NeutronError': {'type': 'ExternalGatewayForFloatingIPNotFound', 'message': 'Not reachable from subnet.'}}"),
                answer(404, "{'NeutronError': {'type': 'PortNotFound', 'message': 'Gone.'}}"),
                ok("{}"));
        assertThat(cloud.refusal(Sort.BUSY, client -> client.attach(ADDRESS, MACHINE)))
                .contains("no port yet");
        assertThat(cloud.refusal(Sort.INVALID, client -> client.attach(ADDRESS, MACHINE)))
                .contains("Not reachable from subnet.");
        assertThat(cloud.refusal(Sort.BUSY, client -> client.attach(ADDRESS, MACHINE)))
                .isEqualTo("Gone.");
        assertThat(cloud.last(POINT).json())
                .isEqualTo(json("{'floatingip': {'port_id': 'own', 'fixed_ip_address': '127.10.0.5'}}"));
        cloud.ask(client -> client.detach(ADDRESS));
        assertThat(cloud.last(POINT).json()).isEqualTo(json("{'floatingip': {'port_id': null}}"));
    }

    @Test
    void aMachineIsDeletedOnlyOnceItsAddressIsOffItsPort() {
        String delete = "DELETE /compute/v2.1/servers/s1";
        cloud.on("GET /network/v2.0/floatingips", ok("""
                {'floatingips': [{'id': 'f1', 'project_id': 'p1', 'description': '%s', 'floating_ip_address': '127.20.0.1',
                 'port_id': 'own', 'port_details': {'device_id': 's1'}}]}""".formatted(MARK.text())));
        cloud.on(POINT, answer(500, ""), answer(404, ""));
        cloud.refusal(Sort.BUSY, client -> client.delete(MACHINE));
        assertThat(cloud.calls(delete)).isEmpty();
        cloud.ask(client -> Future.all(client.delete(MACHINE), client.release(ADDRESS)));
        assertThat(cloud.calls(delete)).hasSize(1);
    }

    @Test
    void oneCallMakesTheMachineWithItsMarkItsPortAndVolumesThatGoWithIt() {
        cloud.on("GET /compute/v2.1/os-keypairs", ok("{'keypairs': [{'keypair': {'name': 'ops'}}]}"));
        cloud.on(
                "GET /network/v2.0/security-groups",
                ok(
                        "{'security_groups': [{'id': 'g0', 'name': 'web', 'project_id': 'p2'}, {'id': 'g1', 'name': 'web', 'project_id': 'p1'}]}"));
        cloud.connect(LOGIN, "'sshKeyName': 'ops', 'securityGroups': ['web']");
        cloud.ask(client -> client.create(blueprint(Map.of("ssd", Bytes.GIB + 1), "hi")));
        assertThat(cloud.last(CREATE).headers().get("OpenStack-API-Version")).isEqualTo("compute 2.67");
        assertThat(ordered()).isEqualTo(json("""
                {'name': 'web', 'flavorRef': '1', 'imageRef': 'i1', 'metadata': {'muster': '%s'}, 'networks': [{'uuid': 'n1'}],
                 'key_name': 'ops', 'security_groups': [{'name': 'g1'}], 'user_data': 'aGk=', 'block_device_mapping_v2': [
                 {'source_type': 'image', 'uuid': 'i1', 'destination_type': 'local', 'boot_index': 0, 'delete_on_termination': true},
                 {'source_type': 'blank', 'destination_type': 'volume', 'volume_type': 'ssd', 'volume_size': 2, 'boot_index': -1,
                  'delete_on_termination': true}]}""".formatted(MARK.text())));
    }

    @Test
    void aFlavorWithoutADiskBootsFromAVolume() {
        cloud.addCinder();
        cloud.on(
                "GET /compute/v2.1/flavors/detail",
                ok("{'flavors': [{'id': '1', 'name': 'small', 'vcpus': 1, 'ram': 512, 'disk': 0}]}"));
        cloud.ask(client -> client.create(blueprint(Map.of(), null)));
        assertThat(ordered().getString("imageRef")).isEmpty();
        assertThat(ordered().getJsonArray("block_device_mapping_v2")).containsExactly(json("""
                {'source_type': 'image', 'uuid': 'i1', 'destination_type': 'volume', 'volume_size': 30, 'boot_index': 0, 'delete_on_termination': true}"""));
    }

    @Test
    void longUserDataAreCompressedOrElseRefused() throws IOException {
        String repetitive = "#cloud-config\n".repeat(10_000);
        cloud.ask(client -> client.create(blueprint(Map.of(), repetitive)));
        try (var in = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(ordered().getString("user_data"))))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(repetitive);
        }
        String noise = new BigInteger(400_000, new Random(1)).toString(32);
        assertThat(cloud.refusal(Sort.INVALID, client -> client.create(blueprint(Map.of(), noise))))
                .contains("Nova takes 65535");
        assertThat(cloud.calls(CREATE)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            403 | FULL    | Quota exceeded for cores: Requested 4, but already used 20 of 20 cores
            403 | FULL    | Maximum number of ports exceeded
            413 | FULL    | Requested volume or snapshot exceeds allowed gigabytes quota.
            409 | FULL    | No more IP addresses available on network n3.
            403 | DENIED  | Policy does not allow os_compute_api:servers:create to be performed.
            400 | INVALID | The disk of the flavor is too small for the image.
            409 | BUSY    | The instance is locked.
            413 | BUSY    | This request was rate-limited.
            429 | BUSY    | Rate quota exceeded
            503 | BUSY    | Try later.
            """)
    void aRefusalHasItsSortAndTheCloudsWords(int status, Sort sort, String words) {
        cloud.on(CREATE, answer(status, "{'fault': {'message': '" + words + "'}}"));
        assertThat(cloud.refusal(sort, client -> client.create(blueprint(Map.of(), null))))
                .endsWith(words);
    }

    @Test
    void onlyAFailureOfTheOrderItselfLeavesTheOutcomeUnknown() {
        cloud.on(CREATE, answer(504, "<html><h1>Gateway Time-out</h1></html>"));
        assertThat(cloud.failure(client -> client.create(blueprint(Map.of(), null))))
                .isNotInstanceOf(CloudFault.class)
                .hasMessage("Nova answered 504: Gateway Time-out");
        cloud.on("GET /image/v2/images", answer(500, ""));
        assertThat(cloud.refusal(Sort.BUSY, client -> client.create(blueprint(Map.of(), null))))
                .contains("Glance");
        assertThat(cloud.calls(CREATE)).hasSize(1);
    }

    @Test
    void userDataThatNovaRepeatsAreNotShown() {
        cloud.on(
                CREATE,
                answer(
                        400,
                        "{'badRequest': {'message': 'Invalid input for field/attribute user_data. Value: aGk=. aGk= is too long'}}"));
        assertThat(cloud.refusal(Sort.INVALID, client -> client.create(blueprint(Map.of(), "hi"))))
                .contains("user_data")
                .doesNotContain("aGk=");
    }

    @Test
    void aServiceThatAsksForAPauseGetsIt() {
        cloud.on(LIST, answer(429, "Slow down.", "Retry-After", "60"));
        cloud.refusal(Sort.BUSY, Cloud::holdings);
        assertThat(cloud.refusal(Sort.BUSY, client -> client.create(blueprint(Map.of(), null))))
                .contains("Slow down.");
        assertThat(cloud.calls(CREATE)).isEmpty();
        cloud.ask(client -> client.release(ADDRESS));
        assertThat(cloud.calls("DELETE /network/v2.0/floatingips/f1")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"SHUTOFF, os-start", "PAUSED, unpause", "SUSPENDED, resume", "SHELVED_OFFLOADED, unshelve"})
    void aMachineIsBroughtBackTheWayItWent(String status, String action) {
        cloud.on("GET /compute/v2.1/servers/s1", ok("{'server': {'status': '" + status + "'}}"));
        cloud.on(ACT, answer(202, ""));
        cloud.ask(client -> client.start(MACHINE, blueprint(Map.of(), null)));
        assertThat(cloud.last(ACT).json()).isEqualTo(new JsonObject().putNull(action));
    }

    @Test
    void someHypervisorsKeepNoConsole() {
        cloud.on(ACT, ok("{'output': 'login:'}"), answer(501, ""));
        Function<Cloud, Future<Optional<String>>> console = client -> client.console(MACHINE, 5);
        assertThat(cloud.ask(console)).contains("login:");
        assertThat(cloud.ask(console)).isEmpty();
        assertThat(cloud.last(ACT).json()).isEqualTo(json("{'os-getConsoleOutput': {'length': 5}}"));
    }

    private JsonObject ordered() {
        return cloud.last(CREATE).json().getJsonObject("server");
    }

    private static String server(String id, String status, String more) {
        return "{'id': '%s', 'name': 'web', 'status': '%s', 'metadata': {'muster': '%s'}, %s}"
                .formatted(id, status, MARK.text(), more);
    }
}
