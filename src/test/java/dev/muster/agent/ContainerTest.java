package dev.muster.agent;

import static dev.muster.agent.Duties.with;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.TestImage.podman;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.container.Container;
import dev.muster.agent.container.InitProcess;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.model.Bytes;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Readiness;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.testing.Api;
import dev.muster.testing.TestImage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real containers, under real podman, in the host's network. */
@Tag("backends")
class ContainerTest {
    private static final List<Run.Port> HTTP = List.of(new Run.Port("http", null));
    private static final Duration QUICK = Duration.ofMillis(200);
    private static final Duration PATIENT = Duration.ofSeconds(30);

    @TempDir
    Path data;

    /** Also its uid, which no other run of this test shares. */
    private final String name = UUID.randomUUID().toString();

    private HostBench bench;

    @BeforeEach
    void open() {
        TestImage.name();
        bench = new HostBench(data, new ContainerOptions(List.of("podman"), true), System.getenv());
    }

    @AfterEach
    void close() {
        bench.close();
        List<String> left = containers();
        left.forEach(id -> podman("rm", "--force", "--time=0", id));
        assertThat(left).isEmpty();
    }

    @Test
    void aContainerServesOnItsPortAndIsGoneAfterAStop() {
        var check = new Readiness(new Readiness.Http("http", "/"), null, List.of(), QUICK, PATIENT);
        Run server = shell(
                "trap 'echo goodbye; exit' TERM; echo $(MUSTER_NODE) >/tmp/index.html; httpd -p $(PORT_HTTP) -h /tmp; sleep 600 & wait");
        bench.reopen(bench.options().withStopGrace(PATIENT));
        bench.start(name, with(server, List.of(), HTTP, check));

        Endpoint endpoint = bench.seen(name, Sighting::ready).endpoints().get(0);
        assertThat(new Api("http://%s:%d".formatted(endpoint.host(), endpoint.port()), "none")
                        .get("/")
                        .body())
                .isEqualTo("node-1\n");

        eventually(() -> assertThat(bench.stop(name).phase()).isEqualTo(InstancePhase.STOPPED));
        assertThat(containers()).isEmpty();
        assertThat(bench.logs(name, 5)).contains("goodbye\n");
    }

    @Test
    void wordsAndVariablesArriveAsWrittenAndValuesAreOnNoCommandLine() {
        var env = List.of(
                new Run.Variable("PLAIN", " #hush 'a' $HOME Zürich "),
                new Run.Variable("LINES", "hush\nOTHER=b\n"),
                new Run.Variable("DOCKER_HOST", "hush"));
        Run run = Duties.container(
                TestImage.name(),
                List.of(
                        "sh",
                        "-c",
                        "printf '[%s]' \"$@\" \"$PLAIN\" \"$LINES\" \"$DOCKER_HOST\" \"$OTHER\" \"$PATH\"; echo; exec sleep 600",
                        "sh"),
                List.of("--privileged", "東京 $(MUSTER_INDEX)", ""));
        bench.start(name, with(run, env, List.of(), null));

        eventually(() -> assertThat(bench.logs(name, 10))
                .contains("[--privileged][東京 3][][ #hush 'a' $HOME Zürich ][hush\nOTHER=b\n][hush][][/bin]\n"));
        assertThat(inspect("{{.HostConfig.Privileged}} {{.Config.CreateCommand}}"))
                .startsWith("false ")
                .contains("--env-file")
                .doesNotContain("hush");
        assertThat(data.resolve("instances/" + name + "/variables")).doesNotExist();
    }

    @Test
    void limitsAreSetOrSaidNotToBeAndUsageIsTheContainersOwn() {
        bench.start(name, shell("big=$(printf %08000000d 0); while :; do :; done"), Resources.of(200, 64 * Bytes.MIB));
        String message = bench.seen(name, Sighting::ready).message();

        assertThat(inspect("{{.HostConfig.CpuQuota}} {{.HostConfig.Memory}}"))
                .isEqualTo((message.contains("CPU") ? "0" : "20000") + " "
                        + (message.contains("memory") ? "0" : "67108864"));
        eventually(() -> assertThat(await(bench.host().usage(List.of(Duties.berth(name)))))
                .singleElement()
                .satisfies(usage -> {
                    assertThat(usage.cpu().millis()).isBetween(20L, message.contains("CPU") ? 1100L : 300L);
                    assertThat(usage.memory().count()).isBetween(7_000_000L, 64 * Bytes.MIB);
                }));
    }

    @Test
    void tcpReadinessWaitsForTheListener() {
        var check = new Readiness(null, new Readiness.Tcp("http"), List.of(), QUICK, PATIENT);
        bench.start(name, with(Duties.container(TestImage.name(), List.of(), List.of()), List.of(), HTTP, check));
        int port = bench.seen(name, one -> one.message().contains("nothing accepts connections"))
                .endpoints()
                .get(0)
                .port();
        String id = containers().get(0);
        InitProcess init = InitProcess.of(new Container.State(
                        id, Container.Life.RUNNING, 0, false, Long.parseLong(inspect("{{.State.Pid}}"))))
                .orElseThrow();
        assertThat(init.listensOn(port)).isFalse();

        podman("exec", "--detach", id, "httpd", "-f", "-p", "" + port);

        bench.seen(name, Sighting::ready);
        assertThat(init.listensOn(port)).isTrue();
    }

    @Test
    void aReadinessCommandRunsInsideTheContainer() {
        var check = new Readiness(null, null, List.of("test", "-e", "/tmp/$(MUSTER_INSTANCE)"), QUICK, PATIENT);
        bench.start(name, with(shell("exec sleep 600"), List.of(), List.of(), check));
        bench.seen(name, one -> one.message().equals("Not ready: test exited with code 1."));

        podman("exec", containers().get(0), "touch", "/tmp/" + name);

        bench.seen(name, Sighting::ready);
    }

    @Test
    void aReadinessCommandThatHangsIsKilledInsideTheContainer() {
        var check = new Readiness(
                null,
                null,
                List.of("sh", "-c", "echo $$$$ >>/tmp/checks; exec sleep 601"),
                QUICK,
                Duration.ofSeconds(2));
        bench.start(name, with(shell("exec sleep 600"), List.of(), List.of(), check));
        bench.seen(name, one -> one.message().contains("did not end within 2s"));

        String id = containers().get(0);
        eventually(() ->
                assertThat(podman("exec", id, "cat", "/tmp/checks").lines()).hasSizeGreaterThan(1));
        assertThat(podman("exec", id, "ps").lines().filter(line -> line.endsWith("sleep 601")))
                .hasSizeLessThan(2);
    }

    @Test
    void aCrashIsToldAndStartedAgainInANewContainer() {
        bench.start(name, shell("[ -e /tmp/once ] && exec sleep 600; : >/tmp/once; echo no database >&2; exit 3"));

        Sighting looping = bench.seen(name, one -> one.crashes() >= 2);

        assertThat(looping.exitCode()).isEqualTo(3);
        assertThat(looping.message()).isEqualTo("Its container exited with code 3. Its last output: no database");
        assertThat(containers()).hasSizeLessThan(2);
    }

    @Test
    void aProgramThatTheImageLacksIsNamed() {
        bench.start(name, Duties.container(TestImage.name(), List.of("no-such-program"), List.of()));

        assertThat(bench.seen(name, one -> one.crashes() > 0).message()).contains("no-such-program", "not found");
    }

    @Test
    void aRestartedAgentFindsItsContainerEvenWithoutItsClient() {
        bench.start(
                name, with(shell("trap 'echo poked' USR1; while :; do sleep 1 & wait; done"), List.of(), HTTP, null));
        Sighting before = bench.seen(name, Sighting::ready);
        List<String> same = containers();

        bench.reopen(bench.options());
        assertThat(bench.list()).containsExactly(before);
        eventually(() -> assertThat(await(bench.host().usage(List.of(Duties.berth(name)))))
                .hasSize(1));

        bench.shut();
        Processes.kill(client());
        bench.open();

        assertThat(bench.seen(name, Sighting::ready)).isEqualTo(before);
        assertThat(containers()).isEqualTo(same);
        eventually(() -> {
            podman("kill", "--signal=USR1", same.get(0));
            assertThat(bench.logs(name, 5)).contains("poked");
        });

        podman("kill", same.get(0));
        assertThat(bench.seen(name, one -> one.crashes() == 1).exitCode()).isEqualTo(137);
    }

    @Test
    void aContainerThatEndedWithTheHostIsReplacedAndNoOtherIsTouched() {
        String foreign = podman(
                        "create",
                        "--network=host",
                        "--label=dev.muster.installation=another",
                        "--label=dev.muster.uid=" + name,
                        TestImage.name())
                .strip();
        try {
            bench.start(name, with(shell("exec sleep 600"), List.of(), HTTP, null));
            Sighting before = bench.seen(name, Sighting::ready);
            String old = containers().get(0);
            bench.shut();
            Processes.kill(client());
            podman("stop", "--time=0", old);
            bench.open();

            Sighting after = bench.seen(name, Sighting::ready);
            assertThat(after.endpoints()).isEqualTo(before.endpoints());
            assertThat(after.restarts()).isEqualTo(1);
            assertThat(after.crashes()).isZero();
            assertThat(containers()).hasSize(1).doesNotContain(old);

            eventually(() -> assertThat(bench.stop(name).phase()).isEqualTo(InstancePhase.STOPPED));
            assertThat(podman("ps", "--all", "--quiet", "--no-trunc")).contains(foreign);
        } finally {
            podman("rm", "--ignore", foreign);
        }
    }

    private static Run shell(String script) {
        return Duties.container(TestImage.name(), List.of("sh", "-c"), List.of(script));
    }

    private long client() {
        return new InstanceFolder(data.resolve("instances/" + name))
                .progress()
                .process()
                .leader()
                .pid();
    }

    private List<String> containers() {
        return podman(
                        "ps",
                        "--all",
                        "--quiet",
                        "--no-trunc",
                        "--filter=label=dev.muster.installation=" + HostBench.MUSTER.installation(),
                        "--filter=label=dev.muster.uid=" + name)
                .lines()
                .toList();
    }

    private String inspect(String format) {
        return podman("inspect", "--format=" + format, containers().get(0)).strip();
    }
}
