package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.SecretValues;
import dev.muster.cli.options.DryRunOption;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "secret",
        header = "Store values in a Secret, from files or variables.",
        customSynopsis =
                "muster secret NAME (--from-file KEY=PATH | --from-env KEY=VARIABLE | --remove KEY)... [OPTIONS]",
        description =
                "It creates the Secret, or changes these keys and keeps the others. The workloads that use a value which changes are rolled. No value is taken from the command line, which others can see.",
        footer = {
            "  muster secret db --from-env password=DB_PASSWORD",
            "  muster secret tls --from-file cert=tls.crt --from-file key=tls.key",
            "  make-token | muster secret api --from-file token=-"
        })
final class SecretCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = "--from-file",
            paramLabel = "KEY=PATH",
            order = 1,
            description = "The exact text of a file, or of standard input for -.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--from-env",
            paramLabel = "KEY=VARIABLE",
            order = 2,
            description = "The value of an environment variable.")
    List<String> variables = new ArrayList<>();

    @Option(names = "--remove", paramLabel = "KEY", order = 3, description = "Drop a key.")
    List<String> removals = new ArrayList<>();

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    SecretCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (words.size() != 1)
            throw new WrongUsage("Give the Secret's name alone. Values come by --from-file or --from-env.");
        Target secret = namespace.one(Kind.SECRET, words);
        var values = new SecretValues(shell.terminal()::note);
        variables.forEach(pair -> values.addVariable(pair, shell.environment()));
        files.forEach(pair -> values.addFile(pair, shell.in()));
        removals.forEach(values::remove);
        if (values.data().fields().isEmpty())
            throw new WrongUsage("Give at least one --from-file, --from-env or --remove.");

        Api api = shell.connect(server);
        Document body = Document.EMPTY.with("spec", Document.EMPTY.with("data", values.data()));
        Document before =
                removals.isEmpty() ? api.find(secret, absent -> {}).orElse(null) : api.read(Request.get(secret.path()));
        for (String key : removals) {
            if (before != null && !before.get("status.keys").fields().containsKey(key))
                shell.terminal().note("warning: " + secret + " has no key " + key + ".");
        }
        Request request = before != null
                ? Request.write("PATCH", secret.path()).withJson(body)
                : Request.write("POST", "/namespaces/" + secret.namespace() + "/secrets")
                        .withJson(body.with("metadata", Document.EMPTY.with("name", Document.of(secret.name()))));
        Response response = api.send(dryRun.appliedTo(request));
        String result = before == null
                ? "created"
                : before.number("metadata.generation") == response.document().number("metadata.generation")
                        ? "unchanged"
                        : "changed";
        shell.report(response, output, secret + " " + result, dryRun.given());
        return ExitCode.OK;
    }
}
