package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Tunnel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server and real agents for one example, whose files it applies as they are. */
final class Stage implements AutoCloseable {
    static final String HOME = "namespaces/default/";

    final MusterProcess server;
    final Api api;
    private final Path data;
    private final Path folder;
    private final Map<String, MusterProcess> agents = new HashMap<>();
    private final Map<String, Tunnel> links = new HashMap<>();

    Stage(Path data, String example) {
        this.data = data;
        folder = Path.of("examples", example);
        server = MusterProcess.serve(
                data.resolve("server"),
                "collector.interval=500ms",
                "failover.after=1s",
                "autoscale.interval=1s",
                "providers.fake.enabled=true");
        api = server.api();
    }

    /** Applies the file of clusters, gives each of these an agent, and waits until all are ready. */
    void open(String clustersFile, String... real) {
        apply(text(clustersFile));
        for (String cluster : real) {
            var link = new Tunnel();
            links.put(cluster, link);
            link.leadTo(server.grpc());
            agents.put(
                    cluster,
                    MusterProcess.start(
                            Map.of("MUSTER_TOKEN", server.token()),
                            "agent",
                            "--container-engine=none",
                            "--cpu=4",
                            "--join",
                            link.address().toString(),
                            "--cluster",
                            cluster,
                            "--data",
                            data.resolve(cluster).toString()));
        }
        eventually(() -> assertThat(api.list("clusters"))
                .allMatch(cluster -> cluster.at("/status/phase").asText().equals("Ready")));
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    String text(String name) {
        try {
            return Files.readString(file(name));
        } catch (IOException missing) {
            throw new UncheckedIOException(missing);
        }
    }

    void apply(String yaml) {
        api.apply(yaml).ok();
    }

    MusterProcess agent(String cluster) {
        return agents.get(cluster);
    }

    void cutOff(String cluster) {
        links.get(cluster).cut();
        eventually(() -> assertThat(api.get(HOME + "clusters/" + cluster)
                        .ok()
                        .at("/status/health/failedOver")
                        .asBoolean())
                .isTrue());
    }

    void reconnect(String cluster) {
        links.get(cluster).leadTo(server.grpc());
    }

    JsonNode status(String workload) {
        return api.get(HOME + "workloads/" + workload).ok().get("status");
    }

    void awaitPhase(String workload, String phase) {
        eventually(() -> assertThat(status(workload).get("phase").asText())
                .as("%s", status(workload))
                .isEqualTo(phase));
    }

    List<JsonNode> instances(String workload) {
        return api.list(HOME + "instances?workload=" + workload);
    }

    /** A client of the workload's one ready instance on a cluster that has a real agent. */
    Api dial(String workload, String cluster) {
        assertThat(agents).containsKey(cluster);
        return eventuallyGet(() -> {
            List<JsonNode> there = api.list(HOME + "workloads/" + workload + "/endpoints").stream()
                    .filter(endpoint -> endpoint.get("cluster").asText().equals(cluster))
                    .toList();
            assertThat(there).hasSize(1);
            assertThat(there.get(0).get("host").asText()).isEqualTo("127.0.0.1");
            return new Api("http://127.0.0.1:" + there.get(0).get("port").asInt(), "");
        });
    }

    @Override
    public void close() {
        agents.values().forEach(MusterProcess::close);
        links.values().forEach(Tunnel::close);
        server.close();
    }
}
