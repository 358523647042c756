package dev.muster.cli;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.ContainerOptions;
import dev.muster.agent.LinkState;
import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.AgentKeys;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.AgentCredentials;
import dev.muster.cli.terminal.Terminal;
import dev.muster.format.Quantities;
import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.ClientTls;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the agent until the process is ended. */
@Command(name = "agent", description = "Make this host a node of a cluster, and run its instances.")
final class AgentCommand implements Callable<Integer> {

    @Option(
            names = "--join",
            required = true,
            paramLabel = "HOST:PORT",
            description =
                    "The server's gRPC address; or those of a clustered control plane's members, with commas between.")
    String join = "";

    @Option(names = "--cluster", required = true, paramLabel = "NAME", description = "A cluster with provider nodes.")
    String cluster = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The cluster's namespace. Default: default.")
    String namespace = Key.DEFAULT_NAMESPACE;

    @Mixin
    AgentCredentials credentials = new AgentCredentials();

    @Option(names = "--name", paramLabel = "NAME", description = "This node's name. Default: the host name.")
    @Nullable
    String name;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where assignments, volumes and logs are kept. Default: ~/.muster/agents/NAMESPACE/CLUSTER.")
    @Nullable
    Path data;

    @Option(
            names = "--advertise",
            paramLabel = "HOST",
            description = "The host in instances' endpoints. Default: the address that reaches the server.")
    @Nullable
    String advertise;

    @Option(
            names = "--public-address",
            paramLabel = "HOST",
            description = "The host in the endpoints of public ports. Default: as for --advertise.")
    @Nullable
    String publicAddress;

    @Option(names = "--cpu", paramLabel = "CORES", description = "Offer at most this much CPU, such as 2 or 500m.")
    @Nullable
    String cpu;

    @Option(names = "--memory", paramLabel = "SIZE", description = "Offer at most this much memory, such as 4Gi.")
    @Nullable
    String memory;

    @Option(names = "--max-instances", paramLabel = "N", description = "Run at most this many. Default: 250.")
    int maxInstances = AgentOptions.Limits.USUAL.instances();

    @Option(
            names = "--stop-grace",
            paramLabel = "DURATION",
            description = "The time between TERM and KILL, unless the workload has its own. Default: 10s.")
    @Nullable
    String stopGrace;

    @Option(
            names = "--container-engine",
            paramLabel = "PROGRAM",
            description = "podman, docker, the path of one, or none. Default: the first of the two that works.")
    @Nullable
    String containerEngine;

    @Option(
            names = "--host-network",
            description =
                    "Run containers in the host's network, instead of publishing their ports. This holds for those of guests too.")
    boolean hostNetwork;

    private final Shell shell;

    AgentCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        AgentOptions options = options();
        var gaveUp = new CompletableFuture<Void>();
        var agent = new AgentVerticle(options, shell.environment(), state -> show(state, gaveUp));
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        // Instances are left running, but a readiness command must not be.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> vertx.close().await(), "agent-shutdown"));
        try {
            vertx.deployVerticle(agent)
                    .toCompletionStage()
                    .thenCompose(started -> gaveUp)
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException failed) {
            Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
            shell.terminal().note("error: " + cause.getMessage());
        } finally {
            vertx.close().await();
        }
        return ExitCode.SOFTWARE;
    }

    private void show(LinkState state, CompletableFuture<Void> gaveUp) {
        Terminal terminal = shell.terminal();
        switch (state.kind()) {
            case JOINED -> terminal.print(state.message());
            case UNREACHABLE, REFUSED -> terminal.note(state.message());
            case HOPELESS -> gaveUp.completeExceptionally(new IllegalStateException(state.message()));
        }
        terminal.flush();
    }

    private AgentOptions options() throws IOException {
        String token = credentials.token(shell.environment());
        List<Peer> servers = servers(token, credentials.tls(shell.environment()));
        try {
            Require.name("namespace", namespace);
            Require.name("cluster", cluster);
            Path folder = shell.dataDirectory(data, "agents", namespace, cluster);
            if (token == null && !Files.exists(new AgentKeys(folder).identityFile()))
                throw new WrongUsage(
                        "The token is missing or empty, and %s has no certificate from an earlier start. Give --token, --token-file or MUSTER_TOKEN; `muster token create --role join` makes one, and the server keeps one in admin.token."
                                .formatted(folder));
            Duration grace = stopGrace == null
                    ? AgentOptions.Stopping.USUAL.grace()
                    : parse("--stop-grace", stopGrace, Quantities::duration);
            return AgentOptions.of(servers, new Key(namespace, cluster), name != null ? name : hostName(), folder)
                    .advertising(advertise, publicAddress)
                    .limitedTo(offered(), maxInstances)
                    .withContainers(containers())
                    .withStopGrace(grace);
        } catch (InvalidField invalid) {
            throw new WrongUsage("--%s %s.".formatted(invalid.field(), invalid.getMessage()));
        }
    }

    private List<Peer> servers(@Nullable String token, @Nullable ClientTls tls) {
        List<HostPort> addresses = Stream.of(join.split(",", -1))
                .map(one -> parse("--join", one.strip(), HostPort::parse))
                .toList();
        if (addresses.stream().anyMatch(address -> address.host().contains("/") || address.port() == 0)) {
            throw new WrongUsage(
                    "--join must be the server's gRPC address, such as 127.0.0.1:50053; was \"%s\".".formatted(join));
        }
        return addresses.stream().map(address -> new Peer(address, token, tls)).toList();
    }

    private Resources offered() {
        var limits = new HashMap<String, Long>();
        if (cpu != null)
            limits.put(Resources.CPU, parse("--cpu", cpu, Quantities::cpu).millis());
        if (memory != null)
            limits.put(
                    Resources.MEMORY,
                    parse("--memory", memory, Quantities::bytes).count());
        return Resources.of(limits);
    }

    /** One that is named must exist, but may begin to work later, as docker does after a boot. */
    private ContainerOptions containers() {
        if (containerEngine == null) return new ContainerOptions(ContainerOptions.USUAL_ENGINES, hostNetwork);
        if (containerEngine.equals("none")) return ContainerOptions.NONE;
        if (Engines.locate(containerEngine, shell.environment()).isEmpty()) {
            throw new WrongUsage(
                    "--container-engine must be podman, docker, the path of one, or none; no program \"%s\" was found."
                            .formatted(containerEngine));
        }
        return new ContainerOptions(List.of(containerEngine), hostNetwork);
    }

    /** The kernel is asked first, because the JDK's answer needs a name look-up, which fails while offline. */
    private static String hostName() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            String host = Files.isReadable(kernel)
                    ? Files.readAllLines(kernel).get(0)
                    : InetAddress.getLocalHost().getHostName();
            if (Require.isName(host)) return host;
            throw new WrongUsage("The host name \"%s\" cannot be a node's name. Give --name.".formatted(host));
        } catch (IOException unknown) {
            throw new WrongUsage("Cannot find this host's name (%s). Give --name.".formatted(unknown.getMessage()));
        }
    }

    private static <T> T parse(String option, String text, Function<String, T> reader) {
        try {
            return reader.apply(text);
        } catch (InvalidField invalid) {
            throw new WrongUsage("%s %s.".formatted(option, invalid.getMessage()));
        }
    }
}
