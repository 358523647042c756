package dev.muster.cli;

import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "rotate-key",
        header = "Give an application a new key for the metadata service.",
        customSynopsis = "muster rotate-key [application] NAME [OPTIONS]",
        description =
                "The old key is refused at once. Instances get the new one as they are replaced, part by part in their order.",
        footer = "  muster rotate-key shop --wait")
final class RotateKeyCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    WriteOptions write = new WriteOptions();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    RotateKeyCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        write.check();
        Target application = namespace.one(Kind.APPLICATION, words);
        return new Change(shell, shell.connect(server), application, write, output)
                .make(Request.write("POST", application.path() + "/rotate-key"), "has a new key");
    }
}
