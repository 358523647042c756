package dev.muster.cli;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.cli.client.Api;
import dev.muster.cli.client.Download;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.ServerOptions;
import dev.muster.server.Backup;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        header = "Save all that a running server stores, as of one moment.",
        description =
                "The file appears only when it is whole, and takes the place of an earlier backup of that name. Secrets stay encrypted in it: keep the server's encryption.key too, in another place.",
        footer = {
            "  muster backup fleet.backup",
            "  muster backup /backups/$(date +%%F).backup --server https://muster.example.org"
        })
final class BackupCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "FILE", description = "Where to write it.")
    Path file = Path.of("");

    @Mixin
    ServerOptions server = new ServerOptions();

    BackupCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (file.toString().isEmpty() || file.toString().equals("-"))
            throw new WrongUsage("A backup is checked before it is kept, so it needs the name of a file.");
        Backup backup;
        try {
            backup = save(target(), shell.connect(server));
        } catch (IOException failure) {
            throw new Failure(
                    "Cannot write %s: %s."
                            .formatted(
                                    file,
                                    failure instanceof AccessDeniedException
                                            ? "permission denied"
                                            : failure.getMessage()),
                    "Mend that, or name another file.");
        }
        shell.terminal().print("Saved %s, to %s".formatted(backup.contents(), file));
        if (backup.needsKey())
            shell.terminal().note("Its secrets open only with the server's encryption.key, which is not in it.");
        return ExitCode.OK;
    }

    /** Only a backup is ever written over. */
    private Path target() throws IOException {
        if (!Files.exists(file)) {
            if (!Files.isDirectory(file.resolveSibling("."))) throw new IOException("its folder does not exist");
            return file;
        }
        if (!Files.isRegularFile(file) || (Files.size(file) > 0 && !Backup.resembles(file)))
            throw new IOException("it exists, and is not a backup");
        return file.toRealPath();
    }

    private static Backup save(Path target, Api api) throws IOException {
        // Only its owner can read a temporary file.
        Path draft = Files.createTempFile(target.resolveSibling("."), ".muster-backup-", ".part");
        draft.toFile().deleteOnExit();
        try {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                Download.into(channel, api, Request.get("/backup"));
                channel.force(true);
            }
            if (!Backup.resembles(draft)) {
                throw new Failure(
                        "The server answered with something that is not a backup.",
                        "Check that --server or MUSTER_SERVER names Muster's HTTP address.");
            }
            Backup backup = Backup.check(draft);
            DurableFiles.publish(draft, target);
            return backup;
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
