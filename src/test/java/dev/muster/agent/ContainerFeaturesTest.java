package dev.muster.agent;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.TestImage.podman;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.Progress;
import dev.muster.agent.process.ProcessId;
import dev.muster.agent.process.ProcessTree;
import dev.muster.model.InstancePhase;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Draft;
import dev.muster.testing.TestImage;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs, mounts and pull secrets under real podman. */
@Tag("backends")
class ContainerFeaturesTest {
    @TempDir
    Path data;

    @TempDir
    Path settings;

    private final String name = UUID.randomUUID().toString();
    private HostBench bench;

    @BeforeEach
    void open() throws IOException {
        var environment = new HashMap<>(System.getenv());
        environment.put(
                "CONTAINERS_REGISTRIES_CONF",
                Files.createFile(settings.resolve("registries.conf")).toString());
        bench = new HostBench(data, new ContainerOptions(List.of("podman"), true), environment);
    }

    @AfterEach
    void close() {
        bench.close();
        assertThat(podman("ps", "--all", "--quiet", "--filter=label=dev.muster.uid=" + name))
                .isEmpty();
    }

    @Test
    void aJobThatEndsWhileTheAgentIsAwayKeepsItsExitCode() throws IOException {
        startJobThatWaits();
        bench.shut();

        Files.writeString(data.resolve("volumes/installation-1/default/web-0/data/end"), "42");
        eventually(() ->
                assertThat(folder().progress().process().leader().isAlive()).isFalse());
        bench.open();

        assertThat(bench.seen(name, one -> one.phase() == InstancePhase.FAILED).exitCode())
                .isEqualTo(42);
        assertThat(bench.logs(name, 9)).isEqualTo("began\n");
    }

    @Test
    void afterARebootTheEnginesWordAloneIsNoSuccess() throws IOException {
        startJobThatWaits();
        bench.shut();
        Files.writeString(data.resolve("volumes/installation-1/default/web-0/data/end"), "0");
        Progress progress = folder().progress();
        ProcessId client = progress.process().leader();
        eventually(() -> assertThat(client.isAlive()).isFalse());

        Files.delete(folder().exitFile());
        folder().record(
                        progress.launched(
                                new ProcessTree.Root(new ProcessId(client.pid(), "an-earlier-boot", 1), "mark"),
                                Map.of()),
                        true);
        bench.open();

        assertThat(bench.seen(name, one -> one.phase().isFinal()))
                .matches(one -> one.phase() == InstancePhase.FAILED && one.exitCode() == null && one.hasRun());
    }

    @Test
    void anyUserOfTheContainerCanReadItsFilesAndMapAndWriteItsVolume() {
        bench.start(draft(TestImage.name())
                .script("exec sleep 600")
                .secretFile("/etc/app/key", "hush")
                .volume("web-0", "/var/data")
                .build());
        bench.seen(name, Sighting::ready);

        assertThat(podman(
                        "exec",
                        "--user=1234",
                        "muster-" + name + "-" + name,
                        "sh",
                        "-c",
                        "cat /etc/app/key $MUSTER_NETWORK_MAP && touch $VOLUME_DATA/mine"))
                .isEqualTo("hush{\"endpoints\":[],\"truncated\":false}\n");
        eventually(() -> assertThat(bench.stop(name).phase()).isEqualTo(InstancePhase.STOPPED));
        assertThat(HostBench.filesWith("hush", data)).isEmpty();
        assertThat(data.resolve("volumes/installation-1/default/web-0/data/mine"))
                .exists();
    }

    @Test
    void aPullSecretIsShownToItsRegistryAndAJobWhoseImageIsMissingIsTurnedAway() throws IOException {
        var shown = new CopyOnWriteArrayList<String>();
        HttpServer registry = await(bench.vertx()
                .createHttpServer()
                .requestHandler(request -> {
                    String login = request.getHeader("authorization");
                    if (login != null) shown.add(login);
                    request.response()
                            .putHeader("WWW-Authenticate", "Basic realm=\"test\"")
                            .setStatusCode(login == null ? 401 : 404)
                            .end();
                })
                .listen(0, "127.0.0.1"));
        String address = "127.0.0.1:" + registry.actualPort();
        Files.writeString(
                settings.resolve("registries.conf"),
                "[[registry]]\nlocation = \"%s\"\ninsecure = true\n".formatted(address));

        bench.start(draft(address + "/private:1")
                .pullSecret("ada", "hush\n")
                .job(Run.Restart.NEVER, 0)
                .build());

        assertThat(bench.seen(name, one -> one.phase().isFinal()))
                .matches(one -> !one.hasRun() && one.message().contains("cannot be pulled"));
        String login = Base64.getEncoder().encodeToString("ada:hush".getBytes(StandardCharsets.UTF_8));
        assertThat(shown).containsOnly("Basic " + login);
        assertThat(HostBench.filesWith(login, data)).isEmpty();
    }

    private void startJobThatWaits() {
        bench.start(draft(TestImage.name())
                .script("echo began; until [ -s /data/end ]; do sleep 0.05; done; exit `cat /data/end`")
                .volume("web-0", "data")
                .job(Run.Restart.NEVER, 0)
                .build());
        bench.seen(name, Sighting::ready);
    }

    private Draft draft(String image) {
        return new Draft(Duties.berth(name), Duties.container(image, List.of(), List.of()));
    }

    private InstanceFolder folder() {
        return new InstanceFolder(data.resolve("instances/" + name));
    }
}
