package dev.muster.cli.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudsFileTest {
    private static final String CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    private static final String SEVERAL = """
            clouds:
              My_Lab:
                auth: &lab
                  auth_url: https://127.0.0.1:5000/v3
                  username: ops
                  password: old
                  project_name: 007
                  domain_name: Staff
                region_name: One
                interface: internal
                cacert: keys/ca.pem
                identity_api_version: 3
              mylab:
                auth_type: v3applicationcredential
                auth: {<<: *lab, application_credential_id: abc, application_credential_secret: hunter2}
                verify: False
                regions:
                - North
                - {name: South, values: {endpoint_type: adminURL, auth: {auth_url: "https://127.0.0.1/{region_name}"}}}
            """;

    @TempDir
    Path folder;

    @Test
    void takesThePasswordFromSecureYamlAndReadsTheAuthorityIn() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("keys")).resolve("ca.pem"),
                CERTIFICATE + "-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----\n");
        Files.writeString(folder.resolve("secure.yaml"), "clouds: {My_Lab: {auth: {password: ' 1e3 '}}, other: {}}");
        CloudsFile read = read(SEVERAL, "My_Lab", null);
        assertThat(read).hasToString("My_Lab at https://127.0.0.1:5000/v3");
        assertThat(fields(read))
                .isEqualTo(Map.of(
                        "authUrl",
                        "https://127.0.0.1:5000/v3",
                        "username",
                        "ops",
                        "password",
                        " 1e3 ",
                        "projectName",
                        "007",
                        "userDomainName",
                        "Staff",
                        "projectDomainName",
                        "Staff",
                        "region",
                        "One",
                        "endpointInterface",
                        "internal",
                        "certificateAuthority",
                        CERTIFICATE));
        assertThat(read.warnings()).isEmpty();
    }

    @Test
    void anApplicationCredentialTakesNoPasswordOrProjectAndARegionBringsItsValues() throws IOException {
        CloudsFile read = read(SEVERAL, "mylab", "South");
        assertThat(fields(read))
                .isEqualTo(Map.of(
                        "authUrl",
                        "https://127.0.0.1/South",
                        "username",
                        "ops",
                        "userDomainName",
                        "Staff",
                        "applicationCredentialId",
                        "abc",
                        "applicationCredentialSecret",
                        "hunter2",
                        "region",
                        "South",
                        "endpointInterface",
                        "admin",
                        "insecureSkipTlsVerify",
                        "true"));
        assertThat(read.warnings()).singleElement().asString().contains("will not be checked");
    }

    @Test
    void theOnlyCloudAndRegionNeedNoNames() {
        String text =
                "clouds: {my lab: {auth_url: 'http://127.0.0.1', auth: {user_id: u, password: p}, regions: [One]}}";
        CloudsFile read = CloudsFile.read(Path.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)), null, null);
        assertThat(read.name()).isEqualTo("my-lab");
        assertThat(fields(read))
                .isEqualTo(Map.of("authUrl", "http://127.0.0.1", "userId", "u", "password", "p", "region", "One"));
    }

    @Test
    void aChoiceThatIsMissingIsListed() {
        assertThatThrownBy(() -> read(SEVERAL, null, null))
                .hasMessageContaining("several clouds. Its clouds are: My_Lab, mylab.");
        assertThatThrownBy(() -> read(SEVERAL, "lab", null)).hasMessageContaining("no cloud \"lab\"");
        assertThatThrownBy(() -> read(SEVERAL, "mylab", null)).hasMessageContaining("several regions: North, South.");
        assertThatThrownBy(() -> read("clusters: []", null, null)).hasMessageContaining("is no clouds.yaml");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOGIN, auth_type: v3oidcpassword              | the auth_type v3oidcpassword, which Muster does not support
            LOGIN, auth_type: v3applicationcredential     | has no application_credential_id
            LOGIN, application_credential_id: a           | has no application_credential_secret
            LOGIN, token: hunter2                         | has a token, which
            LOGIN, cert: me.pem                           | a client certificate
            LOGIN, compute_endpoint_override: x           | has compute_endpoint_override
            LOGIN, identity_api_version: 2.0              | version 2 of Keystone
            LOGIN, interface: private                     | not public, internal or admin
            LOGIN, verify: maybe                          | neither true nor false
            LOGIN, cacert: absent.pem                     | there is no such file
            LOGIN, cacert: clouds.yaml                    | holds no certificate
            LOGIN, regions: One                           | not a list
            LOGIN, oops: [hunter2                         | line 1
            profile: vendor, auth: {password: hunter2}    | a vendor
            auth: {username: a, password: hunter2}        | has no auth_url
            auth: {auth_url: u, username: a}              | has no password
            auth: {auth_url: u, password: hunter2}        | has no username
            """)
    void whatCannotBeUsedIsRefusedWithoutItsSecrets(String cloud, String expected) {
        String text = "clouds: {lab: {" + cloud.replace("LOGIN", "auth: {auth_url: u, username: a, password: hunter2}")
                + "}}";
        assertThatThrownBy(() -> read(text, null, null))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(expected)
                .hasMessageNotContainingAny("hunter2", "kubeconfig");
    }

    @Test
    void aBadValueIsNamedAtItsPlaceInTheFileThatHasIt() throws IOException {
        assertThatThrownBy(() -> read(SEVERAL.replace("internal", "inside"), "My_Lab", null))
                .hasMessageContaining("clouds.yaml:10:16: The cloud");
        Files.writeString(folder.resolve("secure.yaml"), "clouds: {My_Lab: {verify: maybe}}");
        assertThatThrownBy(() -> read(SEVERAL, "My_Lab", null)).hasMessageContaining("secure.yaml:1:27: The cloud");
        assertThatThrownBy(() -> read(SEVERAL.replace(": old", ": “hunter2”"), "My_Lab", null))
                .satisfies(failure -> assertThat(((Failure) failure).lines("").toString())
                        .contains("clouds.yaml:6:17", "curly quotes")
                        .doesNotContain("hunter2"));
    }

    @Test
    void aCloudOfTheSameNameIsAnotherIfItsPlaceDiffers() throws IOException {
        CloudsFile read = read(SEVERAL, "mylab", "North");
        assertThat(read.difference(Document.EMPTY, config("https://127.0.0.1:5000/", "North")))
                .isEmpty();
        assertThat(read.difference(Document.EMPTY, config("https://127.0.0.1:5000", "South")))
                .contains("the region South");
        assertThat(read.difference(Document.EMPTY, config("https://127.0.0.2", "North")))
                .contains("the authUrl https://127.0.0.2");
    }

    private static Document config(String url, String region) {
        return JoinOptions.set(
                JoinOptions.set(Document.EMPTY, url, "spec", "openstack", "authUrl"),
                region,
                "spec",
                "openstack",
                "region");
    }

    private CloudsFile read(String text, String cloud, String region) throws IOException {
        return CloudsFile.read(
                Files.writeString(folder.resolve("clouds.yaml"), text), InputStream.nullInputStream(), cloud, region);
    }

    private static Map<String, String> fields(CloudsFile read) {
        return read.credentials().fields().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().text()));
    }
}
