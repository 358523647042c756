package dev.muster.service.rest;

import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One packaged server for all the tests of the API, with a namespace for each test. Every reply that comes through here
 * is held to the contract. A path without a leading slash is under the test's namespace, and JSON may use {@code '}.
 */
final class SharedServer implements BeforeEachCallback {
    private static final AtomicInteger TESTS = new AtomicInteger();

    private Running running;
    private String namespace;

    private record Running(Path data, MusterProcess process, Api api) implements AutoCloseable {
        static Running start() {
            try {
                Path data = Files.createTempDirectory("muster-api");
                var process = MusterProcess.serve(
                        data, "providers.fake.enabled=true", "collector.interval=200ms", "autoscale.interval=200ms");
                return new Running(data, process, process.api());
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        @Override
        public void close() throws IOException {
            process.close();
            try (Stream<Path> files = Files.walk(data)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
            }
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        running = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Running.class, key -> Running.start(), Running.class);
        namespace = "test-" + TESTS.incrementAndGet();
    }

    MusterProcess process() {
        return running.process();
    }

    String namespace() {
        return namespace;
    }

    String path(String target) {
        return target.startsWith("/") ? target : "/api/v1/namespaces/" + namespace + "/" + target;
    }

    String authorization() {
        return "Authorization: Bearer " + process().token();
    }

    Wire wire() throws IOException {
        return new Wire(URI.create(process().url()).getPort());
    }

    Api.Answer send(String method, String target, String body, String... headers) {
        Api.Answer answer =
                running.api().send(method, path(target), body == null ? null : body.replace('\'', '"'), headers);
        Schemas.check(method, path(target), answer);
        return answer;
    }

    Api.Answer get(String target) {
        return send("GET", target, null);
    }

    /** Waits until a field of a resource or list, named by a JSON pointer, has a value. */
    JsonNode await(String target, String pointer, String value) {
        return eventuallyGet(() -> {
            JsonNode now = get(target).ok();
            assertThat(now.at(pointer).asText()).as(now.toString()).isEqualTo(value);
            return now;
        });
    }

    void readyCluster(String name, String provider) {
        send(
                        "PUT",
                        "clusters/" + name,
                        "{'spec': {'provider': '" + provider + "', 'capacity': {'cpu': 8, 'memory': '8Gi'}}}")
                .ok();
        await("clusters/" + name, "/status/phase", "Ready");
    }

    static String workload(String name, int replicas) {
        return "{'metadata': {'name': '%s'}, 'spec': {'replicas': %d, 'run': {'process': {'command': ['serve']}}, 'resources': {'cpu': 1}}}"
                .formatted(name, replicas);
    }

    /** The problem document of an answer that must be this refusal. */
    static JsonNode refused(Api.Answer answer, int status, String code) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.json().path("code").asText()).as(answer.body()).isEqualTo(code);
        return answer.json();
    }

    static String multipart(String boundary, String... namesAndContents) {
        var body = new StringBuilder();
        for (int i = 0; i < namesAndContents.length; i += 2) {
            body.append("--")
                    .append(boundary)
                    .append("\r\nContent-Disposition: form-data; name='file'; filename='")
                    .append(namesAndContents[i])
                    .append("'\r\n\r\n")
                    .append(namesAndContents[i + 1])
                    .append("\r\n");
        }
        return body + "--" + boundary + "--\r\n";
    }

    String clusterDocument(String name, String labels) {
        return "apiVersion: muster/v1\nkind: Cluster\nmetadata: {name: %s, namespace: %s, labels: %s}\nspec: {provider: external, capacity: {cpu: 4}}\n"
                .formatted(name, namespace(), labels);
    }

    List<String> names(String list) {
        var names = new ArrayList<String>();
        get(list)
                .ok()
                .get("items")
                .forEach(item -> names.add(item.at("/metadata/name").asText()));
        return names;
    }

    static String header(Api.Answer answer, String name) {
        return answer.headers().firstValue(name).orElseThrow(() -> new AssertionError("No " + name + " in " + answer));
    }
}
