package dev.muster.provider.kubernetes.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecPluginTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    @Test
    void argumentsAndVariablesArriveAsTheyAreWritten() throws InterruptedException {
        Login login = run(LIMIT, """
                case $KUBERNETES_EXEC_INFO in *'"interactive":false'*) ;; *) exit 1 ;; esac
                printf '{"status": {"token": "%s+%s", "expirationTimestamp": "2030-01-01T01:00:00+01:00"}}' "$0" "$SECRET"
                """);
        assertThat(login.token().text()).isEqualTo("$HOME;*+hunter2");
        assertThat(login.expires()).isEqualTo(Instant.parse("2030-01-01T00:00:00Z"));
    }

    @Test
    void aSecretArgumentIsFilledInAndIsNoVariable() throws InterruptedException {
        var exec = new Credentials.Exec(
                "sh",
                List.of(
                        "-c",
                        "printf '{\"status\": {\"token\": \"%s+%s+%s\"}}' \"$0\" \"$1\" \"$SECRET_ARGUMENT_2\"",
                        "--secret=$(SECRET_ARGUMENT_2)",
                        "$(SECRET_ARGUMENT_9)"),
                Map.of("SECRET_ARGUMENT_2", new Confidential("$(x)")),
                "client.authentication.k8s.io/v1");
        Login base = Login.of(new Credentials.Kubernetes(null, null, false, null, null, null, exec));

        assertThat(new ExecPlugin(exec, base, ServerAddress.parse("127.0.0.1:6443"))
                        .run(LIMIT)
                        .token()
                        .text())
                .isEqualTo("--secret=$(x)+$(SECRET_ARGUMENT_9)+");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            echo hunter2                                            | printed no ExecCredential in JSON.
            echo '{"status": {}}'                                   | printed neither a token nor a certificate with its key.
            echo '{"status": {"token": "hunter2 b"}}'               | printed a token with characters that no token has.
            echo "bad password $SECRET" >&2; read answer; exit 4    | exited with code 4, and said: bad password (hidden).
            yes hunter2                                             | printed more than 1Mi.
            """)
    void aFailureSaysWhyAndShowsNoSecret(String script, String why) {
        assertThatThrownBy(() -> run(LIMIT, script))
                .isInstanceOf(Unusable.class)
                .hasMessage("Its credential program sh " + why);
    }

    @Test
    void aProgramThatHangsIsGivenUpOn() {
        assertThatThrownBy(() -> run(Duration.ofMillis(50), "exec sleep 600"))
                .hasMessageEndingWith("did not end within 50ms.");
    }

    private static Login run(Duration limit, String script) throws InterruptedException {
        var exec = new Credentials.Exec(
                "sh",
                List.of("-c", script, "$HOME;*"),
                Map.of("SECRET", new Confidential("hunter2")),
                "client.authentication.k8s.io/v1");
        Login base = Login.of(new Credentials.Kubernetes(null, null, false, null, null, null, exec));
        return new ExecPlugin(exec, base, ServerAddress.parse("127.0.0.1:6443")).run(limit);
    }
}
