package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import dev.muster.service.store.Database;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One mark goes in by every way that a secret can take, well formed or not, and comes out nowhere. */
@Tag("backends")
class PlantedSecretIT {
    private static final String MARK = "zq7planted";
    private static final String KEY = "-----BEGIN PRIVATE KEY-----\\nzq7planted\\n-----END PRIVATE KEY-----\\n";
    private static final String CERTIFICATE = "-----BEGIN CERTIFICATE-----\\nAAAA\\n-----END CERTIFICATE-----\\n";
    private static final String SECRET = "apiVersion: muster/v1\nkind: Secret\nmetadata: {name: db}\n";
    private static final String CONFIG = "apiVersion: muster/v1\nkind: ProviderConfig\nmetadata: {name: odd}\n";
    private static final String CARTRIDGE = """
            {"type": "kiosk", "category": "framework", "host": "kiosk.example",
             "iaasProvider": [{"type": "kubernetes", "imageId": "kiosk:2", "identity": "zq7planted", "credential": "zq7planted"}],
             "property": [{"name": "keystore", "value": "zq7planted"}]}
            """;
    private static final List<String> PROVIDERS = List.of("kubernetes", "openstack", "vsphere", "aws");

    private final List<String> seen = new ArrayList<>();
    private final List<String> issued = new ArrayList<>();
    private Cli cli;
    private Api api;
    private String peer;

    @TempDir
    Path folder;

    @Test
    void itShowsInNoReplyLogEventAuditRecordBackupOrTable() throws IOException {
        Database owner = TestDatabase.create();
        TestDatabase.sql(
                owner,
                "create user planter password '%s'; alter database %s owner to planter".formatted(MARK, owner.name()));
        String url = "postgresql://planter:%s@%s/%s".formatted(MARK, owner.address(), owner.name());
        Path data = Files.createDirectory(folder.resolve("data"));
        Files.writeString(data.resolve("admin.token"), MARK + "-admin");
        try (var talkative = new TalkativePeer(MARK);
                var server = MusterProcess.start(
                        Map.of(
                                "MUSTER_LOG",
                                "TRACE",
                                "MUSTER_DATABASE_URL",
                                url,
                                "MUSTER_SCHEDULER_TOKEN",
                                MARK,
                                "MUSTER_COLLECTOR_TOKEN",
                                MARK),
                        "serve",
                        "--data",
                        data.toString(),
                        "--http",
                        "127.0.0.1:0",
                        "--grpc",
                        "127.0.0.1:0",
                        "--set",
                        Doors.WITH_BRIDGE,
                        "--set",
                        "collector.interval=200ms")) {
            peer = talkative.address();
            api = server.api();
            cli = new Cli(Map.of("MUSTER_DATA", data.toString(), "PASSWORD", MARK));
            plantDocuments();
            plantByJoining();
            plantSlips(new Doors(server));
            plantTokens(server);
            plantSettings(url);
            awaitRefusalsBy(talkative);
            note(cli.run("rotate-encryption-key")).ok();

            readEverything();
            note(cli.run("backup", folder.resolve("backup").toString())).ok();
            String backup = unpacked(Files.readAllBytes(folder.resolve("backup")));
            assertThat(backup).contains("audit_refusals", "putSecret", "SecretCreated");
            seen.add(backup);
            server.stop();
            seen.add(server.output());
            List<String> tables =
                    TestDatabase.sql(owner, "select tablename from pg_tables where schemaname = 'muster'");
            assertThat(tables).contains("secrets", "events", "receipts", "audit_changes");
            tables.forEach(table -> seen.addAll(TestDatabase.sql(owner, "select t::text from muster." + table + " t")));
        }
        issued.addAll(Files.readAllLines(data.resolve("encryption.key")));
        List<String> forms = Stream.concat(spellings(MARK), issued.stream()).toList();
        assertThat(seen.stream()
                        .flatMap(String::lines)
                        .filter(line -> forms.stream().anyMatch(line::contains))
                        .map(PlantedSecretIT::nearTheMark)
                        .distinct())
                .isEmpty();
    }

    private void plantDocuments() {
        note(api.put("namespaces/default/secrets/db", "{\"spec\": {\"data\": {\"password\": \"zq7planted\"}}}"))
                .ok();
        note(api.patch("namespaces/default/secrets/db", "{\"spec\": {\"data\": {\"user\": \"zq7planted\"}}}"))
                .ok();
        note(cli.run("secret other --from-env password=PASSWORD")).ok();
        String documents = String.join(
                        "\n---\n",
                        cluster("kubernetes", "token: zq7planted", "address: 'http://PEER'"),
                        cluster(
                                "openstack",
                                "authUrl: 'http://PEER/v3', username: u, password: zq7planted, projectId: p",
                                ""),
                        cluster("vsphere", "url: 'http://PEER/sdk', username: u, password: zq7planted", ""),
                        cluster(
                                "aws",
                                "region: eu-west-1, endpoint: 'http://PEER/aws', accessKeyId: A, secretAccessKey: zq7planted, sessionToken: zq7planted",
                                ""),
                        config("site", "proxy: {token: zq7planted}"),
                        config("custom", "custom: {secrets: {password: zq7planted}}"),
                        config(
                                "keyed",
                                "kubernetes: {clientCertificate: \"%s\", clientKey: \"%s\"}"
                                        .formatted(CERTIFICATE, KEY)),
                        config(
                                "application",
                                "openstack: {authUrl: 'http://PEER/v3', applicationCredentialId: a, applicationCredentialSecret: zq7planted}"),
                        "{uuid: made-1, config: {auth_url: 'http://PEER/v3', username: u, password: zq7planted}}",
                        "{uuid: made-2, config: {ip: 127.0.0.1, port: 1, username: u, password: zq7planted}}",
                        CARTRIDGE,
                        "{artifactRepositories: [{repoPassword: zq7planted}]}",
                        """
                {apiVersion: muster/v1, kind: Workload, metadata: {name: api}, spec: {replicas: 0, run: {container: {image: api},
                 env: [{name: PASSWORD, secret: {name: db, key: password}}], files: [{path: user, secret: {name: db, key: user}}]}}}""")
                .replace("PEER", peer);
        note(cli.feed(documents, "plan -f -"));
        note(api.send("POST", "apply", documents, "Content-Type", "application/yaml", "Idempotency-Key", MARK))
                .ok();
        note(cli.feed(documents.replace(MARK, MARK + "2"), "plan -o json -f -"));
    }

    private void plantByJoining() throws IOException {
        String kubeconfig = """
                clusters: [{name: c, cluster: {server: 'http://%s/%%s'}}]
                contexts: [{name: %%1$s, context: {cluster: c, user: u}}]
                users: [{name: u, user: {%%s}}]
                """.formatted(peer);
        String exec = """
                exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, env: [{name: PIN, value: zq7planted}],
                 args: [-c, 'echo "$@" $PIN >&2; exit 1', login, --client-secret=zq7planted, --password, zq7planted]}""";
        note(cli.feed(kubeconfig.formatted("by-token", "token: zq7planted"), "join --timeout 1ms --kubeconfig -"));
        note(cli.feed(kubeconfig.formatted("by-exec", exec), "join --timeout 1ms --kubeconfig -"));
        for (String slip : List.of(
                "token:zq7planted",
                "token: 'zq7planted",
                "password: zq7planted",
                "client-key: LS0tLSzq7planted",
                "token: a, token: zq7planted"))
            note(cli.feed(kubeconfig.formatted("slip", slip), "join --kubeconfig -"))
                    .failedWith(1);

        String clouds = "clouds: {lab: {auth: {auth_url: 'http://" + peer + "/v3', username: u, project_id: p, %s}}}";
        for (String password : List.of(
                "password: zq7planted", "password:zq7planted", "password: [zq7planted", "password: {zq7planted}"))
            note(cli.run(
                    "join --timeout 1ms --clouds",
                    Files.writeString(folder.resolve("clouds.yaml"), clouds.formatted(password))
                            .toString()));
        assertThat(api.list("clusters"))
                .map(cluster -> cluster.at("/metadata/name").asText())
                .contains("by-token", "by-exec", "lab");
    }

    /** Each slip in each sort of document that holds secrets, by each way in. */
    private void plantSlips(Doors doors) throws IOException {
        var documents = new ArrayList<String>();
        for (String slip : List.of(
                "KEY:@",
                "KEY=@",
                "KEY @",
                "KEY: a,@",
                "KEY: {@}",
                "KEY: [@]",
                "KEY: a: @",
                "KEY: *@",
                "KEY: !@ a",
                "KEY: &@ a, KEY: b",
                "KEY: \"@\\q\"",
                "KEY: '@",
                "KEY: @, KEY: @",
                "KEY: \"@\\0\"",
                "\"KEY:@\": a",
                "\"KEY\" \"@\"",
                "\"KEY\": @ @,,")) {
            for (String document : List.of(
                    SECRET + "spec: {data: {" + slip.replace("KEY", "password") + "}}",
                    SECRET.replace("Secret", "Secrt") + "spec: {data: {" + slip.replace("KEY", "password") + "}}",
                    CONFIG + "spec: {proxy: {" + slip.replace("KEY", "token") + "}}",
                    "{uuid: odd, config: {ip: 127.0.0.1, port: 1, username: u, " + slip.replace("KEY", "password")
                            + "}}",
                    "{type: odd, category: c, host: h, iaasProvider: [{type: kubernetes, imageId: a, "
                            + slip.replace("KEY", "credential") + "}]}")) documents.add(document.replace("@", MARK));
        }
        documents.addAll(List.of(
                "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: zq7planted}",
                "apiVersion: v1\nkind: Config\nusers: [{name: u, user: {token: zq7planted}}]",
                MARK,
                "password=" + MARK,
                KEY.replace("\\n", "\n"),
                CONFIG + "spec: {kubernetes: {token: a, certificateAuthority: \"" + CERTIFICATE + KEY + "\"}}",
                CONFIG + "spec: {kubernetes: {clientKey: \"" + KEY + "\", clientCertificate: \"" + KEY + CERTIFICATE
                        + "\"}}",
                CONFIG + "spec: {vsphere: {url: 'https://u:zq7planted@" + peer + "', username: u, password: p}}",
                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: odd}, spec: {provider: kubernetes, address: 'https://u:zq7planted@"
                        + peer + "'}}"));
        for (String document : documents) {
            note(api.apply(document));
            note(api.get("providerconfigs"));
            note(api.send("PUT", "namespaces/default/secrets/db", document, "Content-Type", "application/yaml"));
            note(api.patch("namespaces/default/providerconfigs/site", document));
            seen.add(doors.bridge(doors.server().token(), "apply", document));
        }
    }

    private void plantTokens(MusterProcess server) throws IOException {
        var stranger = new Api(server.url(), MARK);
        for (String path : List.of("clusters", "/metadata/v1/id/part", "/v0/workloads"))
            assertThat(note(stranger.get(path)).status()).isEqualTo(401);
        note(stranger.apply(SECRET + "spec: {data: {password: zq7planted}}"));
        note(api.get("clusters?token=" + MARK));
        note(api.send("GET", "clusters", null, "Authorization", "Basic " + MARK));
        note(cli.run("get clusters --token", MARK)).failedWith(1);
        note(cli.run("get clusters --server", "http://u:" + MARK + "@" + peer)).failedWith(2);
        var doors = new Doors(server);
        String token = api.send(
                        "POST",
                        "tokens",
                        "{\"metadata\": {\"name\": \"ci\"}, \"spec\": {\"role\": \"operator\", \"namespaces\": [\"default\"]}}",
                        "Content-Type",
                        "application/json",
                        "Idempotency-Key",
                        "once")
                .ok()
                .get("secret")
                .asText();
        issued.add(token);
        note(new Api(server.url(), token).apply(SECRET + "spec: {description: Rotated}"))
                .ok();
        assertThat(note(new Api(server.url(), token).get("tokens")).status()).isEqualTo(403);
        seen.add(doors.bridge(token, "listClusters", null));
        seen.add(doors.bridge(MARK, "listClusters", null));
        seen.add(doors.grpc(MARK, "muster.v1.Reports/ReportCluster", Empty.getDefaultInstance()));
    }

    private void plantSettings(String url) throws IOException {
        String backup = folder.resolve("early.backup").toString();
        note(cli.run("backup", backup)).ok();
        for (String setting : List.of(
                "database.url=" + url,
                "database.url=" + url.replace(MARK, MARK + "-wrong"),
                "database.url=" + url.replace(MARK, MARK + "%/"),
                "database.url=jdbc:postgresql://127.0.0.1/db?password=" + MARK,
                "databse.url=" + url,
                "database.url " + url,
                "scheduler.token=a " + MARK))
            assertThat(note(cli.run("restore", backup, "--set", setting)).status())
                    .isPositive();
        Path file = Files.writeString(
                folder.resolve("muster.yaml"), "database: {url:" + url + "}\nscheduler:\n  token: [" + MARK + "]\n");
        assertThat(note(cli.run("restore", backup, "--config", file.toString())).status())
                .isPositive();
    }

    private void awaitRefusalsBy(TalkativePeer talkative) {
        eventually(() -> {
            assertThat(talkative.echoed()).contains("/v3/auth/tokens", "/sdk", "/aws");
            for (String name : Stream.concat(PROVIDERS.stream(), Stream.of("by-token", "by-exec", "lab"))
                    .toList())
                assertThat(note(api.get("namespaces/default/clusters/" + name)).body())
                        .as(name)
                        .containsAnyOf("you sent", "and said");
        });
    }

    private void readEverything() {
        for (String list :
                List.of("secrets", "providerconfigs", "clusters", "components", "workloads", "tokens", "audit"))
            seen.add(api.list(list).toString());
        seen.add(api.events().toString());
        for (String path :
                List.of("summary", "namespaces/default/workloads/api/explain", "/metrics", "/v0/workloads", "/readyz"))
            note(api.get(path));
        for (String line : List.of(
                "get all -o yaml",
                "describe secret db",
                "describe pc by-exec",
                "describe cluster by-exec",
                "rollout history api",
                "audit --limit 5000")) note(cli.run(line)).ok();
    }

    private static String config(String name, String spec) {
        return "{apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: %s}, spec: {%s}}".formatted(name, spec);
    }

    private static String cluster(String provider, String login, String more) {
        return config(provider, provider + ": {" + login + "}")
                + "\n---\n{apiVersion: muster/v1, kind: Cluster, metadata: {name: %1$s}, spec: {provider: %1$s, providerConfig: %1$s, %2$s}}"
                        .formatted(provider, more);
    }

    /** Plain, in hexadecimal, and in base64 at each of the three offsets. */
    private static Stream<String> spellings(String text) {
        return Stream.concat(
                Stream.of(text, HexFormat.of().formatHex(text.getBytes(UTF_8))),
                Stream.of(0, 1, 2)
                        .map(skipped -> Base64.getEncoder()
                                .encodeToString(text.substring(skipped).getBytes(UTF_8))
                                .substring(0, 10)));
    }

    private static String nearTheMark(String line) {
        int at = Math.max(0, line.indexOf(MARK));
        return line.substring(Math.max(0, at - 100), Math.min(line.length(), at + 100)) + "\n";
    }

    /** The frames of a backup are compressed. */
    private static String unpacked(byte[] file) throws IOException {
        var text = new StringBuilder();
        ByteBuffer frames = ByteBuffer.wrap(file, 0, file.length - 32).position("muster-backup 1\n".length());
        while (frames.hasRemaining()) {
            frames.get();
            byte[] packed = new byte[frames.getInt()];
            frames.get(packed);
            text.append(new String(new InflaterInputStream(new ByteArrayInputStream(packed)).readAllBytes(), UTF_8));
        }
        return text.toString();
    }

    private Api.Answer note(Api.Answer answer) {
        assertThat(answer.status()).as(answer.body()).isLessThan(500);
        seen.add(answer.headers().map() + answer.body());
        return answer;
    }

    private Cli.Result note(Cli.Result result) {
        seen.add(result.out() + result.err());
        return result;
    }
}
