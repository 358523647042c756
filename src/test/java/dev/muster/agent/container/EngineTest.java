package dev.muster.agent.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is said to podman and docker, and what is made of their answers. */
class EngineTest {
    private static final Engine PODMAN = new Engine("/bin/podman", Engine.Dialect.PODMAN, "4.3.1", true, true);
    private static final Engine DOCKER = new Engine("/bin/docker", Engine.Dialect.DOCKER, "28.2.2", true, true);
    private static final Badge BADGE = new Badge("ours", new Ref("default", "web-0", "u1"));
    private static final Map<String, Long> CEILINGS = Map.of("nofile", 4096L);
    private static final Path FILE = Path.of("/data/variables");
    private static final ContainerVariables NONE = new ContainerVariables("", Map.of());

    @Test
    void dockerFindsALoginInAFolderUnderItsOwnNameForItsHub() throws IOException {
        ImageName image = ImageName.of("team/api");

        assertThat(DOCKER.pull(image, Path.of("/login/config.json"))).containsSubsequence("--config=/login", "pull");
        assertThat(new RegistryLogin(new Confidential("a"), new Confidential("b")).file(image))
                .isEqualTo("{\"auths\":{\"https://index.docker.io/v1/\":{\"auth\":\"YTpi\"}}}");
    }

    @Test
    void dockerCreatesWithLabelsLimitsAndPublishedPorts() {
        var blueprint = new Blueprint(
                List.of("--privileged", "-v"),
                List.of("two words"),
                new ContainerVariables("A=secret\n", Map.of("KEY", "secret\nlines")),
                Resources.of(1500, 64 * Bytes.MIB),
                false,
                List.of(new Blueprint.Publication(20_001, 80, false), new Blueprint.Publication(20_002, 81, true)),
                List.of());

        assertThat(String.join("|", DOCKER.create(BADGE, "sha256:1", blueprint, FILE, CEILINGS)))
                .isEqualTo("/bin/docker|create|--name=muster-web-0-u1|--label=dev.muster.installation=ours"
                        + "|--label=dev.muster.uid=u1|--pull=never|--log-driver=none|--env-file=/data/variables|--env=KEY"
                        + "|--cpus=1.500|--memory=67108864|--memory-swap=67108864|--publish=20001:80"
                        + "|--publish=127.0.0.1:20002:81|--entrypoint=--privileged|--|sha256:1|-v|two words");
    }

    @Test
    void podmanGetsItsEntryPointAsOneWordAndNoProxyOfTheHost() {
        var blueprint = new Blueprint(
                List.of("[\"a\", \"b\"]"), List.of(), NONE, Resources.of(1, 1), true, List.of(), List.of());

        assertThat(PODMAN.create(BADGE, "1", blueprint, FILE, CEILINGS))
                .endsWith(
                        "--ulimit=nofile=4096:4096",
                        "--http-proxy=false",
                        "--cpus=0.010",
                        "--memory=6291456",
                        "--memory-swap=6291456",
                        "--network=host",
                        "--entrypoint=[\"[\\\"a\\\", \\\"b\\\"]\"]",
                        "--",
                        "1");
    }

    @Test
    void argumentsAloneLeaveTheImagesEntryPoint() {
        var blueprint = new Blueprint(List.of(), List.of("-x"), NONE, Resources.NONE, false, List.of(), List.of());

        assertThat(DOCKER.create(BADGE, "1", blueprint, FILE, CEILINGS))
                .endsWith("--env-file=/data/variables", "--", "1", "-x");
    }

    @Test
    void otherCallsEndTheirOptionsBeforeAnyName() throws IOException {
        assertThat(Stream.of(
                                DOCKER.pull(ImageName.of("nginx:1.27"), null),
                                DOCKER.attach(BADGE),
                                DOCKER.exec(BADGE, List.of("-x")),
                                DOCKER.stop("id", Duration.ofMillis(1001)),
                                DOCKER.remove("id"))
                        .map(line -> String.join(" ", line)))
                .containsExactly(
                        "/bin/docker pull --quiet -- docker.io/library/nginx:1.27",
                        "/bin/docker start --attach -- muster-web-0-u1",
                        "/bin/docker exec --env=MUSTER_RUN -- muster-web-0-u1 -x",
                        "/bin/docker stop -t 2 -- id",
                        "/bin/docker rm --force --volumes -- id");
    }

    @Test
    void aLimitThatCannotBeEnforcedIsLeftOutAndNamed() throws IOException {
        Engine rootless = Engine.of("/bin/docker", """
                {"host": {"cgroupVersion": "v2", "cgroupControllers": ["memory", "pids"], "security": {"rootless": true}}}
                """);
        var blueprint =
                new Blueprint(List.of(), List.of(), NONE, Resources.of(500, Bytes.GIB), false, List.of(), List.of());

        assertThat(rootless.create(BADGE, "1", blueprint, FILE, CEILINGS))
                .contains("--memory=1073741824")
                .noneMatch(word -> word.startsWith("--cpus"));
        assertThat(rootless.unenforced(blueprint.limits()))
                .isEqualTo("Limits on CPU are not enforced: podman has no cgroup for them on this host.");
        assertThat(rootless.unenforced(Resources.of(0, Bytes.GIB))).isEmpty();
    }

    @Test
    void anEngineIsKnownByItsAnswer() throws IOException {
        assertThat(Engine.of(
                        "/bin/docker", "{\"ServerVersion\": \"28.2.2\", \"CpuCfsQuota\": true, \"MemoryLimit\": true}"))
                .isEqualTo(DOCKER);
        assertThat(Engine.of("/bin/podman", """
                {"host": {"cgroupVersion": "v1", "cgroupControllers": ["cpu", "memory"], "security": {"rootless": true}},
                 "version": {"Version": "4.3.1"}}
                """))
                .isEqualTo(new Engine("/bin/podman", Engine.Dialect.PODMAN, "4.3.1", false, false));
        assertThatThrownBy(() -> Engine.of("docker", "{\"ServerVersion\": \"\"}"))
                .hasMessage("its daemon does not answer");
        assertThatThrownBy(() -> Engine.of("true", "")).hasMessageContaining("neither as podman nor as docker");
    }

    @Test
    void aContainerWithoutOurLabelsIsNotOurs() throws IOException {
        String inspection = """
                [{"Id": "c1", "State": {"Status": "exited", "ExitCode": 137, "OOMKilled": true, "Pid": 0},
                  "Config": {"Labels": {"dev.muster.installation": "%s", "dev.muster.uid": "u1"}}}]
                """;

        assertThat(Container.read(inspection.replace("%s", "ours"), BADGE))
                .contains(new Container.State("c1", Container.Life.ENDED, 137, true, 0));
        assertThat(Container.read(inspection.replace("%s", "theirs"), BADGE)).isEmpty();
    }

    @Test
    void aComplaintIsTheErrorWithoutWarningsAndHints() {
        assertThat(EngineCalls.complaint("WARN slow\nError: no such image\nmore\n", ""))
                .isEqualTo("no such image");
        assertThat(EngineCalls.complaint(
                        "Error response from daemon: denied.\n\nRun 'docker pull --help' for more\n", ""))
                .isEqualTo("denied");
        assertThat(EngineCalls.complaint("\n", "silent")).isEqualTo("silent");
    }

    @ParameterizedTest
    @CsvSource({
        "nginx, docker.io/library/nginx",
        "team/app:1.0, docker.io/team/app:1.0",
        "oci-archive:image.tar, docker.io/library/oci-archive:image.tar",
        "localhost/app, localhost/app",
        "registry.example:5000/a/b@sha256:0123456789abcdef0123456789abcdef, registry.example:5000/a/b@sha256:0123456789abcdef0123456789abcdef"
    })
    void anImageIsPulledFromWhereDockerWouldPullIt(String written, String qualified) throws IOException {
        assertThat(ImageName.of(written).qualified()).isEqualTo(qualified);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--privileged", "-v", "dir:/srv/image", "docker://nginx", "nginx --rm", "Nginx", "nginx\n"})
    void anImageThatIsNoNameIsRefused(String written) {
        assertThatThrownBy(() -> ImageName.of(written)).hasMessageContaining("[HOST/]NAME[:TAG]");
    }

    @Test
    void variablesGoInTheFileUnlessItCannotHoldThem() throws IOException {
        String large = "x".repeat(70_000);

        assertThat(ContainerVariables.of(
                        Map.of("PATH", " #a=b ", "log.level", "", "KEY", "a\nB=c", "LARGE", large), Set.of("PATH")))
                .isEqualTo(
                        new ContainerVariables("PATH= #a=b \nlog.level=\n", Map.of("KEY", "a\nB=c", "LARGE", large)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"LD_PRELOAD", "BASH_ENV", "DOCKER_HOST", "https_proxy", "log.level", "OF_THE_AGENT"})
    void aVariableNeverSteersTheClient(String name) {
        assertThatThrownBy(() -> ContainerVariables.of(Map.of(name, "secret\n"), Set.of("OF_THE_AGENT")))
                .hasMessageContaining(name)
                .hasMessageNotContaining("secret");
    }
}
