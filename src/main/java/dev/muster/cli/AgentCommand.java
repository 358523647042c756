package dev.muster.cli;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.ContainerOptions;
import dev.muster.agent.LinkState;
import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.AgentKeys;
import dev.muster.cli.terminal.Terminal;
import dev.muster.format.Quantities;
import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.Trust;
import dev.muster.server.DataDirectory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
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
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs the agent until the process is ended. */
@Command(
        name = "agent",
        sortOptions = false,
        description = "Make this host a node of a cluster, and run its instances.")
final class AgentCommand implements Callable<Integer> {
    private static final int LONGEST_TOKEN = 4096;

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

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "A join token, or any other. Default: MUSTER_TOKEN. An agent that has joined needs none.")
    @Nullable
    String token;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Read the token from a file, which keeps it out of the process list.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--ca",
            paramLabel = "FILE|DIGEST",
            description = "The server's certificate authority, unless the token names it. Default: MUSTER_CA.")
    @Nullable
    String ca;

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
    @Nullable
    Integer maxInstances;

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

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @Nullable
    CommandSpec spec;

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
        List<HostPort> addresses = Stream.of(join.split(",", -1))
                .map(one -> parse("--join", one.strip(), HostPort::parse))
                .toList();
        String bearer = token();
        ClientTls tls = tls();
        List<Peer> servers = addresses.stream()
                .map(address -> new Peer(address, bearer, tls))
                .toList();
        if (addresses.stream().anyMatch(address -> address.host().contains("/") || address.port() == 0)) {
            throw usage(
                    "--join must be the server's gRPC address, such as 127.0.0.1:50053; was \"%s\".".formatted(join));
        }
        var limits = new HashMap<String, Long>();
        if (cpu != null)
            limits.put(Resources.CPU, parse("--cpu", cpu, Quantities::cpu).millis());
        if (memory != null)
            limits.put(
                    Resources.MEMORY,
                    parse("--memory", memory, Quantities::bytes).count());
        try {
            Require.name("namespace", namespace);
            Require.name("cluster", cluster);
            Path folder = data != null ? data : DataDirectory.standard().resolve(Path.of("agents", namespace, cluster));
            if (bearer == null && !Files.exists(new AgentKeys(folder).identityFile()))
                throw usage(
                        "The token is missing or empty, and %s has no certificate from an earlier start. Give --token, --token-file or MUSTER_TOKEN; `muster token create --role join` makes one, and the server keeps one in admin.token."
                                .formatted(folder));
            AgentOptions options = AgentOptions.of(
                            servers, new Key(namespace, cluster), name != null ? name : hostName(), folder)
                    .advertising(advertise)
                    .withPublicAddress(publicAddress)
                    .limitedTo(Resources.of(limits))
                    .withContainers(containers());
            if (maxInstances != null) options = options.withMaxInstances(maxInstances);
            return stopGrace == null
                    ? options
                    : options.withStopGrace(parse("--stop-grace", stopGrace, Quantities::duration));
        } catch (InvalidField invalid) {
            throw usage("--%s %s.".formatted(invalid.field(), invalid.getMessage()));
        }
    }

    /** One that is named must exist, but may begin to work later, as docker does after a boot. */
    private ContainerOptions containers() {
        if (containerEngine == null) return new ContainerOptions(ContainerOptions.USUAL_ENGINES, hostNetwork);
        if (containerEngine.equals("none")) return ContainerOptions.NONE;
        if (Engines.locate(containerEngine, shell.environment()).isEmpty()) {
            throw usage(
                    "--container-engine must be podman, docker, the path of one, or none; no program \"%s\" was found."
                            .formatted(containerEngine));
        }
        return new ContainerOptions(List.of(containerEngine), hostNetwork);
    }

    private @Nullable ClientTls tls() {
        String given = ca != null ? ca : shell.environment().getOrDefault("MUSTER_CA", "");
        if (ca == null && given.isBlank()) return null;
        try {
            return ClientTls.trusting(Trust.read(given));
        } catch (CertificateException unusable) {
            throw usage("%s %s.".formatted(ca != null ? "--ca" : "MUSTER_CA", unusable.getMessage()));
        }
    }

    private @Nullable String token() throws IOException {
        if (token != null && tokenFile != null) throw usage("Give --token or --token-file, not both.");
        String given = token != null ? token : shell.environment().getOrDefault("MUSTER_TOKEN", "");
        String text = (tokenFile != null ? read(tokenFile) : given).strip();
        if (text.isEmpty()) return null;
        if (text.length() >= LONGEST_TOKEN || !text.matches("[!-~]+"))
            throw usage("The token must be one word of plain ASCII.");
        return text;
    }

    private static String read(Path file) throws IOException {
        try (var input = Files.newInputStream(file)) {
            return new String(input.readNBytes(LONGEST_TOKEN), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            String why = Files.exists(file) ? unreadable.toString() : "there is no such file";
            throw new IOException("Cannot read the token from %s: %s.".formatted(file, why), unreadable);
        }
    }

    /** The kernel is asked first, because the JDK's answer needs a name look-up, which fails while offline. */
    private String hostName() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            String host = Files.isReadable(kernel)
                    ? Files.readAllLines(kernel).get(0)
                    : InetAddress.getLocalHost().getHostName();
            if (Require.isName(host)) return host;
            throw usage("The host name \"%s\" cannot be a node's name. Give --name.".formatted(host));
        } catch (IOException unknown) {
            throw usage("Cannot find this host's name (%s). Give --name.".formatted(unknown.getMessage()));
        }
    }

    private <T> T parse(String option, String text, Function<String, T> reader) {
        try {
            return reader.apply(text);
        } catch (InvalidField invalid) {
            throw usage("%s %s.".formatted(option, invalid.getMessage()));
        }
    }

    private ParameterException usage(String message) {
        return new ParameterException(Objects.requireNonNull(spec).commandLine(), message);
    }
}
