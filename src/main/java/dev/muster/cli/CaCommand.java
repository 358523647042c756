package dev.muster.cli;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.options.ServerOptions;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ca",
        header = "Print the certificate of Muster's own authority.",
        description = "Clients, agents and sites trust the server by it. It is no secret.",
        footer = {"  muster ca > ca.crt", "  muster ca --digest"})
final class CaCommand implements Callable<Integer> {
    private final Shell shell;

    @Option(names = "--digest", description = "Print its digest, as --ca takes it.")
    boolean digest;

    @Mixin
    ServerOptions server = new ServerOptions();

    CaCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Document facts = shell.connect(server).read(Request.get("/tls"));
        facts.text(digest ? "digest" : "authority").lines().forEach(shell.terminal()::print);
        return ExitCode.OK;
    }
}
