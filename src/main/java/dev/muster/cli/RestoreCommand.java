package dev.muster.cli;

import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.SettingsOptions;
import dev.muster.model.Settings;
import dev.muster.server.Backup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        header = "Load a backup into a database that no server is using.",
        description =
                "It goes where `muster serve` with the same options would look: to database.url, else into the data directory. It is loaded whole or not at all.",
        footer = {
            "  muster restore fleet.backup --data /var/lib/muster --replace",
            "  muster restore fleet.backup --data /var/lib/new --key /safe/encryption.key",
            "  MUSTER_DATABASE_URL=postgresql://... muster restore fleet.backup"
        })
final class RestoreCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "FILE", description = "What `muster backup` wrote.")
    Path file = Path.of("");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data directory. Default: $MUSTER_DATA, else ~/.muster.")
    @Nullable
    Path data;

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "The encryption.key of the server that was backed up. It is installed in the data directory.")
    @Nullable
    Path key;

    @Option(names = "--without-key", description = "Go on though the key is lost, and with it the values of secrets.")
    boolean withoutKey;

    @Option(names = "--replace", description = "Go on though the database is not empty. All that it holds is lost.")
    boolean replace;

    RestoreCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path directory = shell.dataDirectory(data);
        if (key != null && withoutKey) throw new WrongUsage("Give --key or --without-key, not both.");
        Settings read = settings.read(shell.environment(), List.of());
        Backup backup = Backup.check(file);
        Backup.Restored restored = backup.restore(read, directory, new Backup.Terms(key, withoutKey, replace));
        shell.terminal().print("Restored %s, into %s".formatted(backup.contents(), restored.place()));
        restored.notes().forEach(shell.terminal()::note);
        return ExitCode.OK;
    }
}
