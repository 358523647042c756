package dev.muster.agent.container;

import dev.muster.agent.process.Launch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * How a container's variables reach the engine without being on a command line. They go in a file. That format has no
 * way to write a line break, so such values go through the environment of the engine's client.
 *
 * @param file the text of the file
 * @param passed those that the client must have, and be told to pass on
 */
public record ContainerVariables(String file, Map<String, String> passed) {
    /** Engines read lines of at most 64 KiB. */
    private static final int LONGEST_LINE_BYTES = 60_000;

    /** Names that would steer the client itself. */
    private static final Pattern READ_BY_CLIENT = Pattern.compile(
            "(?i).*_PROXY|_?(LD|DYLD|MALLOC|DOCKER|PODMAN|CONTAINERS?|BUILDAH|CONMON|OCI|XDG|DBUS|OTEL|LISTEN|LC)_.*"
                    + "|PATH|HOME|USER|TMPDIR|LANG|LOCPATH|GCONV_PATH|GLIBC_TUNABLES|NOTIFY_SOCKET|INVOCATION_ID"
                    + "|GO(DEBUG|GC|MAXPROCS|MEMLIMIT|TRACEBACK)|SSL_CERT_(FILE|DIR)|SSH_(AUTH_SOCK|ASKPASS.*)"
                    // The client may be a script that leads to the real one.
                    + "|ENV|BASH_.*|BASHOPTS|SHELLOPTS|PS4|IFS|CDPATH|PYTHON.*|PERL5.*|NODE_OPTIONS"
                    + "|REGISTRY_AUTH_.*|REGISTRIES_CONFIG_PATH|STORAGE_(DRIVER|OPTS)|MUSTER_RUN");

    public ContainerVariables {
        passed = Map.copyOf(passed);
    }

    /** The exception names a variable that cannot be given, and never its value. */
    public static ContainerVariables of(Map<String, String> variables, Set<String> clientsOwn) throws IOException {
        var file = new StringBuilder();
        var passed = new HashMap<String, String>();
        for (Map.Entry<String, String> variable : new TreeMap<>(variables).entrySet()) {
            String name = variable.getKey();
            String line = name + "=" + variable.getValue();
            if (line.indexOf(0) >= 0) throw new IOException("its variable " + name + " holds a NUL character");
            if (fitsInFile(line)) {
                file.append(line).append('\n');
            } else if (Launch.isPlainVariable(name)
                    && !clientsOwn.contains(name)
                    && !READ_BY_CLIENT.matcher(name).matches()) {
                passed.put(name, variable.getValue());
            } else {
                throw new IOException(
                        "its variable %s has a line break or is very long, and under that name such a value cannot be given to the engine; rename it"
                                .formatted(name));
            }
        }
        return new ContainerVariables(file.toString(), passed);
    }

    private static boolean fitsInFile(String line) {
        return line.indexOf('\n') < 0
                && line.indexOf('\r') < 0
                && line.getBytes(StandardCharsets.UTF_8).length <= LONGEST_LINE_BYTES;
    }
}
