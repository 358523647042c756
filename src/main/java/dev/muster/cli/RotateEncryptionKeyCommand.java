package dev.muster.cli;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "rotate-encryption-key",
        header = "Encrypt all stored secrets with a new key, while the server runs.",
        description =
                "The key is added to encryption.key in the data directory of every running server. The earlier keys stay in that file, so it still opens earlier backups.",
        footer = "  muster rotate-encryption-key && cp ~/.muster/encryption.key /safe/place/")
final class RotateEncryptionKeyCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    RotateEncryptionKeyCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Document rotation = shell.connect(server).read(Request.write("POST", "/encryption-key/rotate"));
        shell.show(output, rotation, () -> List.of(summary(rotation)));
        rotation.texts("warnings").forEach(warning -> shell.terminal().note("warning: " + warning));
        shell.terminal()
                .note(
                        "Back up encryption.key again: an earlier copy does not open the backups that you make from now on.");
        return ExitCode.OK;
    }

    private static String summary(Document rotation) {
        List<String> members = rotation.texts("members");
        return "The encryption key is now %s. %s encrypted anew.%s"
                .formatted(
                        rotation.text("key"),
                        Spelling.count(rotation.number("resealed"), "stored value"),
                        members.isEmpty() ? "" : " Members that have it: " + String.join(", ", members) + ".");
    }
}
