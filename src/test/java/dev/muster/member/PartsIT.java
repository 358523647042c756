package dev.muster.member;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.rpc.pki.SharedKey;
import dev.muster.testing.Api;
import dev.muster.testing.Eventually;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClientOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The set-up in conf/, on free ports, with the parts divided between the members. */
@Tag("backends")
class PartsIT {
    private final List<String> shared = new ArrayList<>(List.of(
            "serve",
            "--clustered",
            "--config",
            "conf/clustered.yaml",
            "--http",
            "127.0.0.1:0",
            "--grpc",
            "127.0.0.1:0"));

    @TempDir
    Path folder;

    @Test
    void membersThatEachRunSomePartsMakeOneControlPlane() throws Exception {
        shared.addAll(List.of("--set", "database.url=" + TestDatabase.url(TestDatabase.create())));
        int port = freePorts(6);
        shared.addAll(List.of(
                "--set",
                "members.all.a=127.0.0.1:" + port,
                "--set",
                "members.all.b=127.0.0.1:" + (port + 2),
                "--set",
                "members.all.c=127.0.0.1:" + (port + 4)));
        try (var a = member("a", "controller")) {
            a.awaitLine("This member has no REST API.");
            assertHearsNoStranger(port + 1);
            try (var stranger = member("b", "rest")) {
                assertThat(stranger.awaitExit()).isEqualTo(1);
                assertThat(stranger.output()).contains("Member a has another admin.token or encryption.key. Copy both");
            }
            for (String name : List.of("b", "c")) {
                for (String file : List.of("admin.token", "encryption.key"))
                    Files.copy(
                            folder.resolve("a").resolve(file),
                            Files.createDirectories(folder.resolve(name)).resolve(file),
                            StandardCopyOption.REPLACE_EXISTING);
            }
            try (var b = member("b", "rest,grpc,scheduler");
                    var c = member("c", "collector,dispatcher");
                    var agent = MusterProcess.start(
                            "agent",
                            "--container-engine=none",
                            "--join",
                            "127.0.0.1:1," + b.grpc(),
                            "--token",
                            b.token(),
                            "--cluster",
                            "rack",
                            "--data",
                            folder.resolve("agent").toString())) {
                c.awaitLine("Muster is ready.");
                runsAJobWithASecret(b.api(), agent);
                followsTokensThatAnotherMemberStores(b);
                assertThat(b.api().get("/metrics").body())
                        .contains(
                                "muster_controller_active{member=\"a\"} 1",
                                "muster_placement_instances_total{member=\"a\"} 1",
                                "muster_commit_seconds_count{member=\"a\"}",
                                "muster_polled_clusters{member=\"c\"} 1",
                                "muster_part_up{member=\"c\",part=\"c.dispatcher-1\"} 1")
                        .doesNotContain("\nmuster_controller_active ", "member=\"b\"");
                try (var members = MusterProcess.start(
                        "members", "--data", folder.resolve("b").toString())) {
                    assertThat(members.awaitExit()).isZero();
                    assertThat(members.output())
                            .containsPattern(
                                    "a +Active .* b,c +controller\nb +Worker .* a,c +rest,grpc,scheduler\nc +Worker .* a,b +grpc,collector,dispatcher");
                }
            }
        }
    }

    @Test
    void whatCannotBeAMemberIsToldWhy() {
        assertRefused(1, "--clustered needs an outside PostgreSQL", "--set", "members.self=a");
        shared.addAll(List.of("--set", "database.url=postgresql://muster@127.0.0.1:1/muster"));
        assertRefused(1, "members.self to this one's name");
        assertRefused(1, "must be one of the names in members.all: [a, b, c]", "--set", "members.self=d");
        assertRefused(1, "shares a port with another member", "--set", "members.all.b=127.0.0.1:5702");
        assertRefused(1, "Run `muster simulator`", "--set", "members.self=a", "--set", "providers.fake.enabled=true");
        assertRefused(2, "A member has no part \"site\"", "--parts", "rest,site");
    }

    /** The order goes from a to c, and on to the agent at b. The logs come back the same way. */
    private static void runsAJobWithASecret(Api api, MusterProcess agent) {
        api.apply("""
                {apiVersion: muster/v1, kind: Cluster, metadata: {name: rack}, spec: {provider: nodes}}
                ---
                {apiVersion: muster/v1, kind: Secret, metadata: {name: word}, spec: {data: {text: sesame}}}
                ---
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: say}
                spec:
                  placement: {whenFull: wait}
                  run:
                    process: {command: [sh, -c, 'echo open $WORD']}
                    env: [{name: WORD, secret: {name: word, key: text}}]
                    restart: never
                """).ok();
        agent.awaitLine("Joined");
        eventually(() -> assertThat(api.list("instances?phase=Succeeded")).hasSize(1));
        String instance = api.list("instances").get(0).at("/metadata/name").asText();
        assertThat(api.get("namespaces/default/instances/" + instance + "/logs").body())
                .isEqualTo("open sesame\n");
        assertThat(api.get("namespaces/default/clusters/rack")
                        .ok()
                        .at("/status/homeDispatcher")
                        .asText())
                .isEqualTo("c.dispatcher-1");
    }

    /** Member a commits them, and b has only its notices and the database to go by. */
    private static void followsTokensThatAnotherMemberStores(MusterProcess b) throws Exception {
        String secret = b.api()
                .send("POST", "tokens", "{metadata: {name: ci}, spec: {role: operator, namespaces: [shop]}}")
                .ok()
                .get("secret")
                .asText();
        var ci = new Api(b.url(), secret);
        ci.put("namespaces/shop/secrets/own", "{spec: {data: {a: b}}}").ok();
        assertThat(ci.apply("{apiVersion: muster/v1, kind: Secret, metadata: {name: foreign}}")
                        .status())
                .isEqualTo(403);
        var request = HttpRequest.newBuilder(URI.create(b.url() + "/api/v1/events/stream"))
                .header("Authorization", "Bearer " + secret)
                .build();
        try (InputStream stream = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofInputStream())
                .body()) {
            b.api().post("tokens/ci/revoke", "").ok();
            assertThatThrownBy(stream::readAllBytes).isInstanceOf(IOException.class);
        }
        assertThat(ci.get("whoami").body()).contains("Token ci was revoked");
    }

    /** The stranger trusts the member, so only the member can be the one that refuses. */
    private static void assertHearsNoStranger(int busPort) throws Exception {
        Vertx vertx = Vertx.vertx();
        try {
            var tls = new NetClientOptions()
                    .setSsl(true)
                    .setTrustAll(true)
                    .setHostnameVerificationAlgorithm("")
                    .setKeyCertOptions(SharedKey.of(new byte[32]));
            Future<Void> closed = vertx.createNetClient(tls)
                    .connect(busPort, "127.0.0.1")
                    .compose(
                            socket -> Future.future(end ->
                                    socket.exceptionHandler(refused -> {}).closeHandler(end::complete)),
                            refused -> Future.succeededFuture());
            assertThatCode(() -> Eventually.await(closed)).doesNotThrowAnyException();
        } finally {
            Eventually.await(vertx.close());
        }
    }

    private void assertRefused(int status, String why, String... more) {
        try (var member = start(Stream.concat(Stream.of("--data", folder.toString()), Stream.of(more)))) {
            assertThat(member.awaitExit()).as(member.output()).isEqualTo(status);
            assertThat(member.output()).contains(why);
        }
    }

    private MusterProcess member(String name, String parts) {
        return start(Stream.of(
                "--set", "members.self=" + name, "--data", folder.resolve(name).toString(), "--parts", parts));
    }

    private MusterProcess start(Stream<String> more) {
        return MusterProcess.start(Stream.concat(shared.stream(), more).toArray(String[]::new));
    }

    /** The first of so many in a row, below those that the kernel hands out by itself. */
    static int freePorts(int count) {
        return IntStream.iterate(21_000, first -> first + count)
                .filter(first -> IntStream.range(first, first + count).allMatch(PartsIT::isFree))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
