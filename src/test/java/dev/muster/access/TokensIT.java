package dev.muster.access;

import static dev.muster.access.Guarded.document;
import static dev.muster.access.Guarded.refused;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.bus.TokenSecrets;
import dev.muster.cli.Cli;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.collector.CollectorHello;
import dev.muster.service.bridge.Client;
import dev.muster.testing.Api;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A token's life on a real server. */
@Tag("backends")
@Timeout(120)
class TokensIT {
    private static Guarded server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new Guarded(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theSecretIsShownOnceAndItsDigestNever() {
        String wanted = "{metadata: {name: once}, spec: {role: viewer, namespaces: [shop], expiresAfter: 1h}}";
        assertThat(server.admin.send("POST", "tokens?dryRun", wanted).ok().has("secret"))
                .isFalse();
        Api.Answer made = server.admin.send("POST", "tokens", wanted, "Idempotency-Key", "k");
        String secret = made.ok().get("secret").asText();
        assertThat(refused(server.admin.send("POST", "tokens", wanted, "Idempotency-Key", "k"), 409))
                .contains("cannot be shown again");

        JsonNode bearer = server.as(secret).get("whoami").ok();
        assertThat(bearer.toString()).startsWith("{\"name\":\"once\",\"role\":\"viewer\",\"namespaces\":[\"shop\"]");
        assertThat(bearer.get("expiresAt")).isEqualTo(made.json().at("/token/status/expiresAt"));
        assertThat(made.body()).doesNotContain(TokenSecrets.digest(secret));
        for (String shown : List.of(
                server.admin.get("tokens").body(),
                server.admin.get("tokens/once").body(),
                server.admin.events().toString(),
                server.process.output())) assertThat(shown).doesNotContain(secret, TokenSecrets.digest(secret));
        refused(server.as(TokenSecrets.digest(secret)).get("whoami"), 401);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            role: owner                                      | spec.role must be one of
            role: viewer                                     | spec.namespaces is required with the role viewer
            role: viewer, namespaces: [a, "*"]               | not both
            role: viewer, namespaces: [a/b]                  | spec.namespaces must be
            role: collector, namespaces: [a]                 | spec.namespaces cannot be used with the role collector
            role: join                                       | spec.cluster is required
            role: admin, namespaces: [a], cluster: rack      | spec.cluster cannot be used
            role: scheduler, expiresAfter: 0s                | spec.expiresAfter must be from a second
            """)
    void aTokenThatMakesNoSenseIsRefused(String spec, String cause) {
        assertThat(refused(server.admin.send("POST", "tokens", "{metadata: {name: odd}, spec: {" + spec + "}}"), 400))
                .contains(cause);
    }

    @Test
    void noWriteChangesAToken() {
        server.token("fixed", "role: viewer, namespaces: [shop]");
        String raised = document("Token", "", "fixed", "role: admin, namespaces: ['*']");
        assertThat(refused(server.admin.apply(raised), 400)).contains("neither applied nor changed");
        refused(server.admin.send("PUT", "tokens/fixed", raised), 405);
        refused(server.admin.patch("tokens/fixed", "{}"), 405);
        refused(server.admin.send("POST", "tokens", raised), 409);
    }

    @ParameterizedTest
    @CsvSource({"revoked, POST, /revoke", "deleted, DELETE, ''", "expired, GET, ''"})
    void everyOpenStreamEndsWithItsToken(String fate, String method, String verb) throws Exception {
        String secret = server.token(
                fate, "role: admin, namespaces: ['*']" + (fate.equals("expired") ? ", expiresAfter: 8s" : ""));
        var hello = FromAgent.newBuilder()
                .setHello(FromAgent.Hello.newBuilder()
                        .setNamespace("default")
                        .setCluster("rack")
                        .setNode(fate)
                        .setIncarnation("i"))
                .build();
        try (InputStream events = stream(secret, "events/stream?kind=Volume");
                InputStream endpoints = stream(secret, "namespaces/default/workloads/web/endpoints/stream");
                Client bridge = server.bridge(secret);
                GrpcCall agent = server.grpc(secret, "muster.v1.Agents/Join", hello);
                GrpcCall session = server.grpc(
                        secret,
                        "muster.v1.CollectorSession/Open",
                        CollectorHello.newBuilder().setIncarnation(fate).build());
                Client bystander =
                        server.bridge(server.token("beside-" + fate, "role: viewer, namespaces: [" + fate + "]"))) {
            Client.ok(bridge.register("muster.events", "kind", "Volume"));
            Client.ok(bystander.register("muster.events"));
            assertThat(List.of(agent, session)).allMatch(call -> call.status() == GrpcCall.OK && !call.isOver());

            server.admin.send(method, "tokens/" + fate + verb, null).ok();
            if (!fate.equals("expired")) refused(server.as(secret).get("whoami"), 401);

            assertThat(Client.refused(bridge.next(), "Unauthenticated").getString("detail"))
                    .contains("Token " + fate);
            assertThatThrownBy(events::readAllBytes).isInstanceOf(IOException.class);
            assertThatThrownBy(endpoints::readAllBytes).isInstanceOf(IOException.class);
            eventually(() -> assertThat(List.of(agent, session)).allMatch(GrpcCall::isOver));
            assertThat(server.process.awaitLine("Closed the gRPC connection")).isNotEmpty();
            refused(server.as(secret).get("whoami"), 401);
            server.admin
                    .apply(document("Secret", fate, "still", "data: {a: b}"))
                    .ok();
            assertThat(Client.ok(bystander.next()).getString("name")).isEqualTo("still");
        }
    }

    @Test
    void framesKeepTheirOrderWhileATokenIsLookedUp() throws IOException {
        try (Client bridge = server.bridge(server.process.token())) {
            JsonObject guess = bridge.frame("ping", "", null, "authorization", "Bearer " + TokenSecrets.fresh());
            Buffer frames = Buffer.buffer();
            for (JsonObject frame :
                    List.of(guess, bridge.frame("ping", "", null), guess, bridge.frame("ping", "", null)))
                frames.appendInt(frame.toBuffer().length()).appendBuffer(frame.toBuffer());
            bridge.write(frames.getBytes());
            for (String type : List.of("err", "pong", "err", "pong"))
                assertThat(bridge.next().getString("type")).isEqualTo(type);
        }
    }

    @Test
    void aNewTokenOfAnOldNameDoesNotReviveTheOldSecret() {
        String old = server.token("reused", "role: viewer, namespaces: [a]");
        server.as(old).get("whoami").ok();
        server.admin.delete("tokens/reused").ok();
        server.as(server.token("reused", "role: admin, namespaces: ['*']"))
                .get("tokens")
                .ok();
        refused(server.as(old).get("whoami"), 401);
    }

    @Test
    void tokensAndTheirRevocationsOutliveACrash() {
        String kept = server.token("kept", "role: collector");
        String ended = server.token("ended", "role: collector");
        server.as(server.token("self", "role: admin, namespaces: ['*']"))
                .post("tokens/ended/revoke", "")
                .ok();
        server.process.kill();
        server.process.restart();
        server.as(kept).get("clusters").ok();
        assertThat(refused(server.as(ended).get("clusters"), 401)).isEqualTo("Token ended was revoked.");
    }

    @Test
    void theCommandLineMakesListsAndRevokesThemAndWorksWithinOne() {
        Cli admin = cli(server.process.token());
        Cli.Result made = admin.run("token create ci --role Operator -n team,lab --expires-after 720h");
        assertThat(made.ok()).matches("mst_[\\w-]{43}\n");
        assertThat(made.err()).contains("token/ci created for team,lab");
        assertThat(admin.run("token list").ok()).containsPattern("ci +Active +operator +team,lab +20");
        assertThat(admin.run("describe token ci").ok()).contains("TokenCreated");
        assertThat(admin.run("-n team token create host --role join --cluster rack")
                        .err())
                .contains("cluster team/rack", "not registered yet");
        assertThat(admin.run("token create x --role join").failedWith(2)).contains("--cluster");
        assertThat(admin.run("token create x").failedWith(2)).contains("--role");

        server.cluster("provider", "shared", "sharedWith: [team]");
        String instance = server.workload("team", "web", "shared");
        Cli ci = cli(made.ok().strip());
        assertThat(ci.run("token whoami").ok()).containsPattern("ci +operator +team,lab +20");
        assertThat(ci.run("get all -A").ok()).contains("web").doesNotContain("provider ");
        for (String line : List.of(
                "describe workload web",
                "describe instance " + instance,
                "explain workload web",
                "scale web 2",
                "rollout history web",
                "get events"))
            assertThat(ci.run(line + " -n team").ok()).as(line).containsPattern("web|shared");
        assertThat(ci.run("token create root --role admin -A").failedWith(1)).contains("has the role operator");
        assertThat(ci.run("get workloads").failedWith(1)).contains("only for namespaces team, lab");

        assertThat(admin.run("token revoke ci").ok()).isEqualTo("token/ci revoked\n");
        assertThat(ci.run("get workloads -n team").failedWith(1)).contains("Token ci was revoked");
        admin.run("delete token ci").ok();
    }

    private static Cli cli(String secret) {
        return new Cli(Map.of("MUSTER_SERVER", server.process.url(), "MUSTER_TOKEN", secret));
    }

    private static InputStream stream(String secret, String path) throws IOException, InterruptedException {
        var response = server.open(secret, "GET", "/api/v1/" + path, null);
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }
}
