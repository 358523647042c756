package dev.muster.format;

import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Secrets and files are read exactly or refused, and no error repeats a secret. */
class SecretTextTest {
    private static final String SECRET = "apiVersion: muster/v1\nkind: Secret\nmetadata: {name: db}\n";
    private static final String CONFIG = "apiVersion: muster/v1\nkind: ProviderConfig\nmetadata: {name: site}\n";

    @Test
    void noSlipPutsAValueIntoAnError() {
        Stream<String> secrets = Stream.of(
                        "spec: {data: {password:hunter2}}",
                        "spec: {data: {password=hunter2}}",
                        "spec: {data: {password: a,hunter2}}",
                        "spec: {data: {password: {hunter2}}}",
                        "spec: {data: {password: [hunter2]}}",
                        "spec: {data: {password: a: hunter2}}",
                        "spec: {data: {password: *hunter2}}",
                        "spec: {data: {password: !hunter2}}",
                        "spec: {data: {password: \"hunter2\\q\"}}",
                        "spec: {data: {password: 'hunter2}}",
                        "spec: {data: {password=hunter2: b}}",
                        "spec: {data: hunter2}",
                        "spec: {password:hunter2}",
                        "spec: {dta: {password:hunter2}}",
                        "spec:\n  data:\n    password: |\n      a\n  hunter2\n",
                        "spec:\n  data:\n    password=hunter2\n",
                        "spec: {data: {password: “hunter2”}}",
                        "spec: {data: {password: a,hunter2,hunter2}}",
                        "hunter2:",
                        "data: {password: hunter2}")
                .map(SECRET::concat);
        Stream<String> configs = Stream.of(
                        "spec: {proxy: {token:hunter2}}",
                        "spec: {proxy: {token: hunter2 b}}",
                        "spec: {proxy: {token: a,hunter2}}",
                        "spec: {proxy: hunter2}",
                        "spec: {kubernetes: {clientKey: hunter2}}",
                        "spec: {kubernetes: {exec: {command: a, env: {KEY=hunter2}}}}",
                        "spec: {custom: {secrets: {key:hunter2}}}",
                        "spec: {proxy: {token=hunter2: a}}")
                .map(CONFIG::concat);

        assertThat(Stream.concat(secrets, configs))
                .allSatisfy(text -> assertThat(refusal(text)).contains("line").doesNotContain("hunter2"));
    }

    @Test
    void aKubernetesSecretIsToldWhereItsValuesBelong() {
        for (String body : List.of(
                "data: {password: YQ==}",
                "type: Opaque\nstringData: {password: a}",
                "spec: {stringData: {password: a}}"))
            assertThat(refusal(SECRET.replace("muster/v1", "v1") + body))
                    .contains("under spec.data as plain text, not in base64");
    }

    @Test
    void valuesStayTheTextThatWasWritten() {
        Map<String, String> meanings = Map.of(
                "007",
                "007",
                "1.10",
                "1.10",
                "no",
                "no",
                "'null'",
                "null",
                "''",
                "",
                "' a '",
                " a ",
                "\"“a”\"",
                "“a”",
                "|\n      “a”\n      b:\u00a0c\t\n      ```\n",
                "“a”\nb:\u00a0c\t\n```\n",
                "\"a\\r\\n\"",
                "a\r\n");
        meanings.forEach((written, meant) -> assertThat(value(SECRET + "spec:\n  data:\n    key: " + written))
                .isEqualTo(meant));
        assertThat(
                        value(
                                "{\"apiVersion\": \"muster/v1\", \"kind\": \"Secret\", \"metadata\": {\"name\": \"db\"}, \"spec\": {\"data\": {\"key\": '“a”\u00a0b'}}}"))
                .isEqualTo("“a”\u00a0b");
    }

    @Test
    void curlyQuotesAroundAFileAreNotGuessedAt() {
        assertThat(
                        refusal(
                                "{apiVersion: muster/v1, kind: Workload, metadata: {name: a}, spec: {run: {vm: {image: “a”}, files: [{path: a, content: “b”}]}}}"))
                .contains("spec.run.files[0].content is in curly quotes")
                .doesNotContain("image");
    }

    @Test
    void aKeyThatComesWithACertificateIsDropped() {
        String certificate = "-----BEGIN CERTIFICATE-----\\nabc\\n-----END CERTIFICATE-----\\n";
        String both = certificate + "-----BEGIN PRIVATE KEY-----\\nhunter2\\n-----END PRIVATE KEY-----\\n";
        for (String document : List.of(
                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: a}, spec: {provider: proxy, proxy: {certificate: \"%s\"}}}",
                CONFIG + "spec: {kubernetes: {certificateAuthority: \"%s\"}}"))
            assertThat(Json.show(resource(document.formatted(both))))
                    .contains('"' + certificate + '"')
                    .doesNotContain("hunter2");
    }

    private static String value(String text) {
        return ((Secret) resource(text)).spec().data().get("key").text();
    }

    private static String refusal(String text) {
        return read(text).fold(documents -> "It was taken.", Json::show);
    }
}
