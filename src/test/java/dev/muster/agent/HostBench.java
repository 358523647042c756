package dev.muster.agent;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Assignment;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Problem;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.rpc.Peer;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One agent's host with no link to Muster, which a test can close and open again as a restart would. */
final class HostBench implements AutoCloseable {
    static final Authority MUSTER = new Authority("installation-1", 5);

    private final Vertx vertx = Vertx.vertx();
    private final AgentOptions options;
    private final Map<String, String> environment;
    private LocalHost host;

    HostBench(Path data) {
        this(data, ContainerOptions.NONE);
    }

    HostBench(Path data, ContainerOptions containers) {
        this(
                data,
                containers,
                Map.of("PATH", System.getenv("PATH"), "HOME", "/home/agent", "MUSTER_TOKEN", "secret", "OTHER", "x"));
    }

    HostBench(Path data, ContainerOptions containers, Map<String, String> environment) {
        this.environment = environment;

        this.options = AgentOptions.of(
                        new Peer(new HostPort("127.0.0.1", 0), null), new Key("default", "rack"), "node-1", data)
                .withStopGrace(Duration.ofMillis(300))
                .withContainers(containers);
        open();
    }

    Vertx vertx() {
        return vertx;
    }

    AgentOptions options() {
        return options;
    }

    LocalHost host() {
        return host;
    }

    void open() {
        host = open(options);
    }

    void reopen(AgentOptions with) {
        shut();
        host = open(with);
    }

    LocalHost open(AgentOptions with) {
        return await(LocalHost.open(vertx.getOrCreateContext(), with, environment));
    }

    /** Leaves the processes running. */
    void shut() {
        await(host.close());
        host = null;
    }

    Sighting start(String name, Run run) {
        return await(host.start(MUSTER, List.of(Duties.assignment(name, run)))).get(0);
    }

    Sighting start(String name, Run run, Resources resources) {
        return await(host.start(MUSTER, List.of(new Assignment(Duties.berth(name), "web", 3, run, resources))))
                .get(0);
    }

    Sighting start(Assignment assignment) {
        return await(host.start(MUSTER, List.of(assignment))).get(0);
    }

    /** The files below the folder that hold the text. The agent may be deleting some. */
    static List<Path> filesWith(String text, Path folder) {
        return eventuallyGet(() -> {
            var found = new ArrayList<Path>();
            try (Stream<Path> all = Files.walk(folder)) {
                for (Path file : all.filter(Files::isRegularFile).toList()) {
                    if (Files.readString(file).contains(text)) found.add(file);
                }
            }
            return found;
        });
    }

    Sighting stop(String name) {
        return await(host.stop(MUSTER, List.of(Duties.berth(name)))).get(0);
    }

    List<Sighting> list() {
        return await(host.list(MUSTER));
    }

    /** Waits until the instance looks like that. */
    Sighting seen(String name, Predicate<Sighting> wanted) {
        return eventuallyGet(() -> {
            Sighting sighting = list().stream()
                    .filter(one -> one.uid().equals(name))
                    .findFirst()
                    .orElseThrow();
            assertThat(sighting).matches(wanted);
            return sighting;
        });
    }

    String logs(String name, int lines) {
        return await(host.logs(Duties.berth(name), lines)).fold(text -> text, Problem::detail);
    }

    /** Waits until the instance has printed that many pids. */
    List<Long> pids(String name, int count) {
        return eventuallyGet(() -> {
            List<Long> pids = Processes.pidsIn(logs(name, 1000));
            assertThat(pids).hasSizeGreaterThanOrEqualTo(count);
            return pids;
        });
    }

    @Override
    public void close() {
        try {
            if (host != null) shut();
            await(open(options.stoppingInstances()).close());
        } finally {
            await(vertx.close());
        }
    }
}
