package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import dev.muster.testing.Tunnel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps a server from starting is said in a line or two, and leaves nothing running. */
@Tag("backends")
class ServeIT {
    @TempDir
    Path data;

    @Test
    void aTakenPortIsNamedAndTheDatabaseIsStoppedAgain() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();

            assertThat(refusal("--http", address))
                    .startsWith("error: Cannot listen for HTTP at " + address)
                    .hasLineCount(1);
        }
        assertThat(data.resolve("postgres/data/PG_VERSION")).exists();
        assertThat(data.resolve("postgres/data/postmaster.pid")).doesNotExist();
    }

    @Test
    void aDatabaseThatDoesNotAnswerIsNamedWithoutItsPassword() throws IOException {
        try (var closed = new Tunnel()) {
            String place = "@" + closed.address() + "/fleet";

            assertThat(refusal("--http", "127.0.0.1:0", "--set", "database.url=postgresql://me:hunter2" + place))
                    .startsWith("error: Cannot connect to the database postgresql://me" + place)
                    .doesNotContain("hunter2")
                    .hasLineCount(1);
        }
    }

    @Test
    void aMisspeltSettingNamesTheNearestOne() {
        assertThat(refusal("--set", "collector.intervall=1s")).contains("did you mean collector.interval?");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void anInvalidFileToApplyStopsTheStart(@TempDir Path files) throws IOException {
        Files.writeString(
                files.resolve("web.yaml"), "{apiVersion: muster/v1, kind: Workload, metadata: {name: web}, spec: {}}");

        assertThat(refusal("--apply", files.toString())).contains("web.yaml", "spec.run");
        assertThat(data).isEmptyDirectory();
    }

    private String refusal(String... options) {
        var arguments = new ArrayList<>(List.of("serve", "--data", data.toString(), "--grpc", "127.0.0.1:0"));
        arguments.addAll(List.of(options));
        try (var server = MusterProcess.start(arguments.toArray(String[]::new))) {
            assertThat(server.awaitExit()).as(server.output()).isEqualTo(1);
            return server.output();
        }
    }
}
