package dev.muster.model;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an instance runs. */
public record Run(
        @Nullable Command process,
        @Nullable Container container,
        @Nullable Vm vm,
        List<Variable> env,
        List<Port> ports,
        @Nullable Readiness readiness,
        @Default("always") Restart restart,
        List<GivenFile> files,
        List<Mount> volumes,
        @Default("{}") Stop stop) {
    private static final int MOST_PATHS = 100;
    private static final int MOST_FILE_BYTES = 512 << 10;
    private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]{0,252}");
    private static final Pattern PORT_NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,62}");

    /** A program and its arguments. No shell reads them; {@code $(NAME)} stands for a variable of the instance. */
    public record Command(List<String> command) {
        public Command {
            Require.that(!command.isEmpty(), "command", "must name a program, as in [./server, --verbose]");
            Require.notBlank("command[0]", command.get(0));
            command = List.copyOf(command);
        }
    }

    /** The pull secret has the keys {@code username} and {@code password}, for the image's registry. */
    public record Container(
            String image,
            List<String> command,
            List<String> args,
            @Nullable String pullSecret) {
        public Container {
            if (pullSecret != null) Require.name("pullSecret", pullSecret);
            Require.notBlank("image", image);
            command = List.copyOf(command);
            args = List.copyOf(args);
        }

        /** The user's name and then the password, or nothing. */
        public List<SecretKey> pullKeys() {
            return pullSecret == null
                    ? List.of()
                    : List.of(new SecretKey(pullSecret, "username"), new SecretKey(pullSecret, "password"));
        }
    }

    public record Vm(String image, @Nullable String userData) {
        public Vm {
            Require.notBlank("image", image);
        }
    }

    public record Variable(
            String name,
            @Default("") String value,
            @Nullable SecretKey secret) {
        public Variable(String name, String value) {
            this(name, value, null);
        }

        public Variable {
            Require.that(secret == null || value.isEmpty(), "value", "cannot be given together with secret");
            Require.that(
                    VARIABLE_NAME.matcher(name).matches(),
                    "name",
                    "must be letters, digits, '_', '.' or '-', and start with a letter or '_'");
        }
    }

    /** Without a number, a free port is picked where the instance starts. */
    public record Port(
            String name,
            @Nullable Integer port,
            @Default("cluster") Expose expose) {
        public Port(String name, @Nullable Integer port) {
            this(name, port, Expose.CLUSTER);
        }

        public Port {
            Require.that(
                    PORT_NAME.matcher(name).matches(),
                    "name",
                    "must be at most 63 letters, digits, '_' or '-', and start with a letter");
            if (port != null) Require.between("port", port, 1, 65_535);
        }

        /** The variable that tells the instance this port's number. */
        public String variable() {
            return "PORT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
        }
    }

    /** All but the first make a job, which succeeds when it exits with 0. */
    public enum Restart {
        ALWAYS,
        ON_FAILURE,
        NEVER
    }

    /**
     * How an instance is stopped.
     *
     * @param delay from the withdrawal of its endpoints until SIGTERM
     * @param grace from SIGTERM until SIGKILL; left out, its cluster decides
     */
    public record Stop(
            @Default("2s") Duration delay, @Nullable Duration grace) {
        public static final Stop STANDARD = new Stop(Duration.ofSeconds(2), null);

        public Stop {
            Require.atLeast("delay", delay, Duration.ZERO);
            if (grace != null) Require.atLeast("grace", grace, Duration.ZERO);
        }
    }

    public Run {
        Require.exactlyOne("process, container and vm", process, container, vm);
        Require.distinct("env", env, "name", Variable::name);
        Require.distinct("ports", ports, "name", Port::variable);
        Require.distinct("ports", ports, "port", Port::port);
        if (readiness != null) readiness.requirePortAmong(ports);
        env = List.copyOf(env);
        ports = List.copyOf(ports);
        if (!files.isEmpty() || !volumes.isEmpty()) {
            Require.that(
                    files.size() + volumes.size() <= MOST_PATHS,
                    "",
                    "must have at most " + MOST_PATHS + " files and volumes together");
            Require.that(
                    files.stream()
                                    .map(GivenFile::content)
                                    .filter(Objects::nonNull)
                                    .mapToLong(text -> text.getBytes(StandardCharsets.UTF_8).length)
                                    .sum()
                            <= MOST_FILE_BYTES,
                    "files",
                    "must have at most 512Ki of content in all");
            Require.distinct("volumes", volumes, "name", Mount::name);
            InstancePaths.requireApart(files, volumes, process != null);
        }
        files = List.copyOf(files);
        volumes = List.copyOf(volumes);
        if (stop.equals(Stop.STANDARD)) stop = Stop.STANDARD;
    }

    public static Run ofProcess(String... command) {
        return plain(new Command(List.of(command)), null, null, List.of(), List.of());
    }

    public static Run of(Container container, List<Variable> env, List<Port> ports) {
        return plain(null, container, null, env, ports);
    }

    public static Run of(Vm vm) {
        return plain(null, null, vm, List.of(), List.of());
    }

    private static Run plain(
            @Nullable Command process,
            @Nullable Container container,
            @Nullable Vm vm,
            List<Variable> env,
            List<Port> ports) {
        return new Run(process, container, vm, env, ports, null, Restart.ALWAYS, List.of(), List.of(), Stop.STANDARD);
    }

    public RunKind kind() {
        if (process != null) return RunKind.PROCESS;
        return container != null ? RunKind.CONTAINER : RunKind.VM;
    }

    /** They take the place of its own of the same names. */
    public Run withVariables(List<Variable> more) {
        Set<String> names = more.stream().map(Variable::name).collect(Collectors.toSet());
        return new Run(
                process,
                container,
                vm,
                Stream.concat(env.stream().filter(own -> !names.contains(own.name())), more.stream())
                        .toList(),
                ports,
                readiness,
                restart,
                files,
                volumes,
                stop);
    }

    public boolean isJob() {
        return restart != Restart.ALWAYS;
    }

    /** Each once. */
    public List<SecretKey> secretKeys() {
        if (env.isEmpty() && files.isEmpty() && container == null) return List.of();
        var keys = new LinkedHashSet<SecretKey>(container == null ? List.of() : container.pullKeys());
        for (Variable variable : env) {
            if (variable.secret() != null) keys.add(variable.secret());
        }
        for (GivenFile file : files) {
            if (file.secret() != null) keys.add(file.secret());
        }
        return List.copyOf(keys);
    }

    /** What a cluster must support to run it. */
    public List<Feature> features() {
        var features = new ArrayList<Feature>(0);
        if (!secretKeys().isEmpty()) features.add(Feature.SECRETS);
        if (!files.isEmpty()) features.add(Feature.FILES);
        if (!volumes.isEmpty()) features.add(Feature.VOLUMES);
        if (isJob()) features.add(Feature.JOBS);
        if (!ports.isEmpty() && ports.stream().anyMatch(port -> port.expose() != Expose.CLUSTER))
            features.add(Feature.EXPOSE);
        if (stop.grace() != null) features.add(Feature.GRACE);
        return List.copyOf(features);
    }
}
