package dev.muster.example;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.server.Invocation;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each {@code sh} block of the tutorial in a shell. The lines of the {@code text} block after it must be among what
 * it prints, in their order; {@code ...} stands for any text, and the width of a gap does not count.
 */
@Tag("backends")
class TutorialIT {
    private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```\n\n```text\n(.*?)```");

    @TempDir
    Path home;

    private record Step(String script, String shown) {
        int status() {
            return shown.startsWith("error:") ? 1 : 0;
        }

        void isBorneOutBy(String output) {
            Iterator<String> printed = output.lines().map(Step::tight).iterator();
            for (String line : shown.lines().map(Step::tight).toList()) {
                String pattern = Stream.of(line.split("\\.\\.\\.", -1))
                        .map(Pattern::quote)
                        .collect(joining(".*"));
                boolean found = false;
                while (!found && printed.hasNext()) found = printed.next().matches(pattern);
                assertThat(found)
                        .as("%sprints \"%s\"; it printed:%n%s", script, line, output)
                        .isTrue();
            }
        }

        private static String tight(String line) {
            return line.strip().replaceAll(" +", " ");
        }
    }

    @Test
    void everyCommandPrintsWhatThePageShows() throws Exception {
        String page = Files.readString(Path.of("docs/tutorial.md"));
        List<Step> steps = STEP.matcher(page)
                .results()
                .map(step -> new Step(step.group(1), step.group(2)))
                .toList();
        assertThat(page.lines().filter(line -> line.startsWith("```")))
                .as("each block is part of a step")
                .hasSize(4 * steps.size());

        Step first = steps.get(0);
        assertThat(first.script()).startsWith("muster serve");
        String[] arguments =
                first.script().strip().substring("muster ".length()).split(" ", -1);
        try (var server = serve(arguments)) {
            server.url();
            first.isBorneOutBy(server.output());

            for (Step step : steps.subList(1, steps.size())) run(step);
        }
    }

    @Test
    void theCommandsOfTheReadmeWorkOnTheDemo() throws Exception {
        String readme = Files.readString(Path.of("README.md"));
        int block = readme.indexOf("./muster console");
        String script = readme.substring(block, readme.indexOf("```", block)).replace("./muster", "muster");
        try (var server = serve("serve", "--demo")) {
            server.url();
            run(new Step("export BROWSER=true; muster init\n" + script, "workload/storefront created"));
        }
    }

    private MusterProcess serve(String... arguments) {
        return MusterProcess.start(
                Map.of(
                        "HOME",
                        home.toString(),
                        "MUSTER_HTTP_ADDRESS",
                        "127.0.0.1:0",
                        "MUSTER_GRPC_ADDRESS",
                        "127.0.0.1:0"),
                arguments);
    }

    private void run(Step step) throws IOException, InterruptedException {
        String muster = MusterProcess.command(null, List.of()).stream()
                .map(Invocation::quoted)
                .collect(joining(" "));
        Path output = home.resolve("output");
        var builder = new ProcessBuilder("bash", "-e", "-c", "muster() { " + muster + " \"$@\"; }\n" + step.script())
                .directory(Files.createDirectories(home.resolve("folder")).toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("MUSTER_"));
        builder.environment().put("HOME", home.toString());
        Process shell = builder.start();
        try {
            boolean ended = shell.waitFor(3, TimeUnit.MINUTES);
            String printed = Files.readString(output);
            assertThat(ended && shell.exitValue() == step.status())
                    .as("%sends with status %d; it printed:%n%s", step.script(), step.status(), printed)
                    .isTrue();
            step.isBorneOutBy(printed);
        } finally {
            shell.descendants().forEach(ProcessHandle::destroyForcibly);
            shell.destroyForcibly();
        }
    }
}
