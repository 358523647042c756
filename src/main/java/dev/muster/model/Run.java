package dev.muster.model;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an instance runs. */
public record Run(
        @Nullable Command process,
        @Nullable Container container,
        @Nullable Vm vm,
        List<Variable> env,
        List<Port> ports,
        @Nullable Readiness readiness,
        @Default("always") Restart restart) {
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

    public record Container(String image, List<String> command, List<String> args) {
        public Container {
            Require.notBlank("image", image);
            command = List.copyOf(command);
            args = List.copyOf(args);
        }
    }

    public record Vm(String image, @Nullable String userData) {
        public Vm {
            Require.notBlank("image", image);
        }
    }

    public record Variable(String name, @Default("") String value) {
        public Variable {
            Require.that(
                    VARIABLE_NAME.matcher(name).matches(),
                    "name",
                    "must be letters, digits, '_', '.' or '-', and start with a letter or '_'");
        }
    }

    /** Without a number, a free port is picked where the instance starts. */
    public record Port(String name, @Nullable Integer port) {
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

    public enum Restart {
        ALWAYS
    }

    public Run {
        Require.exactlyOne("process, container and vm", process, container, vm);
        Require.distinct("env", env, "name", Variable::name);
        Require.distinct("ports", ports, "name", Port::variable);
        Require.distinct("ports", ports, "port", Port::port);
        if (readiness != null) readiness.requirePortAmong(ports);
        env = List.copyOf(env);
        ports = List.copyOf(ports);
    }

    public static Run ofProcess(String... command) {
        return new Run(new Command(List.of(command)), null, null, List.of(), List.of(), null, Restart.ALWAYS);
    }

    public RunKind kind() {
        if (process != null) return RunKind.PROCESS;
        return container != null ? RunKind.CONTAINER : RunKind.VM;
    }
}
