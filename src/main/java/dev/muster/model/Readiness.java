package dev.muster.model;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The check that tells whether an instance can serve. A port is given by its name or its number. */
public record Readiness(
        @Nullable Http http,
        @Nullable Tcp tcp,
        List<String> command,
        @Default("2s") Duration interval,
        @Default("2s") Duration timeout) {
    private static final Pattern PATH = Pattern.compile("/[!-~]*");

    /** Passes on a status from 200 to 399. */
    public record Http(String port, @Default("/") String path) {
        public Http {
            Require.that(
                    PATH.matcher(path).matches(),
                    "path",
                    "must start with '/', with spaces and other special characters percent-encoded");
        }
    }

    public record Tcp(String port) {}

    public Readiness {
        Require.exactlyOne("http, tcp and command", http, tcp, command.isEmpty() ? null : command);
        Require.atLeast("interval", interval, Duration.ofMillis(50));
        Require.atLeast("timeout", timeout, Duration.ofMillis(50));
        command = List.copyOf(command);
    }

    void requirePortAmong(List<Run.Port> ports) {
        if (http != null) requireKnown("readiness.http.port", http.port(), ports);
        if (tcp != null) requireKnown("readiness.tcp.port", tcp.port(), ports);
    }

    private static void requireKnown(String field, String port, List<Run.Port> ports) {
        if (port.matches("[0-9]{1,9}")) {
            Require.between(field, Integer.parseInt(port), 1, 65_535);
            return;
        }
        List<String> names = ports.stream().map(Run.Port::name).toList();
        if (!names.contains(port))
            throw new InvalidField(field, "must be a number or the name of one of the ports " + names);
    }
}
