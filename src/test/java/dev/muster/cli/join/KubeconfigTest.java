package dev.muster.cli.join;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.client.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeconfigTest {
    private static final String CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    private static final String KEY = "-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END EC PRIVATE KEY-----\n";
    private static final String SEVERAL =
            """
            apiVersion: v1
            kind: Config
            current-context: 007
            preferences: {}
            clusters:
            - name: local
              cluster: &local
                server: https://127.0.0.1:6443
                certificate-authority-data: %s
                extensions: [{name: info, extension: {provider: minikube}}]
            - name: arn:aws:eks:eu-west-1:1:cluster/prod
              cluster: {<<: *local, server: "https://127.0.0.1:7443", tls-server-name: prod}
            contexts:
            - {name: 007, context: {cluster: local, user: robot, namespace: theirs}}
            - {name: files, context: {cluster: local, user: files}}
            - {name: me@prod, context: {cluster: "arn:aws:eks:eu-west-1:1:cluster/prod", user: plugin}}
            users:
            - {name: robot, user: {token: 1e3}}
            - {name: files, user: {client-certificate: keys/both.pem, client-key: keys/both.pem, tokenFile: token}}
            - name: plugin
              user:
                exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./bin/login, args: [--ttl, 010, ""], env: [{name: Pin_Code, value: no}], interactiveMode: IfAvailable}
            """.formatted(Base64.getEncoder().encodeToString(CERTIFICATE.getBytes(UTF_8)));

    @TempDir
    Path folder;

    @Test
    void takesTheCurrentContextAndKeepsTextAsItIsWritten() throws IOException {
        Kubeconfig read = read(SEVERAL.getBytes(UTF_8), null);
        assertThat(read).hasToString("007 at https://127.0.0.1:6443");
        assertThat(read.credentials().fields()).containsOnlyKeys("certificateAuthority", "token");
        assertThat(read.credentials().text("certificateAuthority")).isEqualTo(CERTIFICATE);
        assertThat(read.credentials().text("token")).isEqualTo("1e3");
    }

    @Test
    void readsFilesFromTheKubeconfigsFolderAndKeepsTheKeyOutOfTheCertificate() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("keys")).resolve("both.pem"), CERTIFICATE + KEY);
        Files.writeString(folder.resolve("token"), "\ufeffabc\r\n");

        Kubeconfig read = read(SEVERAL.getBytes(UTF_8), "files");

        assertThat(read.credentials().text("clientCertificate")).isEqualTo(CERTIFICATE);
        assertThat(read.credentials().text("clientKey")).contains(KEY);
        assertThat(read.credentials().text("token")).isEqualTo("abc");
        assertThat(read.warnings()).singleElement().asString().contains("run `muster join` again");
    }

    @Test
    void readsAPlugin() throws IOException {
        Kubeconfig read = read(SEVERAL.getBytes(UTF_8), "me@prod");
        assertThat(read).hasToString("prod at https://127.0.0.1:7443");
        assertThat(read.credentials().text("certificateAuthority")).isEqualTo(CERTIFICATE);
        assertThat(read.credentials().text("tlsServerName")).isEqualTo("prod");
        assertThat(read.credentials().text("exec.command"))
                .isEqualTo(folder.resolve("bin/login").toString());
        assertThat(read.credentials().texts("exec.args")).containsExactly("--ttl", "010", "");
        assertThat(read.credentials().text("exec.env")).isEqualTo("{\"Pin_Code\":\"no\"}");
    }

    @Test
    void readsWhatPowerShellWritesAndJsonFromAPipe() throws IOException {
        assertThat(read(("\ufeff" + SEVERAL.replace("\n", "\r\n")).getBytes(UTF_16LE), null)
                        .credentials()
                        .json())
                .isEqualTo(read(SEVERAL.getBytes(UTF_8), null).credentials().json());

        String json = """
                {\t"clusters": [{"name": "c", "cluster": {"server": "127.0.0.1", "insecure-skip-tls-verify": true}}],
                \t"contexts": [{"name": "only", "context": {"cluster": "c", "user": "u"}}], "users": [{"name": "u", "user": {"token": "a\\/b"}}]}
                """;
        Kubeconfig read = Kubeconfig.read(Path.of("-"), new ByteArrayInputStream(json.getBytes(UTF_8)), null);
        assertThat(read.credentials().json()).isEqualTo("{\"insecureSkipTlsVerify\":true,\"token\":\"a/b\"}");
    }

    @Test
    void takesOffAFenceAndNamesFaultsThatCannotBeSeen() throws IOException {
        assertThat(read(("```yaml\n" + SEVERAL + "```\n").getBytes(UTF_8), null).name())
                .isEqualTo("007");
        assertThatThrownBy(() -> read(SEVERAL.replace("    server", "\tserver").getBytes(UTF_8), null))
                .hasMessageContainingAll("config:8:1", "a tab");
        assertThatThrownBy(() -> read(SEVERAL.replace("kind: ", "kind:\u00a0").getBytes(UTF_8), null))
                .hasMessageContaining("no-break space");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            current-context: 007 | current-context: ""           | has no current-context. Its contexts are: 007, files, me@prod.
            current-context: 007 | current-context: gone         | has no context "gone". Its contexts are: 007, files, me@prod.
            user: robot          | user: nobody                  | has no user "nobody"
            name: plugin         | name: robot                   | has 2 users named "robot"
            preferences: {}      | users: []                     | config:17:1: users is given twice
            preferences: {}      | ---                           | config:5:1: a second document starts here
            token: 1e3           | token: "hunter2               | the quote on line 22 is never closed
            token: 1e3           | token: REDACTED               | has its token blanked out
            token: 1e3           | token: Bearer hunter2         | has a token with spaces
            token: 1e3           | ``                            | has no token, tokenFile, client certificate or exec
            token: 1e3           | tokenFile: lost               | lost, which cannot be read: there is no such file
            token: 1e3           | client-key-data: hunter2!     | has a client-key-data that is not PEM text in base64
            token: 1e3           | client-key: LS0tLShunter2     | Data goes in client-key-data
            token: 1e3           | auth-provider: {name: oidc}   | has auth-provider, which Muster does not support
            token: 1e3           | token: a, as: admin           | has as, which Muster does not support
            token: 1e3           | exec: {command: login}        | has an exec whose apiVersion is not
            extensions:          | proxy-url:                    | has proxy-url, which Muster does not support
            extensions:          | insecure-skip-tls-verify: true # | has both a certificate-authority and insecure-skip-tls-verify
            """)
    void saysWhatIsWrongAndRepeatsNoSecret(String right, String wrong, String cause) {
        assertThatThrownBy(() -> read(SEVERAL.replace(right, wrong).getBytes(UTF_8), null))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    private Kubeconfig read(byte[] content, String context) throws IOException {
        return Kubeconfig.read(Files.write(folder.resolve("config"), content), InputStream.nullInputStream(), context);
    }
}
