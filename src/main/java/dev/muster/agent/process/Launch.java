package dev.muster.agent.process;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A process that exists, but becomes its program only when released. In between, the caller records its identity. If
 * the caller dies first, the process ends by itself, so no program ever runs unrecorded.
 *
 * <p>The gate is a fixed shell script. The command and the environment reach it as escaped data on its standard input,
 * which it never evaluates. That also keeps them intact under a locale in which the JVM could not spell them.
 */
public final class Launch {
    private static final String GATE = """
            while IFS= read -r muster_line; do
              muster_word=${muster_line#?}
              case $muster_word in *\\\\*) muster_word=$(printf '%b.' "$muster_word"); muster_word=${muster_word%.};; esac
              case $muster_line in
                e*) export "$muster_word";;
                a*) set -- "$@" "$muster_word";;
                x*) (exec "$@" </dev/null); muster_code=$?; echo $muster_code >"$muster_word"; exit $muster_code;;
                go) exec "$@" </dev/null;;
              esac
            done
            """;

    /** Without a session of its own, it would get the signals of the agent's terminal. */
    private static final String IGNORE_TERMINAL = "trap '' INT HUP QUIT TSTP\n";

    private static final Optional<String> SETSID = Stream.of(
                    "/usr/bin/setsid", "/bin/setsid", "/run/current-system/sw/bin/setsid")
            .filter(file -> Files.isExecutable(Path.of(file)))
            .findFirst();

    /** Names that a shell cannot export, or that mean something to it. They go round it, through {@code env}. */
    private static final Pattern NOT_FOR_SHELL = Pattern.compile(
            ".*[.-].*|muster_.*|BASH.*|SHELLOPTS|_|IFS|OPTIND|OPTARG|PS[0-4]|PPID|E?UID|GROUPS|S?RANDOM|SECONDS|LINENO"
                    + "|SHLVL|HISTCMD|MAILCHECK|FUNCNAME|DIRSTACK|PIPESTATUS|EPOCH(SECONDS|REALTIME)");

    private final Process process;
    private final ProcessTree tree;
    private final Program program;

    private Launch(Process process, ProcessTree tree, Program program) {
        this.process = process;
        this.tree = tree;
        this.program = program;
    }

    /** The program will append its output and errors to the file. The exception's message says why it cannot start. */
    public static Launch prepare(Program program, Path output) throws IOException {
        program.requireStartable();
        var command = new ArrayList<>(SETSID.stream().toList());
        command.addAll(List.of("/bin/sh", "-c", SETSID.isPresent() ? GATE : IGNORE_TERMINAL + GATE, "muster"));
        var builder = new ProcessBuilder(command)
                .directory(program.directory().toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(output.toFile()));
        builder.environment().clear();
        Process process = builder.start();
        Optional<ProcessId> leader = ProcessId.of(process.pid());
        if (leader.isEmpty()) {
            process.destroyForcibly();
            throw new IOException("/bin/sh ended before it could start the program");
        }
        return new Launch(
                process,
                ProcessTree.find(
                        new ProcessTree.Root(leader.get(), UUID.randomUUID().toString())),
                program);
    }

    /** Whether a variable of that name reaches the program without ever being on a command line. */
    public static boolean isPlainVariable(String name) {
        return name.matches("[A-Za-z_][A-Za-z0-9_]*")
                && !NOT_FOR_SHELL.matcher(name).matches();
    }

    public Process process() {
        return process;
    }

    public ProcessTree tree() {
        return tree;
    }

    public void release() throws IOException {
        open("go\n");
    }

    /** The gate stays as the program's parent, and writes its exit code to the file. So it is known even if the caller has died. */
    public void releaseRecording(Path exitFile) throws IOException {
        var last = new StringBuilder();
        line(last, 'x', exitFile.toString());
        open(last);
    }

    /** Ends it without running the program, just as the caller's death would. */
    public void abandon() throws IOException {
        process.getOutputStream().close();
    }

    private void open(CharSequence lastLine) throws IOException {
        var environment = new TreeMap<>(program.environment());
        environment.put(ProcessTree.MARK, tree.root().mark());
        var lines = new StringBuilder();
        var detour = new ArrayList<String>();
        var aliases = new LinkedHashMap<String, String>();
        environment.forEach((name, value) -> {
            if (!NOT_FOR_SHELL.matcher(name).matches()) {
                line(lines, 'e', name + "=" + value);
            } else if (program.secret().contains(name)) {
                String alias = "MUSTER_ALIAS_" + aliases.size();
                aliases.put(alias, name);
                line(lines, 'e', alias + "=" + value);
            } else {
                detour.add(name + "=" + value);
            }
        });
        String name = program.command().get(0);
        if (!detour.isEmpty() || !aliases.isEmpty() || name.startsWith("-")) {
            detour.addAll(
                    0,
                    aliases.isEmpty()
                            ? List.of("/usr/bin/env", "--")
                            : List.of("/usr/bin/env", "-S", renaming(aliases)));
            // env would take a program with '=' in its name for one more variable.
            if (name.contains("=")) detour.addAll(List.of("/usr/bin/nice", "-n", "0", "--"));
        }
        Stream.concat(detour.stream(), program.command().stream()).forEach(word -> line(lines, 'a', word));
        try (OutputStream gate = process.getOutputStream()) {
            gate.write(lines.append(lastLine).toString().getBytes(StandardCharsets.US_ASCII));
        }
    }

    /** What makes {@code env -S} move each value from its alias to its name, so that none is on its command line. */
    private static String renaming(Map<String, String> aliases) {
        var words = new ArrayList<String>();
        aliases.keySet().forEach(alias -> words.add("-u " + alias));
        words.add("--");
        aliases.forEach((alias, name) -> words.add(name + "=${" + alias + "}"));
        return String.join(" ", words);
    }

    private static void line(StringBuilder lines, char kind, String word) {
        lines.append(kind);
        for (byte unit : word.getBytes(StandardCharsets.UTF_8)) {
            if (unit >= ' ' && unit <= '~' && unit != '\\') lines.append((char) unit);
            else
                lines.append("\\0")
                        .append((unit >> 6) & 3)
                        .append((unit >> 3) & 7)
                        .append(unit & 7);
        }
        lines.append('\n');
    }
}
