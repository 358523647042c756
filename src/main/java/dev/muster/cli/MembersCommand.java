package dev.muster.cli;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Table;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "members",
        header = "List the members of a clustered control plane.",
        description = "One is Active. A Standby has the fleet in memory, and can take over at once.",
        footer = {"  muster members", "  muster members -o json"})
final class MembersCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    MembersCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Document list = shell.connect(server).read(Request.get("/members"));
        if (output.form().isDocument()) output.form().print(shell.terminal(), list);
        else show(list.list("items"));
        return ExitCode.OK;
    }

    private void show(List<Document> members) {
        var table = new Table("NAME", "ROLE", "VERSION", "URL", "GRPC", "REACHES", "PARTS");
        members.forEach(member -> table.add(
                member.text("name"),
                member.text("role"),
                member.text("version"),
                member.text("url"),
                member.text("grpc"),
                String.join(",", member.texts("reaches")),
                String.join(",", member.texts("parts"))));
        if (members.isEmpty()) shell.terminal().note("This server runs alone.");
        else table.lines().forEach(shell.terminal()::print);
    }
}
