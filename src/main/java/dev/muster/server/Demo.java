package dev.muster.server;

import static dev.muster.server.Invocation.quoted;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.disk.DurableFiles;
import dev.muster.format.Documents;
import dev.muster.format.Json;
import dev.muster.format.Source;
import dev.muster.model.Applied;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A small fleet to try things on: simulated clusters, and this machine with a real process. */
public final class Demo {
    /** What the demo adds to the settings. */
    public static final String SETTING = "providers.fake.enabled=true";

    private static final Key LOCAL = new Key(Key.DEFAULT_NAMESPACE, "local");
    private static final Logger LOG = LoggerFactory.getLogger(Demo.class);

    private final Server server;
    private final Server.Addresses addresses;

    public Demo(Server server, Server.Addresses addresses) {
        this.server = server;
        this.addresses = addresses;
    }

    /** The fleet is applied once, so what the user changed or deleted stays that way. */
    public void start() throws InterruptedException {
        try {
            Path home = PrivateFiles.directory(server.data().path().resolve("demo"));
            Path script = home.resolve("hello.sh");
            // Written at every start, so that the stored workload outlives a new JDK or a moved jar.
            DurableFiles.store(script, helloScript());
            startAgent(home.resolve("agent"));
            Path applied = home.resolve("applied");
            if (Files.exists(applied)) return;
            seed(script);
            DurableFiles.store(
                    applied, "Delete this file to have `muster serve --demo` put back what is missing of its fleet.\n");
        } catch (IOException failure) {
            throw new StartFailure("Cannot set up the demo: " + PrivateFiles.describe(failure) + ".", failure);
        }
    }

    /** What to try next, as lines to print. */
    public List<String> advice() throws InterruptedException {
        String muster = Invocation.command();
        String busy = server.instancesOf("web").stream()
                .filter(instance -> instance.status().phase() != InstancePhase.LOST)
                .map(instance -> instance.spec().cluster())
                .findFirst()
                .orElse("ams-1");
        String fake = "patch cluster " + busy + " --set spec.fake.state=";
        var lines = new ArrayList<>(List.of(
                "",
                "The demo has simulated clusters, and this machine as cluster `local`. In another terminal, try:",
                ""));
        Path data = server.data().path();
        if (!data.equals(DataDirectory.home().resolve(".muster")))
            lines.add("  export MUSTER_DATA=" + quoted(data.toString()));
        BiConsumer<String, String> step =
                (why, arguments) -> lines.addAll(List.of("  # " + why, "  " + muster + " " + arguments));
        step.accept("Open the web console.", "console");
        step.accept("See what runs where.", "get all");
        step.accept("Find the address of the real process, and open it.", "logs hello");
        step.accept("Ask for more.", "scale web --replicas 12");
        step.accept("Fail a cluster. Its instances run elsewhere some seconds later.", fake + "down");
        step.accept("See it happen.", "get events");
        step.accept("Mend the cluster.", fake + "ready");
        lines.addAll(List.of(
                "",
                "The API is described at " + addresses.url() + "/docs, and its token is in "
                        + data.resolve(DataDirectory.TOKEN_FILE) + ".",
                "Ctrl-C stops the demo. Its data is kept."));
        return lines;
    }

    /** The agent is in touch before its cluster is registered, so that the very first poll finds it. */
    private void startAgent(Path directory) throws InterruptedException {
        var peer = server.self();
        AgentOptions options = AgentOptions.of(peer, LOCAL, "demo", directory)
                .advertising("127.0.0.1")
                .withStopGrace(Duration.ofSeconds(3))
                .stoppingInstances();
        var answered = new CountDownLatch(1);
        server.deployAgent(new AgentVerticle(options, System.getenv(), state -> {
            LOG.debug("The demo's agent: {}", state.message());
            answered.countDown();
        }));
        if (!answered.await(10, TimeUnit.SECONDS)) LOG.warn("The demo's agent has not reached the server yet.");
    }

    /** Names that are taken are the user's, and are left alone. */
    private void seed(Path script) throws IOException, InterruptedException {
        var missing = new ArrayList<Manifest>();
        for (Manifest manifest : fleet(script)) {
            if (!server.has(manifest.resource())) missing.add(manifest);
        }
        if (missing.isEmpty()) return;
        for (Applied.Item item : server.apply(missing).items()) {
            if (item.problem() != null)
                LOG.warn(
                        "The demo goes without {}: {}",
                        item.name(),
                        item.problem().detail());
        }
    }

    private static List<Manifest> fleet(Path script) throws IOException {
        try (InputStream template = Objects.requireNonNull(Demo.class.getResourceAsStream("/demo/fleet.yaml"))) {
            String yaml = new String(template.readAllBytes(), StandardCharsets.UTF_8)
                    .replace("HELLO_SCRIPT,", Json.store(script.toString().replace("$", "$$")) + ",");
            return StartFailure.unless(Documents.read(
                            List.of(new Source("demo/fleet.yaml", yaml.getBytes(StandardCharsets.UTF_8)))))
                    .manifests();
        }
    }

    private static String helloScript() {
        return "exec %s -Xmx32m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp %s %s \"$@\"\n"
                .formatted(
                        quoted(Path.of(System.getProperty("java.home"), "bin", "java")
                                .toString()),
                        quoted(Invocation.classPath()),
                        Hello.class.getName());
    }
}
