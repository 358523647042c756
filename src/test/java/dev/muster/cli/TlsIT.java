package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.HostPort;
import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Outsider;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with TLS on every port, and those that call it. */
@Tag("backends")
class TlsIT {
    private static final String DIGEST = "Muster's certificate authority has the digest ";

    private static Path data;
    private static MusterProcess server;
    private static Cli local;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path directory) {
        data = directory;
        server = MusterProcess.serve(
                data,
                List.of("--tls", "--demo", "--set", "bridge.address=127.0.0.1:0", "--set", "collector.interval=300ms"));
        local = new Cli(Map.of("MUSTER_DATA", data.toString()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theLocalCommandLineNeedsNoOptionsAndTheServerReachesItself() {
        assertThat(server.url()).startsWith("https://127.0.0.1:");
        local.run("wait cluster local --for Ready").ok();
    }

    @Test
    void aRemoteCommandLineIsToldWhatToTrust() {
        var remote = new Cli(Map.of("MUSTER_DATA", folder.toString(), "MUSTER_TOKEN", server.token()));
        String list = "get clusters --server " + server.url();

        assertThat(remote.run(list).failedWith(1)).contains("is not trusted", server.awaitLine(DIGEST), "--ca");
        assertThat(remote.run(list, "--ca", "sha256:" + "0".repeat(64)).failedWith(1))
                .contains("is not trusted");
        assertThat(remote.run(list, "--ca", "absent.crt").failedWith(2)).contains("no such file");
        assertThat(remote.run(list.replace("https", "http")).failedWith(1)).contains("write https://");
        assertThat(remote.run(list, "--ca", data.resolve("ca.crt").toString()).ok())
                .contains("ams-1");
        assertThat(remote.run(list.replace("https://", ""), "--ca", server.awaitLine(DIGEST))
                        .ok())
                .contains("ams-1");
    }

    @Test
    void theBridgeAnswersAnOrdinaryClientThatChecksTheName() throws Exception {
        try (SSLSocket socket = connect(
                HostPort.parse(server.awaitLine("The event bus bridge is listening at ")), data.resolve("ca.crt"))) {
            byte[] ping = "{\"type\":\"ping\"}".getBytes(UTF_8);
            var out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(ping.length);
            out.write(ping);
            var in = new DataInputStream(socket.getInputStream());

            assertThat(new String(in.readNBytes(in.readInt()), UTF_8)).contains("pong");
            assertThat(socket.getSession().getCipherSuite()).contains("CHACHA20");
        }
    }

    @Test
    void anInstanceIsGivenWhatItNeedsToCallTheMetadataService() throws Exception {
        Path script = Files.writeString(folder.resolve("ask.py"), """
                import os, ssl, time, urllib.request as web
                env = os.environ
                url = "/".join(env["MUSTER_" + name] for name in ("METADATA_URL", "APPLICATION_ID", "ALIAS"))
                trust = ssl.create_default_context(cadata=env["MUSTER_METADATA_CA"])
                trust.verify_flags |= ssl.VERIFY_X509_STRICT
                answer = web.urlopen(web.Request(url, None, {"Authorization": "Bearer " + env["MUSTER_APPLICATION_KEY"]}), context=trust)
                open("%s", "wb").write(answer.read())
                time.sleep(600)
                """.formatted(folder.resolve("answer")));
        local.feed("""
                {apiVersion: muster/v1, kind: Component, metadata: {name: asker},
                 spec: {run: {process: {command: [python3, "%s"]}}}}
                ---
                {apiVersion: muster/v1, kind: Application, metadata: {name: curious}, spec: {components: [{component: asker, placement: {where: {cluster: [local]}}}]}}
                """.formatted(script), "apply -f -").ok();

        eventually(() -> assertThat(folder.resolve("answer")).content().contains("\"curious\""));
    }

    @Test
    void anOperatorsFilesAreShownAndRenewedAndTheAuthorityIsInTheDatabase() throws Exception {
        var acme = new Outsider();
        Path authority = acme.writeAuthority(folder);
        Identity first = acme.server("localhost", "RSA");
        Outsider.writeCertificate(first, folder);
        Outsider.writeKey(first, folder);
        var database = TestDatabase.create();
        Path home = folder.resolve("data");
        try (var own = MusterProcess.serve(
                home,
                "database.url=" + TestDatabase.url(database),
                "providers.fake.enabled=true",
                "tls.certificate=" + folder.resolve("tls.crt"),
                "tls.key=" + folder.resolve("tls.key"))) {
            var cli = new Cli(Map.of("MUSTER_DATA", home.toString()));
            var http = new HostPort("localhost", HostPort.parse(own.url()).port());
            cli.feed(
                            "{apiVersion: muster/v1, kind: Cluster, metadata: {name: a}, spec: {provider: fake}}",
                            "apply -f -")
                    .ok();
            cli.run("wait cluster a --for Ready").ok();
            assertThat(shown(http, authority)).isEqualTo(first.certificate());

            Identity second = acme.server("localhost", "EC");
            Outsider.writeCertificate(second, folder);
            Outsider.writeKey(second, folder);
            eventually(() -> assertThat(shown(http, authority)).isEqualTo(second.certificate()));
            eventually(() -> cli.run("get clusters").ok());
            cli.run("get clusters --server https://" + http, "--token", own.token(), "--ca", authority.toString())
                    .ok();

            String digest = own.awaitLine(DIGEST);
            Files.delete(home.resolve("ca.crt"));
            own.restart();
            assertThat(own.awaitLine(DIGEST)).isEqualTo(digest);
            assertThat(TestDatabase.sql(database, "select sealed from muster.authorities"))
                    .singleElement()
                    .asString()
                    .doesNotContain("KEY-----");
        }
    }

    @Test
    void partsThatRunAloneAreDialledAndDialOverTls() throws Exception {
        String token = "0123456789abcdef".repeat(2);
        String address;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        try (var scheduler = MusterProcess.start(
                "serve",
                "--parts",
                "scheduler",
                "--tls",
                "--grpc",
                "127.0.0.1:0",
                "--set",
                "scheduler.token=" + token)) {
            // The same token gives both parts the same authority.
            String digest = scheduler.awaitLine("--set tls.trust.scheduler=");
            try (var own = MusterProcess.serve(
                            folder,
                            "database.url=" + TestDatabase.url(TestDatabase.create()),
                            "tls.mode=always",
                            "providers.fake.enabled=true",
                            "scheduler.token=" + token,
                            "tls.trust.scheduler=" + digest,
                            "collector.address=" + address,
                            "collector.token=" + token,
                            "tls.trust.collector=" + digest);
                    var collector = MusterProcess.start(
                            "serve",
                            "--parts",
                            "collector",
                            "--tls",
                            "--grpc",
                            address,
                            "--set",
                            "collector.token=" + token,
                            "--set",
                            "controller.address=" + own.grpc(),
                            "--set",
                            "controller.token=" + own.token(),
                            "--set",
                            "tls.trust.server=" + folder.resolve("ca.crt"))) {
                collector.awaitLine("The collector is listening");
                var cli = new Cli(Map.of("MUSTER_DATA", folder.toString()));
                cli.feed("""
                        {apiVersion: muster/v1, kind: Scheduler, metadata: {name: west}, spec: {address: "%s"}}
                        ---
                        {apiVersion: muster/v1, kind: Cluster, metadata: {name: a}, spec: {provider: fake}}
                        """.formatted(scheduler.awaitLine("The scheduler is listening at ")), "apply -f -")
                        .ok();

                eventually(
                        () -> assertThat(cli.run("get cluster a -o json").json().text("status.phase"))
                                .isEqualTo("Ready"));
                eventually(() -> assertThat(
                                cli.run("get scheduler west -o json").json().text("status.phase"))
                        .isEqualTo("Ready"));
            }
        }
    }

    @Test
    void theSimulatorLeavesLoopbackOnlyWhenItIsTold() {
        assertThat(local.run("simulator --listen 0.0.0.0:0").failedWith(2)).contains("--no-tls");
    }

    private static Object shown(HostPort address, Path authority) throws Exception {
        try (SSLSocket socket = connect(address, authority)) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }

    /** With the JDK's own checks. */
    private static SSLSocket connect(HostPort address, Path authority) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry(
                "ca", Identity.chainOf(Files.readString(authority)).get(0));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        var socket = (SSLSocket) context.getSocketFactory().createSocket(address.host(), address.port());
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.setSoTimeout(30_000);
        return socket;
    }
}
