package dev.muster.provider.openstack;

import static dev.muster.provider.openstack.ScriptedCloud.LOGIN;
import static dev.muster.provider.openstack.ScriptedCloud.SIGN_IN;
import static dev.muster.provider.openstack.ScriptedCloud.answer;
import static dev.muster.provider.openstack.ScriptedCloud.json;
import static dev.muster.provider.openstack.ScriptedCloud.ok;
import static dev.muster.provider.openstack.ScriptedCloud.token;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Holdings;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault.Sort;
import dev.muster.rpc.pki.CertifiedKey;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignInTest {
    private static final String LIST = "GET /compute/v2.1/servers/detail";

    @AutoClose
    private final ScriptedCloud cloud = new ScriptedCloud();

    @Test
    void oneTokenServesAllCallsWhateverKeystonesClockSays() {
        cloud.connect(LOGIN + ", 'userDomainName': 'Staff'", "");
        cloud.ask(client -> Future.all(client.stock(), client.holdings()));
        cloud.ask(Cloud::holdings);
        assertThat(cloud.calls(SIGN_IN)).hasSize(1);
        assertThat(cloud.last(SIGN_IN).json()).isEqualTo(json("""
                {'auth': {'identity': {'methods': ['password'], 'password': {'user': {'name': 'ops', 'domain': {'name': 'Staff'}, 'password': 'hunter2'}}},
                 'scope': {'project': {'name': 'shop', 'domain': {'name': 'Staff'}}}}}"""));
    }

    @Test
    void aTokenAtItsEndIsRenewedBeforeItIsRefused() {
        cloud.on(SIGN_IN, token("short", 0, cloud.catalog("One")), token("long", 60, cloud.catalog("One")));
        cloud.ask(Cloud::holdings);
        cloud.ask(Cloud::holdings);
        assertThat(tokensSent()).containsExactly("short", "long");
    }

    @Test
    void aRefusedTokenIsRenewedOnce() {
        cloud.on(SIGN_IN, token("revoked", 60, cloud.catalog("One")), token("second", 60, cloud.catalog("One")));
        cloud.on(LIST, answer(401, ""), ok("{'servers': []}"), answer(401, "{'error': {'message': 'Who?'}}"));
        assertThat(cloud.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
        assertThat(tokensSent()).containsExactly("revoked", "second");
        assertThat(cloud.refusal(Sort.DENIED, Cloud::holdings)).isEqualTo("Nova answered 401: Who?");
        assertThat(tokensSent()).hasSize(4);
    }

    @Test
    void theClustersProjectGoesBeforeThatOfTheCredentials() {
        cloud.connect(LOGIN + ", 'projectId': 'p0'", "'projectId': 'p1'");
        cloud.ask(Cloud::holdings);
        assertThat(cloud.last(SIGN_IN).json().getJsonObject("auth").getJsonObject("scope"))
                .isEqualTo(json("{'project': {'id': 'p1'}}"));
    }

    @Test
    void withoutAProjectOnlyTheDefaultOrTheOnlyOneWillDo() {
        cloud.connect("'userId': 'u1', 'password': 'hunter2'", "");
        cloud.on(SIGN_IN, answer(201, "{'token': {}}", "X-Subject-Token", "unscoped"));
        cloud.on(
                "GET /identity/v3/auth/projects",
                ok(
                        "{'projects': [{'id': 'p1', 'name': 'shop'}, {'id': 'p2', 'name': 'lab'}, {'name': 'old', 'enabled': false}]}"),
                ok("{'projects': []}"));
        assertThat(cloud.refusal(Sort.DENIED, Cloud::stock)).endsWith("one of: shop, lab.");
        assertThat(cloud.refusal(Sort.DENIED, Cloud::stock)).contains("no project");
        cloud.on(SIGN_IN, token("default", 60, cloud.catalog("One")));
        assertThat(cloud.ask(Cloud::stock).identity()).isEqualTo("openstack/One/p1");
    }

    @Test
    void anApplicationCredentialIsBoundToItsProject() {
        cloud.connect(
                "'username': 'ops', 'applicationCredentialName': 'muster', 'applicationCredentialSecret': 'hunter2'",
                "'projectId': 'p2'");
        assertThat(cloud.refusal(Sort.DENIED, Cloud::stock)).contains("is for project p1, not p2");
        assertThat(cloud.last(SIGN_IN).json()).isEqualTo(json("""
                {'auth': {'identity': {'methods': ['application_credential'],
                 'application_credential': {'name': 'muster', 'user': {'name': 'ops', 'domain': {'id': 'default'}}, 'secret': 'hunter2'}}}}"""));
    }

    @Test
    void theRegionAndTheInterfacePickTheEndpoints() {
        cloud.on(
                SIGN_IN,
                token(
                        "first",
                        60,
                        cloud.service("compute", "One", "public", "/elsewhere"),
                        cloud.catalog("Two"),
                        cloud.service("compute", "Two", "internal", "/inner")));
        assertThat(cloud.refusal(Sort.INVALID, Cloud::stock)).contains("several regions", "One, Two");
        cloud.connect(LOGIN + ", 'region': 'Three'", "");
        assertThat(cloud.refusal(Sort.INVALID, Cloud::stock)).contains("no Nova in region Three");
        cloud.connect(LOGIN + ", 'region': 'Two'", "");
        assertThat(cloud.ask(Cloud::stock).identity()).isEqualTo("openstack/Two/p1");
        cloud.connect(LOGIN + ", 'endpointInterface': 'internal'", "");
        cloud.on("POST /inner/v2.1/servers/s1/action", ok("{'output': 'inside'}"));
        Optional<String> console = cloud.ask(client -> client.console(ScriptedCloud.MACHINE, 1));
        assertThat(console).contains("inside");
        assertThat(cloud.refusal(Sort.INVALID, client -> client.check("debian", false)))
                .contains("no Glance in region Two");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            400 | {'error': {'message': 'hunter2 is too short'}} | DENIED  | malformed
            401 | {'error': {'message': 'The account is locked.'}} | DENIED  | The account is locked.
            404 | <html><h1>Not Found</h1></html>                | DENIED  | Not Found Check authUrl.
            302 | moved                                          | INVALID | follows no redirect
            200 | <html>Welcome</html>                           | BUSY    | leads to OpenStack
            500 | {'error': {'message': 'No database.'}}         | BUSY    | Keystone answered 500: No database.
            """)
    void aFailedSignInIsExplainedAndHasChangedNothing(int status, String body, Sort sort, String expected) {
        cloud.on(SIGN_IN, answer(status, body));
        assertThat(cloud.refusal(sort, client -> client.delete(ScriptedCloud.MACHINE)))
                .contains(expected)
                .doesNotContain("hunter2");
    }

    @Test
    void aPrivateAuthorityIsTrustedOnlyIfItIsGiven() {
        var keys = CertifiedKey.server("localhost", Duration.ofDays(1));
        try (var secure = new ScriptedCloud(keys)) {
            assertThat(secure.refusal(Sort.DENIED, Cloud::holdings)).contains("not trusted", "certificateAuthority");
            assertThat(secure.calls(SIGN_IN)).isEmpty();
            secure.connect(
                    LOGIN
                            + ", 'certificateAuthority': '%s'"
                                    .formatted(keys.certificate().replace("\n", "\\n")),
                    "");
            assertThat(secure.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
            secure.connect(LOGIN + ", 'insecureSkipTlsVerify': true", "");
            assertThat(secure.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
        }
    }

    private List<String> tokensSent() {
        return cloud.calls(LIST).stream()
                .map(call -> call.headers().get("X-Auth-Token"))
                .toList();
    }
}
