package dev.muster.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.options.Assignments;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.format.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "patch",
        header = "Change some fields of a resource.",
        customSynopsis = "muster patch KIND NAME (--set PATH=VALUE... | -p JSON | -f FILE) [OPTIONS]",
        description =
                "It sends a JSON merge patch: objects are merged, a list is replaced whole, and null removes a field.",
        footer = {
            "  muster patch cluster ams-1 --set spec.fake.state=unreachable",
            "  muster patch workload/web --set spec.run.container.image=nginx:1.28 --wait",
            "  muster patch cluster ams-1 -p '{\"metadata\": {\"labels\": {\"tier\": null}}}'"
        })
final class PatchCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "PATH=VALUE",
            order = 1,
            description = "Set one field. A value that is JSON counts as that, and any other as text. Can be repeated.")
    List<String> assignments = new ArrayList<>();

    @Option(
            names = {"-p", "--patch"},
            paramLabel = "JSON",
            order = 2,
            description = "The patch itself.")
    @Nullable
    String json;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            order = 3,
            description = "A JSON file with the patch, or - for standard input.")
    @Nullable
    String file;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    WriteOptions write = new WriteOptions();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    PatchCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        write.check();
        Target target = namespace.one(words);
        Request patch = Request.write("PATCH", target.path()).withBody("application/merge-patch+json", body());
        return new Change(shell, shell.connect(server), target, write, output).make(patch, "patched");
    }

    /** A patch that the user wrote goes as it is, and the server says what is wrong with it. */
    private byte[] body() {
        long ways = Stream.of(json != null, file != null, !assignments.isEmpty())
                .filter(given -> given)
                .count();
        if (ways != 1) throw new WrongUsage("Give the change in one way: with --set, -p or -f.");
        if (file == null)
            return (json != null ? json : Assignments.patch(assignments).json()).getBytes(UTF_8);
        List<Source> sources = Inputs.read(List.of(file), shell.in());
        if (sources.size() != 1)
            throw new WrongUsage("-f must name one file, but " + file + " holds " + sources.size() + ".");
        return sources.get(0).content();
    }
}
