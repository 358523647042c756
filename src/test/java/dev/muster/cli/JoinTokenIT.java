package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rpc.pki.Identity;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agents that join with the command that `muster token create` prints. */
@Tag("backends")
class JoinTokenIT {
    private static final String JOINED = "Joined cluster rack";

    @TempDir
    Path folder;

    private final String database = "database.url=" + TestDatabase.url(TestDatabase.create());

    @Test
    void anAgentJoinsOnceRenewsRestartsWithoutATokenAndIsRevoked() throws Exception {
        try (var server = serve("tls.mode=always", "tls.lifetime=15s")) {
            String command = invite("host-1");
            String tokenless = command.replaceFirst(" --token .*", "");
            assertThat(cli().run("ca --digest").ok()).contains(command.substring(command.lastIndexOf('.') + 1));
            assertThat(cli().run("ca").ok()).isEqualTo(Files.readString(folder.resolve("server/ca.crt")));

            try (var misled = agent(command.replaceFirst("[0-9a-f]{64}$", "0".repeat(64)), "misled");
                    var stray = agent(command.replace("--cluster rack", "--cluster other"), "stray")) {
                misled.awaitLine("which is not trusted");
                stray.awaitLine("--cluster rack");
            }
            try (var agent = agent(command, "one")) {
                agent.awaitLine(JOINED);
                X509Certificate first = certificate("one");
                assertThat(Files.getPosixFilePermissions(folder.resolve("one/agent.pem")))
                        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
                try (var second = agent(command, "two")) {
                    assertThat(second.awaitExit()).isEqualTo(1);
                    assertThat(second.output()).contains("already been used");
                }
                eventually(() ->
                        assertThat(Instant.now()).isAfter(first.getNotAfter().toInstant()));
                assertThat(certificate("one").getPublicKey()).isNotEqualTo(first.getPublicKey());
                assertThat(agent.output()).doesNotContain("No link");
            }
            try (var agent = agent(tokenless, "one")) {
                agent.awaitLine(JOINED);
                cli().run("token revoke host-1").ok();
                assertThat(agent.awaitLine("refused this agent's certificate")).contains("revoked");
            }
            assertThat(cli().run("audit --operation muster.v1.Certificates/Certify")
                            .ok())
                    .containsPattern("host-1 .* token/host-1 +Refused: Invalid")
                    .containsOnlyOnce("Changed")
                    .containsPattern("host-1 .* token/host-1 +Changed")
                    .contains("Refused: Unauthenticated");
            try (var agent = agent(invite("host-1-again"), "one")) {
                agent.awaitLine(JOINED);
            }
            try (var ordinary = agent(tokenless + " --token " + server.token(), "three")) {
                ordinary.awaitLine(JOINED);
                ordinary.awaitLine(cli().run("ca --digest").ok().strip());
            }
        }
    }

    @Test
    void anAgentThatJoinedAPlainPortGoesOverToTlsWithIt() throws Exception {
        MusterProcess plain = serve();
        try (plain;
                var agent = agent(invite("host-1"), "one")) {
            agent.awaitLine(JOINED);
            assertThat(certificate("one").getSubjectX500Principal().getName()).startsWith("CN=host-1/");
            agent.restart();
            agent.awaitLine(JOINED);
            plain.stop();

            try (var secure = MusterProcess.start(
                    "serve",
                    "--tls",
                    "--data",
                    folder.resolve("server").toString(),
                    "--http",
                    "127.0.0.1:0",
                    "--grpc",
                    plain.grpc().toString(),
                    "--set",
                    database)) {
                secure.awaitLine("Node one joined cluster");
                eventually(() -> assertThat(folder.resolve("one/server.pin"))
                        .hasContent(cli().run("ca --digest").ok().strip()));
            }
        }
    }

    private MusterProcess serve(String... settings) {
        var server = MusterProcess.serve(
                folder.resolve("server"),
                Stream.concat(Stream.of(database), Stream.of(settings)).toArray(String[]::new));
        cli().feed(
                        "{apiVersion: muster/v1, kind: Cluster, metadata: {name: rack}, spec: {provider: nodes}}",
                        "apply -f -")
                .ok();
        return server;
    }

    private Cli cli() {
        return new Cli(Map.of("MUSTER_DATA", folder.resolve("server").toString()));
    }

    /** Gives the command's arguments. */
    private String invite(String name) {
        Cli.Result made = cli().run("token create " + name + " --role join --cluster rack");
        String command = made.err().lines().findFirst().orElseThrow().replace("Join the host with: muster ", "");
        assertThat(command).endsWith(" --token " + made.ok().strip());
        return command;
    }

    private MusterProcess agent(String command, String name) {
        return MusterProcess.start(Stream.concat(
                        Stream.of(command.split(" ")),
                        Stream.of(
                                "--container-engine=none",
                                "--name",
                                name,
                                "--data",
                                folder.resolve(name).toString()))
                .toArray(String[]::new));
    }

    private X509Certificate certificate(String agent) throws Exception {
        return Identity.chainOf(Files.readString(folder.resolve(agent).resolve("agent.pem")))
                .get(0);
    }
}
