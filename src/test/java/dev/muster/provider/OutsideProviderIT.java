package dev.muster.provider;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class OutsideProviderIT {
    private static final String CONFIG = "namespaces/default/providerconfigs/shared";
    private static final String FLEET = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: east}, spec: {provider: outside, address: one, providerConfig: shared}}
            ---
            {apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: shared}, spec: {custom: {secrets: {password: expired}}}}
            """;

    @Test
    void aProviderInAnotherJarGetsCredentialsThatCanChangeAndStayHidden(@TempDir Path temporary) throws Exception {
        Path data = temporary.resolve("data");
        try (var server = MusterProcess.start(
                Map.of("MUSTER_CLASSPATH", jar(temporary).toString(), "MUSTER_LOG", "DEBUG"),
                "serve",
                "--data",
                data.toString(),
                "--http",
                "127.0.0.1:0",
                "--grpc",
                "127.0.0.1:0",
                "--set",
                "collector.interval=100ms")) {
            Api api = server.api();
            api.apply(FLEET).ok();
            awaitState(api, "east", "Unavailable", "Wrong password");

            String reply = api.send(
                            "PATCH",
                            CONFIG,
                            "{\"spec\": {\"custom\": {\"secrets\": {\"password\": \"sesame\"}}}}",
                            "Content-Type",
                            "application/merge-patch+json",
                            "Idempotency-Key",
                            "k")
                    .body();
            awaitState(api, "east", "Ready", "");
            api.put(CONFIG, api.get(CONFIG).body()).ok();
            api.apply(FLEET.lines().findFirst().orElseThrow().replace("east", "again"))
                    .ok();
            awaitState(api, "again", "Unavailable", "same cluster as east");
            assertThat(reply + api.list("providerconfigs") + api.events() + server.output())
                    .contains("custom.secrets.password")
                    .doesNotContain("sesame");

            server.stop();
            try (Stream<Path> files = Files.walk(data.resolve("postgres/data"))) {
                assertThat(files.filter(Files::isRegularFile))
                        .allSatisfy(file -> assertThat(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1)
                                        .contains("sesame"))
                                .as("%s", file)
                                .isFalse());
            }

            Path key = data.resolve("encryption.key");
            String kept = Files.readString(key);
            Files.delete(key);
            assertThatThrownBy(server::restart).hasMessageContaining("encryption.key does not have it");
            server.restartWith("--without-key");
            awaitState(server.api(), "east", "Unavailable", "another key");
            assertThat(server.api().put(CONFIG, server.api().get(CONFIG).body()).status())
                    .isEqualTo(409);

            Files.writeString(key, kept + Files.readString(key));
            server.restart();
            awaitState(server.api(), "east", "Ready", "");
        }
    }

    private static void awaitState(Api api, String cluster, String phase, String reason) {
        eventually(() -> {
            JsonNode status =
                    api.get("namespaces/default/clusters/" + cluster).ok().get("status");
            assertThat(status.get("phase").asText()).isEqualTo(phase);
            assertThat(status.path("reason").asText()).contains(reason);
        });
    }

    private static Path jar(Path directory) throws IOException {
        Path jar = directory.resolve("outside.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Class<?> type : List.of(OutsideProvider.class, OutsideProvider.Calls.class)) {
                String file = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new ZipEntry(file));
                try (InputStream in = type.getResourceAsStream("/" + file)) {
                    in.transferTo(out);
                }
            }
            out.putNextEntry(new ZipEntry("META-INF/services/" + Provider.class.getName()));
            out.write(OutsideProvider.class.getName().getBytes(StandardCharsets.UTF_8));
        }
        return jar;
    }
}
