package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.service.store.Database;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secret values go in, and come out nowhere. Every value here has the mark in it. */
@Tag("backends")
class SecretsIT {
    private static final String MARK = "zq7hunter";
    private static final String KEY_FILE = "\ufeff-----BEGIN " + MARK + "\r\n---\r\n“é”\u00a0\\n\t \n\n";
    private static final String FILES = """
            {apiVersion: muster/v1, kind: Secret, metadata: {name: db}, spec: {data: {password: zq7hunter-1, user: zq7hunter-2}}}
            ---
            {apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: site}, spec: {proxy: {token: zq7hunter-3}}}
            ---
            {apiVersion: muster/v1, kind: Workload, metadata: {name: api},
             spec: {replicas: 0, run: {container: {image: api}, env: [{name: PASSWORD, secret: {name: db, key: password}}]}}}
            """;

    private final StringBuilder seen = new StringBuilder();

    @Test
    void valuesAreKeptEncryptedOverARestartAndShownNowhere(@TempDir Path temporary) throws IOException {
        Database database = TestDatabase.create();
        Path data = temporary.resolve("data");
        Path file = Files.writeString(temporary.resolve("key.pem"), KEY_FILE);
        try (var server = MusterProcess.serve(data, "database.url=" + TestDatabase.url(database))) {
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString(), "PASSWORD", MARK + "-4"));
            note(cli.feed(FILES, "apply -f - -o json")).ok();
            assertThat(note(cli.run("secret tls --from-file", "key=" + file)).ok())
                    .contains("secret/tls created");
            assertThat(note(cli.feed(FILES.replace("-1", "-5").replace("-3", "-6"), "plan -f -"))
                            .ok())
                    .contains("spec.data.password: (hidden)")
                    .doesNotContain("spec.data.user");
            assertThat(note(cli.run("secret db --from-env password=PASSWORD")).ok())
                    .contains("secret/db changed");
            assertThat(note(cli.run("get secrets")).ok()).containsPattern("db +Active +password,user");
            assertThat(note(cli.run("rollout history api")).ok()).contains("secretsRevision");
            assertThat(note(cli.run("secret db --remove password")).failedWith(1))
                    .contains("in use");
            assertThat(note(cli.run("delete secret db")).failedWith(1)).contains("in use");
            for (String mistake :
                    List.of("db --from-env password=", "db --from-file password=", "db --from-env ", "db password="))
                assertThat(note(cli.run("secret " + mistake + MARK)).status()).isPositive();
            note(cli.feed(FILES.replace(": zq7", ":zq7"), "apply -f -")).failedWith(1);
            for (String line :
                    List.of("describe secret db", "describe pc site", "get se,pc,wl -o yaml", "get events -o json"))
                note(cli.run(line)).ok();
            for (String route : List.of("/metrics", "/v0/workloads"))
                seen.append(server.api().get(route).body());
            server.stop();
            seen.append(server.output());

            server.restart();
            assertThat(note(cli.feed(FILES.replace("-1", "-4"), "plan --exit-code -f -"))
                            .ok())
                    .contains("Nothing would change.");
            Document exact = Document.EMPTY.with(
                    "spec", Document.EMPTY.with("data", Document.EMPTY.with("key", Document.of(KEY_FILE))));
            assertThat(server.api()
                            .put("namespaces/default/secrets/tls", exact.json())
                            .ok()
                            .at("/metadata/generation")
                            .asInt())
                    .isOne();
            assertThat(note(cli.run("secret db --remove user")).ok()).contains("changed");
            for (String table :
                    TestDatabase.sql(database, "select tablename from pg_tables where schemaname = 'muster'"))
                seen.append(TestDatabase.sql(database, "select t::text from " + table + " t"));
            assertThat(TestDatabase.sql(database, "select sealed from secrets"))
                    .hasSize(3)
                    .allSatisfy(stored -> assertThat(
                                    new String(Base64.getMimeDecoder().decode(stored), StandardCharsets.ISO_8859_1))
                            .doesNotContain(MARK));
            note(cli.run("delete secret tls")).ok();
            assertThat(TestDatabase.sql(database, "select name from secrets")).containsExactlyInAnyOrder("db", "site");
            assertThat(seen + server.output()).contains("SecretChanged").doesNotContain(MARK);
        }
    }

    private Cli.Result note(Cli.Result result) {
        seen.append(result.out()).append(result.err());
        return result;
    }
}
